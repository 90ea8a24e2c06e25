-- A map as scenery and as ground. Its backdrop is image layers, whose parallax is set in Tiled.
local ms = require "moonstage"

-- A tile is solid as a square, or as its collision shape, which makes the slopes. The layer of objects has
-- what fits no grid, such as the bridges. Either is solid only from above if it has the property `one_way`.
local SOLID_LAYERS = { "ground", "shapes" }

local landscape = {}

---Adds a map to a scene, and keeps the camera inside it.
---@param scene ms.Scene
---@param map ms.Map
---@return ms.Tilemap land The solid part. Its children are drawn behind the water.
function landscape.add(scene, map)
  ---@param layer string
  ---@return ms.Tilemap
  local function add(layer)
    return scene:add(ms.tilemap { name = layer, map = map, layer = layer, anchor_x = 0, anchor_y = 0 })
  end

  add("backdrop")
  local land = add("land")
  land.body = { tiles = SOLID_LAYERS }
  add("water")

  -- Pollen, leaves or snow.
  scene:add(ms.particles {
    x = map.width / 2,
    y = map.height / 2,
    shape = "box",
    area_width = map.width,
    area_height = map.height,
    width = 2,
    height = 2,
    color = map.properties.motes,
    colors = { "#ffffff00", "white", "white", "#ffffff00" },
    rate = 40,
    lifetime = 5,
    speed = { 6, 18 },
    direction = 120,
    spread = 50,
  })

  scene.camera.bounds = { 0, 0, map.width, map.height }
  return land
end

return landscape
