-- Groups that overlap, a hit box, and finding by point, area and ray. Move the pointer.
local ms = require "moonstage"

local GOLD, PINK, CYAN, MINT, SLATE = "#ffd166", "#ff7eb6", "#62d6ff", "#8cf0b4", "#3d47b0"
local STAR =
  { { 0, -44 }, { 13, -13 }, { 44, 0 }, { 13, 13 }, { 0, 44 }, { -13, 13 }, { -44, 0 }, { -13, -13 } }
local LAMP_X, LAMP_Y = 40, 510
local PEN = { 560, 40, 200, 150 }

local game = {}

---@param group ms.Entity
local function add_rocks(group)
  local breathe = ms.loop { ms.to { scale = 1.3, duration = 2 }, ms.to { scale = 1, duration = 2 } }
  for index, rock in ipairs {
    ms.rect { name = "box", x = 220, y = 380, width = 90, height = 60, corner_radius = 3 },
    ms.polygon { x = 400, y = 150, points = STAR },
    ms.circle { x = 170, y = 150, width = 120, height = 60 },
    ms.line { x = 630, y = 400, points = { { -80, 0 }, { 80, 0 } }, thickness = 4, cap = "round" },
  } do
    rock.angular_velocity = index * 10
    group:add(rock):run(breathe)
  end
end

---@param group ms.Entity
local function add_mote(group)
  local mote = group:add(ms.circle { x = math.random(800), y = math.random(550), radius = 5 })
  mote.velocity_x, mote.velocity_y = math.random(-50, 50), math.random(-50, 50)
  mote:on("update", function(self)
    self.color = SLATE
    if self.x < 0 or self.x > 800 or self.y < 0 or self.y > 560 then
      self.x, self.y = self.x % 800, self.y % 560
      self:snap()
    end
  end)
end

---@return ms.Scene
function game.scene()
  local scene = ms.scene { background = "#12142e" }
  local rocks, motes = scene:add(ms.entity {}), scene:add(ms.entity { name = "motes" })
  add_rocks(rocks)
  for _ = 1, 260 do
    add_mote(motes)
  end
  -- Only its core counts, and not its halo.
  local eater = scene:add(ms.circle { x = 470, y = 300, radius = 40, color = "#27584f" })
  eater.hit_box = { radius = 16 }
  eater:add(ms.circle { radius = 16, color = MINT })
  scene:on("pointer_move", function(_, e)
    eater.x, eater.y = e.x, e.y
  end)

  -- Overlaps come after `update`, so these colours last for just as long as the overlap does.
  motes:on_overlap(rocks, function(mote)
    mote.color = GOLD
  end)
  local eaten = 0
  eater:on_overlap(motes, function(_, mote)
    eaten = eaten + 1
    mote:destroy()
    add_mote(motes)
  end)

  local bar = scene.hud:add(ms.rect { x = 400, y = 578, width = 800, height = 44, color = "#1f2450" })
  local label = bar:add(ms.text { name = "label", font = "mono", font_size = 18, color = "#aab0e8" })
  local beam =
    scene:add(ms.line { name = "beam", points = { { 0, 0 }, { 1, 0 } }, thickness = 3, color = PINK })
  scene:add(ms.circle { x = LAMP_X, y = LAMP_Y, radius = 10, color = PINK })
  local pen = scene:add(ms.rect { x = PEN[1], y = PEN[2], width = PEN[3], height = PEN[4], filled = false })
  pen.anchor_x, pen.anchor_y, pen.thickness, pen.color = 0, 0, 2, CYAN

  scene:on("late_update", function()
    for _, rock in ipairs(rocks:children()) do
      rock.color = "#5560b8"
    end
    local hit = rocks:find_along(LAMP_X, LAMP_Y, eater.x, eater.y)[1]
    beam.points = { { LAMP_X, LAMP_Y }, { (hit or eater).x, (hit or eater).y } }
    if hit then
      hit.entity.color = PINK
    end
    for _, rock in ipairs(rocks:find_at(eater.x, eater.y)) do
      rock.color = "#2f8f76"
    end
    local penned = motes:find_in(unpack(PEN))
    for _, mote in ipairs(penned) do
      mote.color = CYAN
    end
    label.text = ("eaten %d  ·  in the pen %d"):format(eaten, #penned)
  end)
  return scene
end

return game
