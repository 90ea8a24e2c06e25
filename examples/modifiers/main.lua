-- Every kind of modifier, above a chart of the eases.
local ms = require "moonstage"

local GOLD, PINK, CYAN = "#ffd166", "#ff7eb6", "#62d6ff"
local POINTS = { { -50, 24 }, { -24, -26 }, { 24, 26 }, { 50, -24 } }
local FAMILIES = {
  "sine",
  "quad",
  "cubic",
  "quart",
  "quint",
  "strong",
  "circular",
  "exponential",
  "back",
  "elastic",
  "bounce",
}

local DEMOS = {
  {
    "to",
    ms.to { x = 50, color = PINK, from = { x = -50, color = GOLD }, duration = 2, ease = "cubic_in_out" },
  },
  { "by", ms.by { rotation = 180, duration = 2, ease = "back_in_out" } },
  { "jump", ms.jump { x = 50, y = 24, from = { x = -50, y = 24 }, height = 48, jumps = 3, duration = 2 } },
  { "path", ms.path { points = POINTS, duration = 2 } },
  { "bezier", ms.bezier { points = POINTS, duration = 2 } },
  { "spline", ms.spline { points = POINTS, tension = 0.2, duration = 2 } },
  {
    "sequence",
    ms.sequence {
      ms.to { scale_x = 5, duration = 0.7 },
      ms.to { scale_y = 3, duration = 0.7 },
      ms.to { scale = 1, duration = 0.6 },
    },
  },
  {
    "parallel",
    ms.parallel {
      ms.to { scale = 3, from = { scale = 1 }, duration = 2 },
      ms.by { rotation = 180, duration = 2 },
    },
  },
  { "loop", ms.loop { ms.by { rotation = 45, duration = 0.5, ease = "bounce_out" }, count = 4 } },
  {
    "delay, call",
    ms.sequence {
      ms.delay(2),
      ms.call(function(self)
        self.color = self.color == GOLD and CYAN or GOLD
      end),
    },
  },
}

local game = {}

---@return ms.Options
function game.engine_options()
  return { title = "Modifiers", width = 960, height = 640, multisampling = 4 }
end

---Plots an ease, with a dot that rides the curve.
---@param chart ms.Entity
---@param ease ms.Ease
---@param color ms.Color
local function plot(chart, ease, color)
  local points = {}
  for step = 0, 64 do
    table.insert(points, { step - 32, 22 - 44 * ms.ease[ease](step / 64) })
  end
  chart:add(ms.line { points = points, thickness = 2, color = color })
  chart:add(ms.circle { name = ease, radius = 4 }):run(ms.loop {
    ms.parallel {
      ms.to { x = 32, from = { x = -32 }, duration = 2 },
      ms.to { y = -22, from = { y = 22 }, duration = 2, ease = ease },
    },
    ms.delay(0.5),
  })
end

---@return ms.Scene
function game.scene()
  local scene = ms.scene { background = "#12142e" }

  for index, demo in ipairs(DEMOS) do
    local name, modifier = demo[1], demo[2]
    local x, y = 120 + (index - 1) % 5 * 180, index <= 5 and 72 or 208
    local card = scene:add(ms.rect { x = x, y = y, width = 172, height = 96, color = "#1f2450" })
    card:add(ms.text { text = name, font = "mono", font_size = 14, y = 63, color = "#aab0e8" })
    local actor = card:add(ms.rect { name = name, width = 20, height = 20, color = GOLD })
    actor:run(ms.loop { modifier, ms.delay(0.5) })
  end

  for row, kind in ipairs { { "in", CYAN }, { "out", PINK }, { "in_out", GOLD } } do
    for column, family in ipairs(FAMILIES) do
      local chart = scene:add(
        ms.rect { x = column * 82 - 12, y = 260 + row * 104, width = 76, height = 80, color = "#1f2450" }
      )
      if row == 1 then
        chart:add(ms.text { text = family, font_size = 13, y = -54, color = "#e8eaff" })
      end
      chart:add(ms.text { text = "_" .. kind[1], font = "mono", font_size = 11, y = 50, color = "#aab0e8" })
      plot(chart, family .. "_" .. kind[1], kind[2])
    end
  end

  return scene
end

return game
