-- `ms.joint`. A joint is an entity, so it is reloaded, checksummed, animated and destroyed like any other.

local bindings = require("bindings")
local check = require("core/check")
local classes = require("entity/classes")
local errors = require("core/errors")
local native = require("native")
local properties = require("entity/properties")
local store = require("entity/store")
local tree = require("entity/tree")

local joint = {}

local MAX_VALUE, REST_NUMBERS = 1e6, 7

joint.TYPES = {
  revolute = true,
  prismatic = true,
  weld = true,
  distance = true,
  rope = true,
  spring = true,
  mouse = true,
}

---@type table<table, true> All joints. Each is destroyed once either of the entities that it connects is.
local joints = {}

---@param other table?
---@return integer
local function slot_of(other)
  return store.living_slot(other) or 0
end

---@param private table
---@return boolean
local function is_broken(private)
  return private.a ~= nil and (slot_of(private.a) == 0 or private.b ~= nil and slot_of(private.b) == 0)
end

---@param slot integer
---@param private table
local function refresh(slot, private)
  joints[store.handles[slot]] = true
  bindings.set_joint(slot, private.a and not is_broken(private) and {
    type = private.type or "revolute",
    bodies = { slot_of(private.a), slot_of(private.b) },
    ends = { { private.a_x or 0, private.a_y or 0 }, { private.b_x or 0, private.b_y or 0 } },
    first_place = private.first_x and { private.first_x, private.first_y },
    rest = private.rest,
    length = private.length,
    lower = private.lower,
    upper = private.upper,
    motor_speed = private.motor_speed,
    motor_force = private.motor_force,
    frequency = private.frequency or 4,
    damping = private.damping or 0.5,
    collide = private.collide or false,
  } or nil)
end

function joint.destroy_broken()
  local broken = {}
  for entity in pairs(joints) do
    joints[entity] = slot_of(entity) ~= 0 or nil
    broken[#broken + 1] = joints[entity] and is_broken(store.private_of(entity[0])) and entity or nil
  end
  for _, entity in ipairs(store.sort_by_age(broken)) do
    if slot_of(entity) ~= 0 then
      tree.destroy(entity[0])
    end
  end
end

local own_properties = {
  type = properties.choice("type", "revolute", joint.TYPES, refresh),
  collide = properties.stored("collide", false, check.boolean, refresh),
  length = properties.ranged("length", nil, 0, MAX_VALUE, refresh),
  motor_force = properties.ranged("motor_force", nil, 0, 1e15, refresh),
  frequency = properties.ranged("frequency", 4, 0, 1000, refresh),
  damping = properties.ranged("damping", 0.5, 0, 100, refresh),
}
function own_properties.length.get(slot)
  local length = store.private_of(slot).length or native.first_length(slot)
  return length >= 0 and length or nil
end
for _, key in ipairs { "lower", "upper", "motor_speed" } do
  own_properties[key] = properties.ranged(key, nil, -MAX_VALUE, MAX_VALUE, refresh)
end
for _, key in ipairs { "a_x", "a_y", "b_x", "b_y" } do
  own_properties[key] = properties.ranged(key, 0, -MAX_VALUE, MAX_VALUE, refresh)
end

for key, other in pairs { a = "b", b = "a" } do
  local property = properties.stored(key, nil, function(value)
    if
      (value ~= nil or key == "a")
      and not store.private_of(store.slot_of_argument(value, "a joint's " .. key)).body
    then
      errors.fail("a joint's %s must have a body, and %s has none", key, tostring(value))
    end
    return value
  end, refresh)
  own_properties[key] = {
    get = property.get,
    set = function(slot, value)
      if value ~= nil and rawequal(value, store.private_of(slot)[other]) then
        errors.fail("a joint cannot hold %s to itself", tostring(value))
      end
      property.set(slot, value, key)
    end,
  }
end

classes.define("joint", {
  properties = own_properties,
  has_no_body = true,
  refresh = refresh,
  capture = function(slot, memo)
    memo.rest_poses = memo.rest_poses or bindings.rest_poses(native.scene_of(slot))
    return memo.rest_poses[slot]
  end,
  -- The count makes Rust apply a pose that it has had before.
  restore = function(slot, saved)
    local private, pose = store.private_of(slot), {}
    for index = 1, saved[1] and REST_NUMBERS or 0 do
      pose[index] = check.between(saved[index], "a number of it", -1e12, 1e12)
    end
    private.rest = pose[1] and { pose, private.rest and private.rest[2] + 1 or 1 } or nil
    refresh(slot, private)
  end,
  finish = function(slot)
    local private = store.private_of(slot)
    if not private.a then
      errors.fail("a joint needs a body to hold, as in ms.joint { a = wheel, b = car, x = 10, y = 20 }")
    elseif private.type == "mouse" then
      private.first_x, private.first_y = store.get(slot, "x"), store.get(slot, "y")
      refresh(slot, private)
    end
  end,
})

return joint
