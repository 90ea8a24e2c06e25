-- Cameras: following, bounds, shaking, and converting between the window, the view and the scene.

local bindings = require("bindings")
local check = require("core/check")
local classes = require("entity/classes")
local errors = require("core/errors")
local native = require("native")
local properties = require("entity/properties")
local store = require("entity/store")

local get, set = store.get, store.set

local camera = {}

---@type table[] The cameras to update each tick: those that were ever given a target, bounds, a shake or a setting.
local active_cameras = {}

---@param slot integer
---@param private table
local function activate(slot, private)
  if not private.is_steered then
    private.is_steered = true
    active_cameras[#active_cameras + 1] = store.handles[slot]
  end
end

local AXES = {
  {
    at = "x",
    zoom = "scale_x",
    size = "width",
    dead_zone = "dead_zone_width",
    speed = "max_speed_x",
    aim = "aim_x",
  },
  {
    at = "y",
    zoom = "scale_y",
    size = "height",
    dead_zone = "dead_zone_height",
    speed = "max_speed_y",
    aim = "aim_y",
  },
}

---@param slot integer
---@param axis table
---@return number
local function visible_size(slot, axis)
  return get(native.parent(slot), axis.size) / math.max(math.abs(get(slot, axis.zoom)), 1e-9)
end

---Clamps the view to the bounds. On an axis where the bounds are smaller than the view, it centres the view on them.
---@param slot integer
---@param private table
local function keep_in_bounds(slot, private)
  for index, axis in ipairs(private.bounds and AXES or {}) do
    local start, length, extent =
      private.bounds[index], private.bounds[index + 2], visible_size(slot, axis) / 2
    local inside = math.min(math.max(get(slot, axis.at), start + extent), start + length - extent)
    set(slot, axis.at, length <= 2 * extent and start + length / 2 or inside)
  end
end

---Moves `value` towards `goal` by exponential smoothing, limited to `speed` units per second.
---@param value number
---@param goal number
---@param private table
---@param speed number?
---@param dt number
---@return number
local function approach(value, goal, private, speed, dt)
  local smoothing, gap = private.smoothing or 0, goal - value
  local step = smoothing > 0 and math.abs(gap) > 1e-6 and gap * (1 - math.exp(-dt / smoothing)) or gap
  local longest = speed and dt < math.huge and speed * dt or math.huge
  step = math.min(math.max(step, -longest), longest)
  return step == gap and goal or value + step
end

---The followed entity's centre in scene coordinates, plus the offset. Nil unless there is a target in a scene.
---@param private table
---@return number[]?
local function followed_point(private)
  local target = private.target
  local slot = store.living_slot(target)
  if not slot then
    private.target = nil
  elseif native.layer_of(slot) ~= 0 then
    local x, y =
      (0.5 - get(slot, "anchor_x")) * get(slot, "width"), (0.5 - get(slot, "anchor_y")) * get(slot, "height")
    return {
      native.to_scene(slot, x, y) + (private.offset_x or 0),
      native.result_y() + (private.offset_y or 0),
    }
  end
end

---@param slot integer
---@param private table
---@param dt number Pass `math.huge` to snap to the goal.
local function update_camera(slot, private, dt)
  local point = followed_point(private)
  for index, axis in ipairs(AXES) do
    local at, goal = get(slot, axis.at), private[axis.aim]
    if point then
      local slack = dt < math.huge and (private[axis.dead_zone] or 0) / 2 or 0
      goal = math.min(math.max(at, point[index] - slack), point[index] + slack)
    end
    if goal then
      set(slot, axis.at, approach(at, goal, private, private[axis.speed], dt))
      private[axis.aim] = get(slot, axis.at) ~= goal and private[axis.aim] or nil
    end
  end
  keep_in_bounds(slot, private)
  if private.aim_zoom then
    local zoom = approach(get(slot, "scale_x"), private.aim_zoom, private, private.max_zoom_speed, dt)
    properties.common.scale.set(slot, zoom, "zoom")
    private.aim_zoom = zoom ~= private.aim_zoom and private.aim_zoom or nil
    keep_in_bounds(slot, private)
  end
end

---Advances a shake. The sum of two sine waves on each axis looks random, without using the game's random stream.
---@param slot integer
---@param jolt { amount: number, seconds: number, age: number }
---@param dt number
---@return boolean is_shaking
local function shake(slot, jolt, dt)
  jolt.age = jolt.age + dt
  local age = jolt.age
  local extent = age < jolt.seconds - 1e-6 and jolt.amount * (1 - age / jolt.seconds) or 0
  local x, y =
    0.6 * math.sin(97 * age) + 0.4 * math.sin(151 * age), 0.6 * math.cos(113 * age) + 0.4 * math.sin(71 * age)
  native.set_shake(native.parent(slot), x * extent, y * extent)
  return extent > 0
end

---The camera phase of the tick.
---@param dt number
function camera.move_all(dt)
  for index = #active_cameras, 1, -1 do
    local slot = active_cameras[index][0]
    if store.handles[slot] ~= active_cameras[index] then
      table.remove(active_cameras, index)
    elseif store.is_active(active_cameras[index]) then
      local private, own_dt = store.private_of(slot), dt * native.time_scale(slot)
      update_camera(slot, private, own_dt)
      if private.jolt and not shake(slot, private.jolt, own_dt) then
        private.jolt = nil
      end
    end
  end
end

---Snaps a new scene's cameras to their targets, so that its first frame is correct.
---@param scene integer
function camera.snap_to_targets(scene)
  for _, active_camera in ipairs(active_cameras) do
    local slot = active_camera[0]
    if store.handles[slot] == active_camera and native.scene_of(slot) == scene then
      local private = store.private_of(slot)
      update_camera(slot, private, private.target and math.huge or 0)
    end
  end
end

---@type table<string, Property>
local own_properties = { zoom = properties.common.scale }

---@param key string
---@param default number?
---@param lowest number
local function define_setting(key, default, lowest)
  own_properties[key] = properties.stored(key, default, function(value)
    return value ~= nil and check.between(value, key, lowest, 1e12) or nil
  end, activate)
end

for _, key in ipairs { "smoothing", "dead_zone_width", "dead_zone_height" } do
  define_setting(key, 0, 0)
end
for _, key in ipairs { "max_speed_x", "max_speed_y", "max_zoom_speed" } do
  define_setting(key, nil, 0)
end
define_setting("offset_x", 0, -1e12)
define_setting("offset_y", 0, -1e12)

camera.FOLLOW_KEYS = {}
for key in pairs(own_properties) do
  camera.FOLLOW_KEYS[key] = key ~= "zoom" and key ~= "max_zoom_speed" or nil
end
camera.AIM_KEYS = { x = true, y = true, zoom = true }

own_properties.bounds = properties.copied(properties.stored("bounds", nil, function(value, key)
  return value ~= nil and check.area(value, key) or nil
end, function(slot, private)
  activate(slot, private)
  keep_in_bounds(slot, private)
end))

local methods = {}

---@param self any
---@param method string
---@return integer slot, table private
local function slot_and_private(self, method)
  local slot = store.slot_of(self, method)
  if native.kind(slot) ~= bindings.kinds.camera then
    errors.fail("%s is a camera's method, as in scene.camera:%s(...)", method, method)
  end
  return slot, store.private_of(slot)
end

function methods:follow(target, options)
  local slot, private = slot_and_private(self, "follow")
  if target ~= nil then
    store.slot_of_argument(target, "follow's argument")
  end
  for key, value in pairs(check.options(options, "follow", camera.FOLLOW_KEYS)) do
    own_properties[key].set(slot, value, key)
  end
  private.target, private.aim_x, private.aim_y = target, nil, nil
  activate(slot, private)
end

function methods:aim(goal)
  local slot, private = slot_and_private(self, "aim")
  for key, value in pairs(check.options(goal, "aim", camera.AIM_KEYS)) do
    private["aim_" .. key] = check.number(value, key)
    private.target = key == "zoom" and private.target or nil
  end
  activate(slot, private)
end

function methods:shake(amount, seconds)
  local slot, private = slot_and_private(self, "shake")
  private.jolt = {
    amount = check.between(amount, "the amount", 0, 1e6),
    seconds = check.seconds(seconds or 0.3, "the duration"),
    age = 0,
  }
  activate(slot, private)
end

function methods:visible_area()
  local slot = slot_and_private(self, "visible_area")
  local width, height = visible_size(slot, AXES[1]), visible_size(slot, AXES[2])
  return get(slot, "x") - width / 2, get(slot, "y") - height / 2, width, height
end

for _, space in ipairs { "window", "view" } do
  for name, back in pairs { ["scene_to_" .. space] = false, [space .. "_to_scene"] = true } do
    methods[name] = function(self, x, y)
      local layer = native.parent((slot_and_private(self, name)))
      return native.convert(layer, check.number(x, "x"), check.number(y, "y"), space == "window", back),
        native.result_y()
    end
  end
end

---@param slot integer
---@param private table
local function refresh(slot, private)
  for _, other in ipairs(active_cameras) do
    if other == store.handles[slot] then
      return
    end
  end
  active_cameras[#active_cameras + 1] = private.is_steered and store.handles[slot] or nil
end

camera.class = classes.define(
  "camera",
  { properties = own_properties, methods = methods, refresh = refresh, has_no_body = true, is_hidden = true }
)

return camera
