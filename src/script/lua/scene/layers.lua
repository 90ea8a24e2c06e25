-- `ms.scene` and `ms.layer`.

local bindings = require("bindings")
local camera = require("scene/camera")
local check = require("core/check")
local classes = require("entity/classes")
local errors = require("core/errors")
local native = require("native")
local properties = require("entity/properties")
local space = require("physics/space")
local store = require("entity/store")

-- Puts the hud above every layer that does not set a higher z.
local HUD_Z = 1000
local MAX_WITHOUT = 1000

---@param slot integer
---@param private table
local function refresh_view(slot, private)
  local without = {}
  for _, entity in ipairs(private.without or {}) do
    without[#without + 1] = store.living_slot(entity) or nil
  end
  bindings.set_layer_view(slot, private, store.living_slot(private.source) or 0, without)
end

---A property of the layer's view. Assigning nil restores its default.
---@param key string
---@param default any
---@param convert fun(value: any, key: string): any
---@return Property
local function view_property(key, default, convert)
  return properties.stored(key, default, function(value)
    return value ~= nil and convert(value, key) or nil
  end, refresh_view)
end

---@param key string
---@return Property
local function read_only(key)
  return {
    get = function(slot)
      return store.private_of(slot)[key]
    end,
  }
end

---@type table<string, Property>
local shared = {
  camera = read_only("camera"),
  view_width = view_property("view_width", nil, check.ranged(1, 1e6)),
  view_height = view_property("view_height", nil, check.ranged(1, 1e6)),
  repeat_x = view_property("repeat_x", 0, check.ranged(0, 1e7)),
  repeat_y = view_property("repeat_y", 0, check.ranged(0, 1e7)),
  safe_area = view_property("safe_area", false, check.boolean),
  scaling = view_property("scaling", nil, function(value, key)
    return check.choice(value, key, bindings.scalings) and value
  end),
  viewport = properties.copied(view_property("viewport", nil, function(value, key)
    local area = check.area(value, key)
    if
      area[1] < 0
      or area[2] < 0
      or area[3] == 0
      or area[4] == 0
      or math.max(area[1] + area[3], area[2] + area[4]) > 1 + 1e-9
    then
      errors.fail(
        "viewport is in fractions and must lie within { 0, 0, 1, 1 }, not { %s }",
        table.concat(area, ", ")
      )
    end
    return area
  end)),
  -- Its colour is the layer's own, so the private state holds only its alpha.
  background = {
    get = properties.common.color.get,
    set = function(slot, value, key)
      local private, red, green, blue, alpha = store.private_of(slot), check.color(value, key)
      native.set_background(slot, red, green, blue)
      private.background = alpha or 1
      refresh_view(slot, private)
    end,
    export = function(slot)
      local red, green, blue = check.color(properties.common.color.get(slot), "background")
      return { red, green, blue, store.private_of(slot).background }
    end,
  },
}

local AMBIENT = { "ambient_red", "ambient_green", "ambient_blue" }
for _, key in ipairs(AMBIENT) do
  shared[key] = properties.ranged(key, 1, 0, 1, refresh_view)
end

shared.ambient = {
  get = function(slot)
    local private = store.private_of(slot)
    local is_set = private.ambient_red or private.ambient_green or private.ambient_blue
    return is_set
        and check.color_text(
          { private.ambient_red or 1, private.ambient_green or 1, private.ambient_blue or 1 },
          "ambient"
        )
      or nil
  end,
  set = function(slot, value, key)
    local private, channels = store.private_of(slot), value ~= nil and { check.color(value, key) } or {}
    for index, channel in ipairs(AMBIENT) do
      private[channel] = channels[index]
    end
    refresh_view(slot, private)
  end,
}

---@param slot integer
local function setup(slot)
  local own_camera, camera_slot = store.spawn(camera.class)
  native.init_layer(slot, camera_slot)
  store.private_of(slot).camera = own_camera
end

---@type table<string, Property>
local layer_properties = {
  parallax_x = view_property("parallax_x", 0, check.ranged(-1000, 1000)),
  parallax_y = view_property("parallax_y", 0, check.ranged(-1000, 1000)),
  source = view_property("source", nil, function(value, key)
    local kind = native.kind(store.slot_of_argument(value, key))
    return (kind == bindings.kinds.scene or kind == bindings.kinds.layer) and value
      or check.refuse(key, "a scene or a layer", value)
  end),
  without = properties.copied(view_property("without", nil, function(value, key)
    local given, living = store.is_entity(value) and { value } or check.table(value, key), {}
    for index = 1, check.whole(#given, "the length of " .. key, 0, MAX_WITHOUT) do
      if not store.is_entity(given[index]) then
        store.slot_of_argument(given[index], key .. "[" .. index .. "]")
      end
      living[#living + 1] = given[index].alive and given[index] or nil
    end
    return living
  end)),
}
layer_properties.parallax = {
  get = layer_properties.parallax_x.get,
  set = function(slot, value, key)
    layer_properties.parallax_x.set(slot, check.number(value, key), key)
    layer_properties.parallax_y.set(slot, value, key)
  end,
}

local scene_properties = {
  hud = read_only("hud"),
  listener = properties.stored("listener", nil, function(value, key)
    return value ~= nil and store.slot_of_argument(value, key) and value or nil
  end, function() end),
}
for key, property in pairs(shared) do
  layer_properties[key], scene_properties[key] = property, property
end

for key, property in pairs(space.properties) do
  scene_properties[key] = property
end

local Layer = classes.define(
  "layer",
  { properties = layer_properties, setup = setup, refresh = refresh_view, has_no_body = true }
)

classes.define("scene", {
  properties = scene_properties,
  methods = space.methods,
  has_no_body = true,
  refresh = function(slot, private)
    refresh_view(slot, private)
    space.refresh(slot, private)
  end,
  setup = function(slot)
    setup(slot)
    local hud, hud_slot = store.spawn(Layer)
    setup(hud_slot)
    store.set(hud_slot, "z", HUD_Z)
    native.set_flag(hud_slot, bindings.flags.staged, true)
    native.add(slot, hud_slot)
    store.private_of(slot).hud = hud
  end,
})
