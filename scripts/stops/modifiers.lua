-- Tweens, loops and jumps, with no code in any tick. Change these lines and save while it runs.
local EASE = "bounce_out"
local SECONDS = 2
local RIVALS = { "linear", "cubic_in_out", "back_out" }

local ms = require "moonstage"
local guide = require "guide"
local night = require "night"

local START, FINISH = 340, 720
local JUMP = ms.parallel {
  ms.jump { y = 440, height = 110, duration = 0.7 },
  ms.to { from = { rotation = 0 }, rotation = 360, duration = 0.7, ease = "quad_in_out" },
}

local modifiers = { resources = require "resources" }

---@param ease ms.Ease
---@return number[][]
local function graph_of(ease)
  local points = {}
  for x = 0, 60 do
    table.insert(points, { x, 16 - 32 * ms.ease[ease](x / 60) })
  end
  return points
end

---An ease's name, its graph, and a star that it drives to and fro.
---@param res table
---@param ease ms.Ease
---@param color ms.Color
---@return ms.Entity
local function lane(res, ease, color)
  local row = ms.rect { width = 880, height = 60, anchor_x = 0, corner_radius = 12, color = "#14123a" }
  row:add(ms.text { text = ease, x = 20, anchor_x = 0, font = "mono", font_size = 17, color = color })
  row:add(ms.line { points = graph_of(ease), x = 200, thickness = 2, color = color })
  row:add(
    ms.line { points = { { START, 0 }, { FINISH, 0 } }, thickness = 4, cap = "round", color = "#35317a" }
  )
  local star = row:add(ms.sprite { name = "racer", image = res.star, x = START, color = color })
  star:add(ms.sprite { image = res.glow, z = -1, scale = 0.7, color = color, blend = "add" })
  star:run(ms.loop {
    ms.to { x = FINISH, rotation = 360, duration = SECONDS, ease = ease },
    ms.delay(0.4),
    ms.to { x = START, rotation = 0, duration = SECONDS, ease = ease },
    ms.delay(0.4),
  })
  return row
end

---@param res table
---@return ms.Scene
function modifiers.scene(res)
  local scene = ms.scene {}
  scene:add(night(res))
  local lanes = scene:add(ms.column { name = "lanes", x = 480, y = 76, anchor_y = 0, gap = 8 })
  lanes:add(lane(res, EASE, "#ffd95e"))
  for _, ease in ipairs(RIVALS) do
    lanes:add(lane(res, ease, "#7fe3ff"))
  end

  local jumper = scene:add(ms.sprite { name = "jumper", image = res.spirit, x = 480, y = 440 })
  jumper:add(ms.sprite { image = res.glow, z = -1, scale = 2.4, color = "#ff9a3cb0", blend = "add" })
  jumper:animate { first = 1, last = 8 }
  guide.on_act(scene, function()
    jumper:run(JUMP)
  end)

  guide.add(scene, "stops.modifiers", { EASE = EASE, SECONDS = SECONDS })
  return scene
end

return modifiers
