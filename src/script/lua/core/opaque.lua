-- Opaque objects for scripts: handles, modifiers, images. The payload is stored under a key that scripts cannot obtain,
-- so an object can be neither modified nor forged.

local compiler = require("luajit/compiler")
local errors = require("core/errors")
local order = require("luajit/order")

local opaque = {}

-- A function, which unlike a table the JIT takes for a constant. It can then leave out an object that is never used.
local function PAYLOAD() end

---@type table<table, true> Of every opaque type, and of entities.
local metatables = {}
opaque.metatables = metatables

---Makes scripts' `pairs` and `next` see tables with this metatable as empty.
---@param meta table
---@param ages? integer[] For the metatable of entities: their ages by slot, which order them as keys.
function opaque.conceal(meta, ages)
  metatables[meta] = true
  order.conceal(meta, ages)
end

---@param value table
---@return boolean
function opaque.is_concealed(value)
  return metatables[debug.getmetatable(value)] == true
end

---Makes getters that expose the given keys of the payload unchanged.
---@param ... string
---@return table<string, fun(inside: table): any>
function opaque.getters(...)
  local getters = {}
  for _, key in ipairs { ... } do
    getters[key] = function(inside)
      return inside[key]
    end
  end
  return getters
end

---Cloned for each type, since the JIT treats upvalues as constants only in a function that has few closures.
---@param meta table
---@param key function
---@return fun(contents: any): table
local function make_constructor(meta, key)
  return function(contents)
    return setmetatable({ [key] = contents }, meta)
  end
end

---@class OpaqueType
---@field new fun(inside: any): table
---@field inside fun(value: any): any The payload given to `new`; nil for a value of another type.
---@field rebind fun(value: table, inside: any)
---@field members table<string, true> The names that scripts can read.
---@field meta table

---@param name string
---@param getters table<string, fun(inside: any): any>
---@param methods table<string, fun(inside: any, ...): any>
---@param setters? table<string, fun(inside: any, value: any)>
---@return OpaqueType
function opaque.type(name, getters, methods, setters)
  local meta, bound, members = { __metatable = name }, {}, {}

  local function inside(value)
    return debug.getmetatable(value) == meta and rawget(value, PAYLOAD) or nil
  end

  for key in pairs(getters) do
    members[key] = true
  end
  for key, method in pairs(methods) do
    members[key] = true
    bound[key] = function(self, ...)
      return method(inside(self) or errors.fail("call %s with a colon, as in %s:%s()", key, name, key), ...)
    end
  end
  function meta.__index(self, key)
    local getter = getters[key]
    if getter then
      return getter(self[PAYLOAD])
    end
    return bound[key]
  end
  function meta.__newindex(self, key, value)
    if not setters then
      errors.fail("cannot set %s: this %s cannot be changed", errors.show(key), name)
    elseif setters[key] then
      setters[key](self[PAYLOAD], value)
    elseif members[key] then
      errors.fail("the %s's %s is read-only", name, key)
    else
      errors.fail("the %s has no property %s%s", name, errors.show(key), errors.hint(key, setters))
    end
  end
  function meta.__tostring()
    return name
  end
  opaque.conceal(meta)

  return {
    inside = inside,
    members = members,
    meta = meta,
    rebind = function(value, contents)
      rawset(value, PAYLOAD, contents)
    end,
    new = compiler.clone(make_constructor)(meta, PAYLOAD),
  }
end

return opaque
