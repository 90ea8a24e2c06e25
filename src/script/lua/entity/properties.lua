-- The properties that every entity has, and helpers that define others. Most valid writes to a column never reach these
-- setters, since store.lua handles them on its fast path.

local bindings = require("bindings")
local check = require("core/check")
local native = require("native")
local store = require("entity/store")

local FLAG = bindings.flags

local properties = {}

---@type table<string, Property>
local common = {}
properties.common = common

for name in pairs(bindings.fields) do
  common[name] = {
    get = function(slot)
      return store.get(slot, name)
    end,
    set = function(slot, value)
      -- An infinite z is a valid way to say "in front of everything".
      local unbounded = name == "z" and (value == math.huge or value == -math.huge)
      store.set(slot, name, unbounded and value or check.number(value, name))
    end,
  }
end
common.frame = nil

---@param mask integer
---@param when_set boolean
---@return Property
local function flag(mask, when_set)
  return {
    get = function(slot)
      return (bit.band(store.flags[slot], mask) ~= 0) == when_set
    end,
    set = function(slot, value, key)
      native.set_flag(slot, mask, check.boolean(value, key) == when_set)
    end,
  }
end

common.visible = flag(FLAG.hidden, false)
common.children_visible = flag(FLAG.children_hidden, false)
common.paused = flag(FLAG.paused, true)
common.children_paused = flag(FLAG.children_paused, true)
common.alive = { get = flag(FLAG.alive, true).get }

---A property that sets two columns to `factor` times its value, and reads back from the first.
---@param first string
---@param second string
---@param factor number
---@return Property
function properties.pair(first, second, factor)
  return {
    get = function(slot)
      return store.get(slot, first) / factor
    end,
    set = function(slot, value, key)
      store.set(slot, first, check.number(value, key) * factor)
      store.set(slot, second, value * factor)
    end,
  }
end

---A width or a height that follows the entity's content until it is assigned, even if to its current value.
---@param name "width"|"height"
---@return Property
function properties.explicit_size(name)
  local axis = name == "width" and 0 or 1
  return {
    get = common[name].get,
    set = function(slot, value, key)
      store.set(slot, name, check.number(value, key))
      native.keep_size(slot, axis)
    end,
  }
end

common.scale = properties.pair("scale_x", "scale_y", 1)

common.color = {
  get = function(slot)
    local function byte(channel)
      return math.floor(math.min(math.max(store.get(slot, channel), 0), 1) * 255 + 0.5)
    end
    return string.format("#%02x%02x%02x", byte("red"), byte("green"), byte("blue"))
  end,
  set = function(slot, value, key)
    local red, green, blue, alpha = check.color(value, key)
    store.set(slot, "red", red)
    store.set(slot, "green", green)
    store.set(slot, "blue", blue)
    if alpha then
      store.set(slot, "alpha", alpha)
    end
  end,
}

local blend_names = {}
for name, index in pairs(bindings.blends) do
  blend_names[index] = name
end
properties.BLEND_NAMES = blend_names

common.blend = {
  get = function(slot)
    return blend_names[native.blend(slot)]
  end,
  set = function(slot, value, key)
    native.set_blend(slot, check.choice(value, key, bindings.blends))
  end,
}

common.name = {
  get = function(slot)
    local own = store.fields[slot]
    return own and own.name or nil
  end,
  set = function(slot, value, key)
    store.fields_of(slot).name = value ~= nil and check.string(value, key) or nil
  end,
}

common.data = {
  get = store.data_of,
  set = function(slot, value, key)
    store.data_of(slot, check.table(value, key))
  end,
}

common.parent = {
  get = function(slot)
    return store.handles[native.parent(slot)]
  end,
}

common.child_count = {
  get = function(slot)
    return native.child_count(slot)
  end,
}

---A property that is stored in the entity's private state, and sent to Rust by `apply`.
---@param key string
---@param default any
---@param convert fun(value: any, key: string): any
---@param apply fun(slot: integer, private: table)
---@return Property
function properties.stored(key, default, convert, apply)
  return {
    get = function(slot)
      local private = store.private[slot]
      if private and private[key] ~= nil then
        return private[key]
      end
      return default
    end,
    set = function(slot, value)
      local private = store.private_of(slot)
      private[key] = convert(value, key)
      apply(slot, private)
    end,
  }
end

---A stored number in a range. A modifier that overshoots is clamped to the range.
---@param key string
---@param default number?
---@param low number
---@param high number
---@param apply fun(slot: integer, private: table)
---@return Property
function properties.ranged(key, default, low, high, apply)
  local property = properties.stored(key, default, function(value)
    return (value ~= nil or default ~= nil) and check.between(value, key, low, high) or nil
  end, apply)
  function property.nearest(_, value)
    return math.min(math.max(value, low), high)
  end
  return property
end

---A stored enum, whose values are the keys of `choices`.
---@param key string
---@param default string?
---@param choices table<string, any>
---@param apply fun(slot: integer, private: table)
---@return Property
function properties.choice(key, default, choices, apply)
  return properties.stored(key, default, function(value)
    check.choice(value, key, choices)
    return value
  end, apply)
end

---A stored colour. Assigning nil restores the default.
---@param key string
---@param default string?
---@param apply fun(slot: integer, private: table)
---@return Property
function properties.color(key, default, apply)
  return properties.stored(key, default, function(value)
    return value ~= nil and check.color_text(value, key) or nil
  end, apply)
end

---Wraps a list property so that reading it returns a copy, which a script may modify without effect.
---@param property Property
---@return Property
function properties.copied(property)
  return {
    set = property.set,
    get = function(slot)
      local list = property.get(slot)
      return list and { unpack(list) }
    end,
  }
end

return properties
