-- Turns the values of entities' fields into plain data and back. What plain data cannot hold becomes a *marker*: a table
-- whose key "$" says what it stands for. docs/saves.md lists them.

local assets = require("storage/assets")
local errors = require("core/errors")
local opaque = require("core/opaque")
local saved_names = require("storage/saved_names")
local store = require("entity/store")

local saved_values = {}

-- A save may be 100 tables deep, and a marker adds to that.
local MAX_DEPTH = 28

---@class ValueEncoder
---@field indices table<table, integer> Of the entities that are being saved.
---@field names table<any, string>
---@field shared table[] The tables that are referred to more than once.
---@field seen table<table, table>
---@field path any[]

---@param encoder ValueEncoder
---@param problem string
local function refuse(encoder, problem)
  local shown = tostring(encoder.path[1])
  for index = 2, #encoder.path do
    local key = encoder.path[index]
    shown = shown .. (type(key) == "string" and "." .. key or "[" .. errors.show(key) .. "]")
  end
  errors.fail("cannot save %s: %s", shown, problem)
end

---@param encoder ValueEncoder
---@param entity table
---@return table|false
local function encode_entity(encoder, entity)
  if encoder.indices[entity] then
    return { ["$"] = "entity", index = encoder.indices[entity] }
  end
  return entity.alive and { ["$"] = "kept", name = entity.name }
end

---Moves a table that has been met again to the list of shared ones, and leaves a marker in its first place.
---@param encoder ValueEncoder
---@param first table
---@return table
local function share(encoder, first)
  if first["$"] ~= "shared" then
    local moved = {}
    for key, value in pairs(first) do
      moved[key] = value
    end
    for key in pairs(moved) do
      first[key] = nil
    end
    table.insert(encoder.shared, moved)
    first["$"], first.index = "shared", #encoder.shared
  end
  return { ["$"] = "shared", index = first.index }
end

---@param encoder ValueEncoder
---@param value table
---@return table
local function encode_table(encoder, value)
  local meta, path, marker, items = debug.getmetatable(value), encoder.path, {}, {}
  if meta and not encoder.names[meta] and not rawget(meta, "__mode") then
    refuse(encoder, "its metatable has no name; give it one with ms.save.register")
  elseif #path > MAX_DEPTH then
    refuse(encoder, string.format("tables may be nested %d deep at most", MAX_DEPTH))
  end
  local is_plain = not encoder.names[meta]
  encoder.seen[value] = marker
  for key, item in next, value do
    path[#path + 1] = key
    items[#items + 1] = { saved_values.encode(encoder, key), saved_values.encode(encoder, item) }
    path[#path], is_plain =
      nil, is_plain and key ~= "$" and type(items[#items][1]) == type(key) and type(key) ~= "table"
  end
  -- A cycle has shared it already.
  local into = marker["$"] == "shared" and encoder.shared[marker.index] or marker
  if is_plain then
    for _, pair in ipairs(items) do
      into[pair[1]] = pair[2]
    end
  else
    into["$"], into.metatable, into.pairs = "table", encoder.names[meta], items
  end
  return marker
end

---@param encoder ValueEncoder
---@param value any
---@return any
function saved_values.encode(encoder, value)
  local kind = type(value)
  if kind == "number" or kind == "string" or kind == "boolean" then
    return value
  elseif value == nil then
    return { ["$"] = "nil" }
  elseif store.is_entity(value) then
    return encode_entity(encoder, value)
  elseif encoder.names[value] then
    return { ["$"] = "named", name = encoder.names[value] }
  end
  local asset = kind == "table" and assets.asset_of(value)
  if asset then
    local options =
      saved_values.encode({ indices = {}, names = {}, shared = {}, seen = {}, path = {} }, asset.options)
    return {
      ["$"] = "asset",
      kind = asset.kind,
      decoder = asset.decoder,
      path = asset.name,
      options = options,
    }
  elseif kind ~= "table" or opaque.is_concealed(value) or store.class_info[value] then
    return { ["$"] = "kept" }
  end
  return encoder.seen[value] and share(encoder, encoder.seen[value]) or encode_table(encoder, value)
end

---@class ValueDecoder
---@field shared table[]
---@field entities table<integer, table> Those that have been made so far.
---@field root table
---@field made table<table, table> By its saved form: each table, so that a second pass fills the same one.
---@field filled table<table, true> In this pass.

---The asset as the scripts load it now, if they load the same file with other options, and otherwise as it was.
---@param marker table
---@return table
local function asset_for(marker)
  local alike
  for _, key in ipairs(errors.keys_of(assets.cache)) do
    local asset = assets.cache[key]
    local is_same_file = asset and asset.id and asset.name == marker.path and asset.decoder == marker.decoder
    if
      is_same_file
      and asset.options.name == marker.options.name
      and asset.options.level == marker.options.level
      and asset.options.tile == marker.options.tile
    then
      if key == assets.key_of(marker.decoder, marker.path, marker.options) then
        return asset.object
      end
      alike = alike or asset.object
    end
  end
  local object = alike or assets.request(marker.kind, marker.decoder, marker.path, marker.options)
  -- Loading it now makes a missing file this value's problem.
  assets.inside(object)
  return object
end

---@param name any
---@return any
local function named(name)
  return saved_names.values[name] or errors.fail("nothing is registered as %s", errors.show(name))
end

---@param decoder ValueDecoder
---@param saved table
---@param present any
---@param depth integer
---@return table
local function decode_table(decoder, saved, present, depth)
  local made, items = decoder.made[saved] or {}, {}
  if decoder.filled[saved] then
    return made
  elseif depth > 4 * MAX_DEPTH then
    errors.fail("its tables are nested too deeply")
  end
  decoder.made[saved], decoder.filled[saved] = made, true
  present = type(present) == "table" and not opaque.is_concealed(present) and present or {}
  for key, item in pairs(saved["$"] and saved.pairs or saved) do
    if saved["$"] then
      key, item =
        saved_values.decode(decoder, item[1], nil, depth + 1) or item[1] == false and false or nil, item[2]
    end
    if key ~= nil then
      items[key] = saved_values.decode(decoder, item, rawget(present, key), depth + 1)
    end
  end
  for key in next, made do
    rawset(made, key, nil)
  end
  for key, item in pairs(items) do
    rawset(made, key, item)
  end
  return setmetatable(made, saved["$"] and saved.metatable and named(saved.metatable) or nil)
end

---@param decoder ValueDecoder
---@param saved any
---@param present any What is in its place now, which stays if the value could not be saved.
---@param depth? integer
---@return any
function saved_values.decode(decoder, saved, present, depth)
  if type(saved) ~= "table" then
    return saved
  end
  local marker = saved["$"]
  if marker == nil or marker == "table" or marker == "shared" then
    return decode_table(
      decoder,
      marker == "shared" and decoder.shared[saved.index] or saved,
      present,
      depth or 0
    )
  elseif marker == "entity" then
    return decoder.entities[saved.index] or false
  elseif marker == "named" then
    return named(saved.name)
  elseif marker == "asset" then
    return asset_for(saved)
  elseif
    marker == "kept"
    and saved.name
    and not (store.is_entity(present) and present.alive and present.name == saved.name)
  then
    return decoder.root:find(saved.name) or present
  elseif marker == "kept" then
    return present
  end
end

return saved_values
