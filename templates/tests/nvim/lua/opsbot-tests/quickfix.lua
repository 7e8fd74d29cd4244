-- One quickfix list, always addressed by its id, so that the lists of :grep and :make are left alone.
local M = {}

local TITLE = "opsbot tests"

local id
local shown = {}

local function exists()
  return id ~= nil and vim.fn.getqflist({ id = id }).id == id
end

--- Neovim keeps ten lists, so ours may have been dropped. A new one goes last, and displaces none that is in use.
local function create()
  local current = vim.fn.getqflist({ id = 0, size = 0 })
  vim.fn.setqflist({}, " ", { nr = "$", title = TITLE, items = shown })
  id = vim.fn.getqflist({ id = 0 }).id
  local number = current.size > 0 and vim.fn.getqflist({ id = current.id, nr = 0 }).nr or 0
  if number > 0 then
    vim.cmd("silent " .. number .. "chistory")
  end
end

local function replace(items)
  -- Replacing moves the user back to the first entry, which is only worth it for a change.
  local changed = not vim.deep_equal(items, shown)
  shown = items
  if not exists() then
    if #items > 0 then
      create()
    end
  elseif changed then
    vim.fn.setqflist({}, "r", { id = id, title = TITLE, items = items })
  end
end

function M.update(board)
  local items = {}
  for _, check in ipairs(board.checks) do
    if check.outcome == "unrun" then
      table.insert(items, { type = "W", text = ("%s could not run: %s"):format(check.name, check.report) })
    end
    for _, failure in ipairs(check.regressions) do
      table.insert(items, {
        type = "E",
        filename = failure.file and vim.fs.joinpath(board.root, failure.file) or check.log,
        lnum = failure.file and failure.line or 1,
        text = ("%s: %s: %s"):format(check.name, failure.name, failure.message:match("%S[^\r\n]*") or "failed"),
      })
    end
  end
  replace(items)
end

function M.clear()
  replace({})
end

function M.open()
  if not exists() then
    create()
  end
  vim.cmd("silent " .. vim.fn.getqflist({ id = id, nr = 0 }).nr .. "chistory")
  vim.cmd("copen")
end

return M
