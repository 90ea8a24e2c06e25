-- `load.effect`, and the properties `effect` and `effect_NAME`, one for each of its uniforms.
--
-- A vector is kept as its parts, `effect_NAME_x` and so on, so that modifiers can drive each.

local assets = require("assets")
local check = require("check")
local errors = require("errors")
local host = require("host")
local journal = require("journal")
local native = require("native")
local properties = require("properties")
local store = require("store")

local effects = {}

local PREFIX, PARTS, LARGEST = "effect_", { "_x", "_y", "_z", "_w" }, 1e30

effects.KEYS = { margin = true }

local Effect = assets.define("effect", {}, {
  uniforms = function(effect)
    return errors.keys_of(assets.facts(effect).uniforms)
  end,
})
effects.members = Effect.members

function assets.load.effect(path, options)
  assets.check_path("effect", path)
  options = check.options(options, "load.effect", effects.KEYS)
  return assets.request(
    "effect",
    "effect",
    path,
    { margin = check.between(options.margin or 0, "margin", 0, 1000) }
  )
end

---@param slot integer
---@param own table
local function refresh(slot, own)
  local effect, uniforms = assets.inside(own.effect, "effect"), {}
  for name, count in pairs(effect and effect.facts.uniforms or {}) do
    uniforms[name] = { own[PREFIX .. name] or 0, 0, 0, 0 }
    for index = 1, count > 1 and count or 0 do
      uniforms[name][index] = own[PREFIX .. name .. PARTS[index]] or 0
    end
  end
  host.set_effect(slot, effect and effect.id, uniforms)
end

---@param name string
---@param count integer
---@return Property
local function vector(name, count)
  return {
    get = function(slot)
      local own, list = store.fields_of(slot), {}
      for index = 1, count do
        list[index] = own[name .. PARTS[index]] or 0
      end
      return list
    end,
    set = function(slot, value)
      if type(value) == "string" and count > 2 then
        local red, green, blue, alpha = check.color(value, name)
        value = { red, green, blue, count == 4 and (alpha or 1) or nil }
      elseif type(value) ~= "table" or #value ~= count then
        check.refuse(
          name,
          string.format("a list of %d numbers%s", count, count > 2 and ", or a colour" or ""),
          value
        )
      end
      local own, parts = store.fields_of(slot), {}
      for index = 1, count do
        parts[index] = check.between(value[index], name .. "[" .. index .. "]", -LARGEST, LARGEST)
      end
      for index = 1, count do
        own[name .. PARTS[index]] = parts[index]
      end
      refresh(slot, own)
    end,
  }
end

---@type table<Facts, table<string, Property>>
local known = journal.fix(setmetatable({}, { __mode = "k" }))

function store.further_properties(own)
  local effect = own and Effect.inside(own.effect)
  local facts = effect and assets.facts(effect)
  if facts and not known[facts] then
    known[facts] = {}
    for name, count in pairs(facts.uniforms) do
      local key = PREFIX .. name
      known[facts][key] = count > 1 and vector(key, count)
        or properties.ranged(key, 0, -LARGEST, LARGEST, refresh)
      for index = 1, count > 1 and count or 0 do
        known[facts][key .. PARTS[index]] =
          properties.ranged(key .. PARTS[index], 0, -LARGEST, LARGEST, refresh)
      end
    end
  end
  return facts and known[facts] or nil
end

properties.common.effect = properties.kept("effect", nil, function(value, key)
  if value ~= nil and not assets.inside(value, "effect") then
    check.refuse(key, "an effect from load.effect", value)
  end
  return value
end, refresh)

table.insert(properties.refreshers, function(slot, own)
  if own.effect ~= nil or native.has_render_flag(slot, host.traits.effect) then
    refresh(slot, own)
  end
end)

---Gives every entity with an effect the uniforms that it has now.
function effects.refresh_all()
  for slot, own in ipairs(store.fields) do
    if own and own.effect ~= nil and store.handles[slot] then
      refresh(slot, own)
    end
  end
end

return effects
