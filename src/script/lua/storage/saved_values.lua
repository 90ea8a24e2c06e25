-- Turns the values of entities' fields into plain data and back. What plain data cannot hold becomes a *marker*: a table
-- whose key "$" says what it stands for. docs/saves.md lists them.

local assets = require("storage/assets")
local errors = require("core/errors")
local opaque = require("core/opaque")
local phrase = require("core/phrase")
local saved_names = require("storage/saved_names")
local store = require("entity/store")

local saved_values = {}

-- A save may be 100 tables deep, and a marker adds to that. A table that lies deeper goes to the list of shared ones.
local MAX_DEPTH = 16

---@class ValueEncoder
---@field entities table[] Those that are being saved.
---@field indices table<table, integer> Their places in that list.
---@field include fun(entity: table) Adds an entity that a value refers to, if it is to be saved too.
---@field names table<any, string>
---@field shared table[] The tables that are referred to more than once, or that lie deep.
---@field seen table<table, table> The marker of each table.
---@field pending table[] Deep tables that are yet to be encoded.
---@field path any[]

---@param names table<any, string>
---@return ValueEncoder
function saved_values.encoder(names)
  local function include() end
  return {
    entities = {},
    indices = {},
    include = include,
    names = names,
    shared = {},
    seen = {},
    pending = {},
    path = {},
  }
end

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
  if not encoder.indices[entity] and entity.alive then
    encoder.include(entity)
  end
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
  local meta, path, marker, items = debug.getmetatable(value), encoder.path, encoder.seen[value] or {}, {}
  encoder.seen[value] = marker
  if meta and not encoder.names[meta] and not rawget(meta, "__mode") then
    refuse(encoder, "its metatable has no name; give it one with ms.save.register")
  elseif #path > MAX_DEPTH then
    table.insert(encoder.pending, value)
    return share(encoder, marker)
  end
  local is_plain = not encoder.names[meta]
  for key, item in next, value do
    path[#path + 1] = key
    items[#items + 1] = { saved_values.encode(encoder, key), saved_values.encode(encoder, item) }
    path[#path], is_plain =
      nil, is_plain and key ~= "$" and type(items[#items][1]) == type(key) and type(key) ~= "table"
  end
  -- A cycle or its depth may have shared it already.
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
  local asset, said = kind == "table" and assets.asset_of(value), phrase.inside(value)
  if said then
    local values = saved_values.encode(saved_values.encoder({}), said.values)
    return { ["$"] = "phrase", id = said.id, source = said.source, values = values }
  elseif asset then
    local options = saved_values.encode(saved_values.encoder({}), asset.options)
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

---@param encoder ValueEncoder
---@param entity table
---@param key any
---@param value any
---@return any
function saved_values.encode_field(encoder, entity, key, value)
  local path = encoder.path
  path[1], path[2] = entity, key
  local encoded = saved_values.encode(encoder, value)
  while encoder.pending[1] do
    path[3] = ".."
    encode_table(encoder, table.remove(encoder.pending))
    path[3] = nil
  end
  return encoded
end

---@class ValueDecoder
---@field shared table[]
---@field linked table<integer, table> The entities that references lead to, by their indices.
---@field root table
---@field outsiders table<string, table|false> The entities that have been looked for by name.
---@field pending { [1]: table, [2]: any }[] Shared tables that are yet to be filled, with what was in their places.
---@field made table<table, table> By its saved form: each table, so that a second pass fills the same one.
---@field filled table<table, true> In this pass.
---@field viewed? table<table, true> The tables that widgets show, and that have not been taken yet.

---@type fun(): table<table, true>
local list_viewed

---@param lister fun(): table<table, true> Gives the tables that widgets show. A restore fills those, and does not replace them.
function saved_values.set_viewed_lister(lister)
  list_viewed = lister
end

---The table that stands for a saved one.
---@param decoder ValueDecoder
---@param saved table
---@param present any
---@return table
local function table_for(decoder, saved, present)
  decoder.viewed = decoder.viewed or list_viewed()
  if not decoder.made[saved] and present and decoder.viewed[present] then
    decoder.made[saved], decoder.viewed[present] = present, nil
  end
  decoder.made[saved] = decoder.made[saved] or {}
  return decoder.made[saved]
end

---A loaded asset from the same part of the same file.
---@param marker table
---@return table?
local function loaded_alike(marker)
  for _, key in ipairs(errors.keys_of(assets.cache)) do
    local asset = assets.cache[key]
    local is_same_file = asset and asset.id and asset.name == marker.path and asset.decoder == marker.decoder
    if
      is_same_file
      and asset.options.name == marker.options.name
      and asset.options.level == marker.options.level
      and asset.options.tile == marker.options.tile
      and asset.options.data == marker.options.data
    then
      return asset.object
    end
  end
end

---The asset as the scripts load it now, if they load the same file with other options, and otherwise as it was.
---@param marker table
---@return table
local function asset_for(marker)
  local exact = assets.cache[assets.key_of(marker.decoder, marker.path, marker.options)]
  if exact and exact.id then
    return exact.object
  end
  local object = loaded_alike(marker)
    or assets.request(marker.kind, marker.decoder, marker.path, marker.options)
  -- Loading it now makes a missing file this value's problem.
  assets.inside(object)
  return object
end

---@param name any
---@return any
local function named(name)
  return saved_names.values[name] or errors.fail("nothing is registered as %s", errors.show(name))
end

---@type fun(decoder: ValueDecoder, saved: any, present: any, depth: integer): any
local decode

---@param decoder ValueDecoder
---@param saved table
---@param present any
---@param depth integer
---@return table
local function decode_table(decoder, saved, present, depth)
  local made, items = table_for(decoder, saved, present), {}
  if decoder.filled[saved] then
    return made
  elseif depth > 4 * MAX_DEPTH then
    errors.fail("its tables are nested too deeply")
  end
  decoder.filled[saved] = true
  present = type(present) == "table" and not opaque.is_concealed(present) and present or {}
  for key, item in pairs(saved["$"] and saved.pairs or saved) do
    if saved["$"] then
      key, item = decode(decoder, item[1], nil, depth + 1) or item[1] == false and false or nil, item[2]
    end
    if key ~= nil then
      items[key] = decode(decoder, item, rawget(present, key), depth + 1)
      -- A list gets no hole where a value could not be saved.
      if items[key] == nil and type(key) == "number" then
        items[key] = false
      end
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
---@param name string
---@param present any
---@return any
local function outsider(decoder, name, present)
  if store.is_entity(present) and present.alive and present.name == name then
    return present
  elseif decoder.outsiders[name] == nil then
    decoder.outsiders[name] = decoder.root and decoder.root:find(name) or false
  end
  return decoder.outsiders[name] or present
end

function decode(decoder, saved, present, depth)
  if type(saved) ~= "table" then
    return saved
  end
  local marker = saved["$"]
  if marker == nil or marker == "table" then
    return decode_table(decoder, saved, present, depth)
  elseif marker == "shared" then
    local contents = decoder.shared[saved.index]
    decoder.pending[#decoder.pending + 1] = not decoder.filled[contents] and { contents, present } or nil
    return table_for(decoder, contents, present)
  elseif marker == "entity" then
    return decoder.linked[saved.index] or false
  elseif marker == "named" then
    return named(saved.name)
  elseif marker == "phrase" then
    return phrase.new(saved.id, saved.source, decode(decoder, saved.values, nil, depth + 1))
  elseif marker == "asset" then
    return asset_for(saved)
  elseif marker == "kept" and saved.name then
    return outsider(decoder, saved.name, present)
  elseif marker == "kept" then
    return present
  end
end

---@param decoder ValueDecoder
---@param saved any
---@param present any What is in its place now, which stays if the value could not be saved.
---@return any
function saved_values.decode(decoder, saved, present)
  local value = decode(decoder, saved, present, 0)
  while decoder.pending[1] do
    local next_table = table.remove(decoder.pending)
    decode_table(decoder, next_table[1], next_table[2], 0)
  end
  return value
end

return saved_values
