-- The score board. It sends the score that it is given, until the server has taken it.
local menu = require "ui.menu"
local ms = require "moonstage"
local scores = require "scores"
local theme = require "ui.theme"

local board = {}

---@param grid ms.List
---@param cells ms.Words[] The rank, name, coins and time. A string is never read as markup.
---@param color ms.Color
local function add_line(grid, cells, color)
  for column, text in ipairs(cells) do
    local is_name = column == 2
    local align = is_name and "start" or "center"
    grid:add(ms.label { text = text, align = align, width = is_name and 130 or 44, theme = { text = color } })
  end
end

---@param grid ms.List
---@param list emberfall.Score[]
---@param mine? emberfall.Score
local function fill(grid, list, mine)
  for _, cell in ipairs(grid:children()) do
    cell:destroy()
  end
  local titles = { ms.tr "scores-rank", ms.tr "scores-name", ms.tr "scores-coins", ms.tr "scores-time" }
  add_line(grid, titles, theme.MUTED)
  for rank, score in ipairs(list) do
    local is_mine = mine
      and score.name == mine.name
      and score.coins == mine.coins
      and score.seconds == mine.seconds
    add_line(
      grid,
      { rank, score.name, score.coins, scores.clock(score.seconds) },
      is_mine and theme.GOLD or theme.CREAM
    )
  end
end

---@param _ nil
---@param params { score: emberfall.Score? }
---@return ms.Scene
function board.scene(_, params)
  local grid = ms.list { name = "board", columns = 4, grow = 1, padding = 3 }
  local status = ms.label { name = "status", align = "center" }
  local retry = ms.button { name = "retry", text = ms.tr "scores-retry", grow = 1 }
  local back = ms.button { name = "back", text = ms.tr "back", grow = 1, on_click = menu.close }

  local function load()
    status.text, retry.visible, back.focused = ms.tr "scores-loading", false, true
    local list = scores.fetch(params.score)
    fill(grid, list or scores.own(), params.score)
    if not list then
      status.text = ms.markup("{why}\n{what}", { why = ms.tr "scores-offline", what = ms.tr "scores-local" })
    elseif #list == 0 then
      status.text = ms.tr "scores-empty"
    end
    status.visible, retry.visible = not list or #list == 0, not list
  end
  retry:on("click", function()
    grid:task(load)
  end)

  local scene = menu.dialog {
    width = 310,
    height = 230,
    gap = 5,
    menu.heading("scores-title"),
    status,
    grid,
    ms.row { back, retry },
  }
  fill(grid, {})
  grid:task(load)
  return scene
end

return board
