-- Bodies and joints: the moon swings on a rope into a pile of crates. Change these lines and save while it runs.
local GRAVITY = 980
local ROPE_LENGTH = 390
local PILE_ROWS = 6
local MOST_CRATES = 80

local ms = require "moonstage"
local guide = require "guide"
local night = require "night"

local HOOK_X, HOOK_Y, GROUND = 480, 58, 504
local EDGES = { { 0, 0 }, { 960, 0 }, { 960, GROUND }, { 0, GROUND }, { 0, 0 } }

local physics = { resources = require "resources" }

---Lets the pointer pick up any body, with a joint that lasts until it lets go.
---@param scene ms.Scene
local function allow_dragging(scene)
  local grips = {} ---@type table<integer, ms.Joint> By pointer, so that each finger has its own.
  scene:on("pointer_down", function(_, e)
    local target = scene:bodies_at(e.x, e.y)[1]
    if target and not grips[e.id] then
      grips[e.id] = scene:add(ms.joint { type = "mouse", a = target, x = e.x, y = e.y })
    end
  end)
  scene:on("pointer_move", function(_, e)
    local grip = grips[e.id]
    if grip and grip.alive then
      grip.x, grip.y = math.max(20, math.min(940, e.x)), math.max(20, math.min(GROUND - 20, e.y))
    end
  end)
  scene:on("pointer_up", function(_, e)
    if grips[e.id] then
      grips[e.id]:destroy()
      grips[e.id] = nil
    end
  end)
end

---@param res table
---@return ms.Scene
function physics.scene(res)
  local scene = ms.scene { gravity_y = GRAVITY }
  scene:add(night(res))
  scene:add(ms.entity { body = { type = "fixed", shape = "chain", points = EDGES } })

  local crates = scene:add(ms.entity { name = "crates" })
  ---@param x number
  ---@param y number
  local function add_crate(x, y)
    crates:add(ms.sprite { image = res.crate, x = x, y = y, width = 40, height = 40, body = "dynamic" })
  end
  for row = 1, PILE_ROWS do
    for column = row, PILE_ROWS do
      add_crate(500 + (column - row / 2) * 44, GROUND + 20 - row * 40)
    end
  end
  scene:on("action_down", function(_, e)
    if e.action == "act" and crates.child_count < MOST_CRATES then
      add_crate(math.random(300, 800), 80)
    end
  end)

  local rope = scene:add(ms.entity {})
  local moon =
    scene:add(ms.sprite { name = "moon", image = res.moon, x = 100, y = 140, width = 96, height = 96 })
  moon.body = { shape = "circle", density = 5, bounce = 0.2 }
  moon:add(ms.sprite { image = res.glow, z = -1, scale = 2.4, color = "#8f9be0", blend = "add" })
  scene:add(ms.joint { type = "rope", a = moon, x = HOOK_X, y = HOOK_Y, length = ROPE_LENGTH })
  rope:on("draw", function(_, brush)
    brush.color, brush.thickness = "#ffeec2", 2
    brush:line(HOOK_X, HOOK_Y, moon.x, moon.y)
    brush:circle(HOOK_X, HOOK_Y, 5)
  end)

  allow_dragging(scene)
  guide.add(scene, "stops.physics", { GRAVITY = GRAVITY, ROPE_LENGTH = ROPE_LENGTH })
  return scene
end

return physics
