-- A lantern that you move with the pointer keeps moths from the garden. Everything else is in assets/: edit it as you play.
local ms = require "moonstage"

local game = { kinds = ms.load.json "moths.json", lantern = ms.load.toml "lantern.toml", waves = {} }
for index, name in ipairs(ms.load.list "waves") do
  game.waves[index] = ms.load.csv("waves/" .. name)
end

---@param moths ms.Entity
---@param name string
---@param y number
local function release(moths, name, y)
  local kind = game.kinds[name]
  local moth = moths:add(ms.circle { name = name, x = -20, y = y })
  moth.data.burns = 0
  -- The kind is read in each tick, so that an edit reaches the moths that are flying.
  moth:on("update", function(self)
    self.radius, self.color, self.velocity_x = kind.radius, kind.color, kind.speed
    if self.x > 820 or self.data.burns >= kind.health then
      self:destroy()
    end
  end)
end

---@param moths ms.Entity
---@param label ms.Text
local function send_waves(moths, label)
  local number = 0
  while true do
    number = number % #game.waves + 1
    label.text = ("Wave %d of %d"):format(number, #game.waves)
    for _, row in ipairs(game.waves[number]) do
      for _ = 1, row.count do
        release(moths, row.kind, math.random(90, 540))
        ms.wait(row.gap)
      end
    end
  end
end

---@return ms.Scene
function game.scene()
  local scene = ms.scene { background = "#101a24" }
  local flame = scene:add(ms.circle { x = 400, y = 300, radius = 10, color = "#fff2c2" })
  flame:add(ms.circle { name = "glow", radius = game.lantern.reach, color = game.lantern.color })
  local moths = scene:add(ms.entity { name = "moths" })
  local label = scene.hud:add(ms.text { name = "label", x = 400, y = 40, font_size = 28 })
  scene.hud:add(
    ms.text { text = ms.load.text "hint.txt", x = 400, y = 585, font_size = 16, color = "#8fa3b8" }
  )

  scene:on("pointer_move", function(_, event)
    flame.x, flame.y = event.x, event.y
  end)
  scene:every(game.lantern.interval, function()
    local nearest = moths:find_near(flame.x, flame.y, game.lantern.reach)[1]
    if nearest then
      nearest.data.burns = nearest.data.burns + 1
      local points = { { flame.x, flame.y }, { nearest.x, nearest.y } }
      local ray = scene:add(ms.line { points = points, thickness = 3, color = "#fff2c2" })
      ray:run(ms.to { alpha = 0, duration = 0.25, on_finish = ray.destroy })
    end
  end)
  scene:task(function()
    send_waves(moths, label)
  end)
  return scene
end

return game
