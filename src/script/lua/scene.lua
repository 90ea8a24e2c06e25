-- `ms.scene`, with its camera and its layer for what is fixed to the screen.

local classes = require("classes")
local native = require("native")
local properties = require("properties")
local store = require("store")

local scene = {}

---@type integer The slot of the scene that is playing, or 0.
scene.playing = 0

---@param key string
---@return Property
local function part(key)
  return {
    get = function(slot)
      return store.fields_of(slot)[key]
    end,
  }
end

local Camera = classes.define("camera", { properties = { zoom = properties.common.scale } })
local Layer = classes.define("layer", { properties = { camera = part("camera") } })

---@param slot integer
local function give_camera(slot)
  local camera, camera_slot = store.spawn(Camera)
  native.init_layer(slot, camera_slot)
  store.fields_of(slot).camera = camera
end

scene.class = classes.define("scene", {
  properties = { camera = part("camera"), hud = part("hud"), background = properties.common.color },
  setup = function(slot)
    properties.common.color.set(slot, "black", "background")
    give_camera(slot)
    local hud, hud_slot = store.spawn(Layer)
    give_camera(hud_slot)
    native.attach_part(slot, hud_slot)
    store.fields_of(slot).hud = hud
  end,
})

return scene
