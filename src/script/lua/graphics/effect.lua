-- `load.effect`, and the properties `effect` and `effect_NAME`, one for each of its uniforms.
--
-- A vector uniform is stored as its components, `effect_NAME_x` and so on, so that modifiers can animate each one.

local assets = require("storage/assets")
local bindings = require("bindings")
local check = require("core/check")
local classes = require("entity/classes")
local errors = require("core/errors")
local journal = require("core/journal")
local native = require("native")
local properties = require("entity/properties")
local store = require("entity/store")

local effects = {}

local PREFIX, COMPONENTS, MAX_VALUE = "effect_", { "_x", "_y", "_z", "_w" }, 1e30

effects.KEYS = { margin = true }

local function load_effect(_, options)
  options = check.options(options, "load.effect", effects.KEYS)
  return "effect", { margin = check.between(options.margin or 0, "margin", 0, 1000) }
end

local Effect = assets.define("effect", {
  loaders = { effect = load_effect },
  needs_content = false,
  methods = {
    uniforms = function(effect)
      local metadata, images = assets.metadata(effect), {}
      for _, name in ipairs(metadata.images) do
        images[name] = true
      end
      return errors.keys_of(metadata.uniforms, images)
    end,
  },
})
effects.members = Effect.members

---@param slot integer
---@param private table
local function refresh(slot, private)
  local effect, uniforms, images = assets.inside(private.effect, "effect"), {}, {}
  for name, count in pairs(effect and effect.metadata.uniforms or {}) do
    uniforms[name] = { tonumber(private[PREFIX .. name]) or 0, 0, 0, 0 }
    for index = 1, count > 1 and count or 0 do
      uniforms[name][index] = private[PREFIX .. name .. COMPONENTS[index]] or 0
    end
  end
  for _, name in ipairs(effect and effect.metadata.images or {}) do
    local image = assets.inside(private[PREFIX .. name], "image")
    images[name] = image and image.id
  end
  bindings.set_effect(slot, effect and effect.id, uniforms, images)
end

---@param name string
---@param count integer
---@return Property
local function vector(name, count)
  return {
    get = function(slot)
      local private, list = store.private_of(slot), {}
      for index = 1, count do
        list[index] = private[name .. COMPONENTS[index]] or 0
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
      local private, components = store.private_of(slot), {}
      for index = 1, count do
        components[index] = check.between(value[index], name .. "[" .. index .. "]", -MAX_VALUE, MAX_VALUE)
      end
      for index = 1, count do
        private[name .. COMPONENTS[index]] = components[index]
      end
      refresh(slot, private)
    end,
  }
end

---@param value any
---@param key string
---@return table?
local function check_image(value, key)
  if value ~= nil and not assets.inside(value, "image") then
    check.refuse(key, "an image from load.image", value)
  end
  return value
end

---@type table<Metadata, table<string, Property>> A cache of each effect's uniform properties.
local property_cache = journal.exclude_from_snapshot(setmetatable({}, { __mode = "k" }))

store.set_dynamic_properties(function(private)
  local effect = private.effect and Effect.inside(private.effect)
  local metadata = effect and assets.metadata(effect)
  if metadata and not property_cache[metadata] then
    property_cache[metadata] = {}
    for _, name in ipairs(metadata.images) do
      property_cache[metadata][PREFIX .. name] = properties.stored(PREFIX .. name, nil, check_image, refresh)
    end
    for name, count in pairs(metadata.uniforms) do
      local key = PREFIX .. name
      property_cache[metadata][key] = count > 1 and vector(key, count)
        or properties.ranged(key, 0, -MAX_VALUE, MAX_VALUE, refresh)
      for index = 1, count > 1 and count or 0 do
        local component = properties.ranged(key .. COMPONENTS[index], 0, -MAX_VALUE, MAX_VALUE, refresh)
        component.is_component = true
        property_cache[metadata][key .. COMPONENTS[index]] = component
      end
    end
  end
  return metadata and property_cache[metadata] or nil
end)

local property = properties.stored("effect", nil, function(value, key)
  if value ~= nil and not assets.inside(value, "effect") then
    check.refuse(key, "an effect from load.effect", value)
  end
  return value
end, refresh)

classes.add_common {
  properties = { effect = property },
  refresh = function(slot, private)
    if private.effect ~= nil or native.has_render_flag(slot, bindings.render_flags.effect) then
      refresh(slot, private)
    end
  end,
}

---Resends the uniforms of every entity that has an effect, as a reloaded shader may declare different ones.
function effects.refresh_all()
  for slot, private in pairs(store.private) do
    if private.effect ~= nil and store.handles[slot] then
      refresh(slot, private)
    end
  end
end

return effects
