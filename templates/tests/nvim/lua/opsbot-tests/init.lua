-- Follows `opsbot-core tests watch --json`, which prints a board of results on each line.
local quickfix = require("opsbot-tests.quickfix")

local M = {}

local source = vim.fn.resolve(vim.fn.fnamemodify(debug.getinfo(1, "S").source:sub(2), ":p"))
local launcher = vim.fn.fnamemodify(source, ":h:h:h:h:h:h") .. "/scripts/opsbot-core"

local job
local status = ""

local function show(line)
  status = line
  vim.api.nvim_exec_autocmds("User", { pattern = "OpsbotTests", modeline = false })
  vim.cmd("redrawstatus!")
end

local function fail(reason)
  show("tests down")
  vim.notify("The tests are not being watched: " .. reason, vim.log.levels.WARN)
end

--- Neovim hands over output in pieces, of which the last is an unfinished line.
local function by_line(take)
  local rest = ""
  return function(id, pieces)
    pieces[1] = rest .. pieces[1]
    rest = table.remove(pieces)
    for _, line in ipairs(pieces) do
      if id == job then
        take(line)
      end
    end
  end
end

--- Follows the project around `folder`, by default the current one, in place of any other.
function M.start(folder)
  M.stop()
  if vim.fn.executable(launcher) == 0 then
    return fail(launcher .. " is missing. Load this plugin from its place in the opsbot-core package.")
  end
  local complaint
  job = vim.fn.jobstart({ launcher, "-C", vim.fn.fnamemodify(folder or ".", ":p"), "tests", "watch", "--json" }, {
    stdin = "null",
    on_stdout = by_line(function(line)
      local parsed, board = pcall(vim.json.decode, line, { luanil = { object = true } })
      if parsed and board.checks then
        quickfix.update(board)
        show(board.status)
      end
    end),
    on_stderr = by_line(function(line)
      complaint = line
    end),
    on_exit = function(id, code)
      if id == job and vim.v.exiting == vim.NIL then
        job = nil
        fail(complaint or ("the watcher exited with " .. code .. "."))
      end
    end,
  })
  show("tests starting")
end

function M.stop()
  if job then
    vim.fn.jobstop(job)
  end
  job = nil
  quickfix.clear()
  show("")
end

--- The line of `opsbot-core tests status`, or "" while stopped. It starts no process, so a status line may call it.
function M.status()
  return status
end

return M
