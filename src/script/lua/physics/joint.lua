-- `ms.joint`. A joint is an entity, so that it is reloaded, hashed, driven and destroyed like any other.

local check = require("check")
local classes = require("classes")
local entity = require("entity")
local errors = require("errors")
local host = require("host")
local native = require("native")
local properties = require("properties")
local store = require("store")

local joint = {}

local FAR = 1e6

joint.TYPES = {
  revolute = true,
  prismatic = true,
  weld = true,
  distance = true,
  rope = true,
  spring = true,
  mouse = true,
}

---@type table<table, true> To be destroyed with either of their bodies.
local joints = {}

---@param other table?
---@return integer
local function slot_of(other)
  return other and store.handles[other[0]] == other and other[0] or 0
end

---@param own table
---@return boolean
local function is_broken(own)
  return own.a ~= nil and (slot_of(own.a) == 0 or own.b ~= nil and slot_of(own.b) == 0)
end

---@param slot integer
---@param own table
local function refresh(slot, own)
  joints[store.handles[slot]] = true
  host.set_joint(slot, own.a and not is_broken(own) and {
    type = own.type or "revolute",
    bodies = { slot_of(own.a), slot_of(own.b) },
    ends = { { own.a_x or 0, own.a_y or 0 }, { own.b_x or 0, own.b_y or 0 } },
    first_place = own.first_x and { own.first_x, own.first_y },
    length = own.length,
    lower = own.lower,
    upper = own.upper,
    motor_speed = own.motor_speed,
    motor_force = own.motor_force,
    frequency = own.frequency or 4,
    damping = own.damping or 0.5,
    collide = own.collide or false,
  } or nil)
end

function joint.destroy_broken()
  local broken = {}
  for made in pairs(joints) do
    joints[made] = slot_of(made) ~= 0 or nil
    broken[#broken + 1] = joints[made] and is_broken(store.fields_of(made[0])) and made or nil
  end
  for _, made in ipairs(store.sort_by_age(broken)) do
    if slot_of(made) ~= 0 then
      entity.destroy(made[0])
    end
  end
end

local own_properties = {
  type = properties.choice("type", "revolute", joint.TYPES, refresh),
  collide = properties.kept("collide", false, check.boolean, refresh),
  length = properties.ranged("length", nil, 0, FAR, refresh),
  motor_force = properties.ranged("motor_force", nil, 0, 1e15, refresh),
  frequency = properties.ranged("frequency", 4, 0, 1000, refresh),
  damping = properties.ranged("damping", 0.5, 0, 100, refresh),
}
function own_properties.length.get(slot)
  local length = store.fields_of(slot).length or native.first_length(slot)
  return length >= 0 and length or nil
end
for _, key in ipairs { "lower", "upper", "motor_speed" } do
  own_properties[key] = properties.ranged(key, nil, -FAR, FAR, refresh)
end
for _, key in ipairs { "a_x", "a_y", "b_x", "b_y" } do
  own_properties[key] = properties.ranged(key, 0, -FAR, FAR, refresh)
end

for key, other in pairs { a = "b", b = "a" } do
  local property = properties.kept(key, nil, function(value)
    if
      (value ~= nil or key == "a")
      and not store.fields_of(store.slot_of_argument(value, "a joint's " .. key)).body
    then
      errors.fail("a joint's %s must have a body, and %s has none", key, tostring(value))
    end
    return value
  end, refresh)
  own_properties[key] = {
    get = property.get,
    set = function(slot, value)
      if value ~= nil and rawequal(value, store.fields_of(slot)[other]) then
        errors.fail("a joint cannot hold %s to itself", tostring(value))
      end
      property.set(slot, value, key)
    end,
  }
end

classes.define("joint", {
  properties = own_properties,
  refresh = refresh,
  finish = function(slot)
    local own = store.fields_of(slot)
    if not own.a then
      errors.fail("a joint needs a body to hold, as in ms.joint { a = wheel, b = car, x = 10, y = 20 }")
    elseif own.type == "mouse" then
      own.first_x, own.first_y = store.get(slot, "x"), store.get(slot, "y")
      refresh(slot, own)
    end
  end,
})

return joint
