local command = vim.api.nvim_create_user_command

command("OpsbotTestsStart", function(call)
  require("opsbot-tests").start(call.args ~= "" and call.args or nil)
end, { nargs = "?", complete = "dir", desc = "Follow the tests of this project, or of the given folder" })

command("OpsbotTestsStop", function()
  require("opsbot-tests").stop()
end, { desc = "Stop following the tests" })

command("OpsbotTestsList", function()
  require("opsbot-tests.quickfix").open()
end, { desc = "Open the quickfix list of regressions" })
