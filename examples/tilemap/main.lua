-- A map from Tiled: animated water, objects that become entities, solid tiles and a bridge to build.
local ms = require "moonstage"

local SPEED, RADIUS, PLANKS = 80, 5, 10

local game = {}

---@param load ms.Load
---@return table<string, any>
function game.resources(load)
  local crisp = { filter = "nearest" }
  return {
    river = load.tilemap("river.tmx", crisp),
    walker = load.image("walker.png", crisp),
    gem = load.image("gem.png", crisp),
  }
end

---Whether a walker here would touch a tile that has the property `solid` in tiles.tsx.
---@param level ms.Tilemap
---@param x number
---@param y number
---@return boolean
local function is_blocked(level, x, y)
  for _, corner in ipairs { { -1, -1 }, { 1, -1 }, { -1, 1 }, { 1, 1 } } do
    local column, row = level:to_cell(x + corner[1] * RADIUS, y + corner[2] * RADIUS)
    if level:get_tile("ground", column, row) == 0 then
      return true -- Off the map.
    end
    for _, layer in ipairs { "ground", "props" } do
      if level.map:tile((level:get_tile(layer, column, row))).properties.solid then
        return true
      end
    end
  end
  return false
end

---@param res table<string, any>
---@return ms.Scene
function game.scene(res)
  ms.input.bind_axis("x", { negative = "left", positive = "right" })
  ms.input.bind_axis("y", { negative = "up", positive = "down" })

  local scene = ms.scene { background = "#12142e" }
  local level = scene:add(ms.tilemap { name = "level", map = res.river, anchor_x = 0, anchor_y = 0 })
  local walker = ms.sprite { name = "walker", image = res.walker, z = 1 }

  -- Each object's class in Tiled picks the function that makes its entity.
  level:spawn {
    walker = function(object)
      walker.x, walker.y = object.x, object.y
      return walker
    end,
    gem = function(object)
      local gem = ms.sprite { image = res.gem, x = object.x, y = object.y }
      gem:on("update", function(self)
        if self:collides_with(walker) then
          self:destroy()
        end
      end)
      return gem
    end,
  }

  local facing_x, facing_y = 1, 0
  walker:on("update", function(self, dt)
    local dx, dy = ms.input.axis("x"), ms.input.axis("y")
    if dx ~= 0 or dy ~= 0 then
      facing_x, facing_y = dx, dy
    end
    -- One axis at a time, so that it slides along walls.
    local x, y = self.x + dx * SPEED * dt, self.y + dy * SPEED * dt
    self.x = is_blocked(level, x, self.y) and self.x or x
    self.y = is_blocked(level, self.x, y) and self.y or y
  end)
  walker:on("key_down", function(self, e)
    local column, row = level:to_cell(self.x + facing_x * 16, self.y + facing_y * 16)
    if e.key == "space" and res.river:tile((level:get_tile("ground", column, row))).type == "water" then
      level:set_tile("ground", column, row, PLANKS)
    end
  end)

  local camera = scene.camera
  camera.x, camera.y, camera.zoom = walker.x, walker.y, 3
  camera.bounds = { 0, 0, res.river.width, res.river.height }
  camera:follow(walker, { smoothing = 0.15 })

  local bar = scene.hud:add(ms.rect { x = 400, y = 578, width = 800, height = 44, color = "#12142e" })
  bar:add(
    ms.text { text = "Arrow keys walk  ·  Space lays planks on water", font_size = 18, color = "#aab0e8" }
  )
  return scene
end

return game
