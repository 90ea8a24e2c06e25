-- The Lua part of `--hash`: every live entity's name, image, data and other fields, the voices and the painted images.

local assets = require("storage/assets")
local bindings = require("bindings")
local clock = require("core/clock")
local errors = require("core/errors")
local interned = require("core/interned")
local native = require("native")
local ordered = require("sandbox/ordered")
local store = require("entity/store")
local voices = require("audio/voices")

---@return string checksum_text, integer[] slots_by_age
return function()
  ---@type any[], table<table, integer>, table[]
  local pieces, numbers, queue = { clock.scale }, {}, {}
  local slots = store.slots_by_age()
  for rank, slot in ipairs(slots) do
    numbers[store.handles[slot]] = rank
  end

  -- A table is written as its number in discovery order and queued, which handles cycles and needs no recursion.
  local function write(value)
    value = type(value) == "table" and interned.fingerprint_of(value) or value
    local piece = type(value) --[[@as string]]
    if piece == "number" then
      piece = string.format("%a", value)
    elseif piece == "string" then
      piece = #value .. ":" .. value
    elseif piece == "boolean" then
      piece = tostring(value)
    elseif store.is_entity(value) then
      piece = "entity " .. (numbers[value] or "destroyed")
    elseif piece == "table" then
      if not numbers[value] then
        queue[#queue + 1] = value
        numbers[value] = #queue
      end
      piece = "table " .. numbers[value]
    end
    pieces[#pieces + 1] = piece
  end

  for rank, slot in ipairs(slots) do
    local copy = store.copy_numbers(slot, false)
    for key, value in pairs(store.fields[slot] or {}) do
      -- Reading `data` creates an empty table, which must not change the hash.
      if key ~= "data" or next(value) ~= nil then
        copy = copy or {}
        copy[key] = value
      end
    end
    for key, value in pairs(store.private[slot] or {}) do
      copy = copy or {}
      -- A field of the class may have the same name.
      copy[copy[key] == nil and key or "\0" .. key] = value
    end
    pieces[#pieces + 1] = native.asset(slot) ~= 0 and assets.from_id(native.asset(slot)).key or ""
    if copy then
      pieces[#pieces + 1] = rank
      for key, value in ordered.pairs(copy) do
        write(key)
        write(value)
      end
    end
  end
  pieces[#pieces + 1] = voices.checksum_text()
  for _, key in ipairs(errors.keys_of(assets.cache)) do
    local asset = assets.cache[key]
    if asset and asset.id and asset.decoder == "blank" then
      pieces[#pieces + 1] = key .. bindings.painting_checksum(asset.id)
    end
  end
  for _, subject in ipairs(queue) do
    pieces[#pieces + 1] = "{"
    -- What a weak table still holds is up to the collector.
    local is_weak = rawget(debug.getmetatable(subject) or {}, "__mode") ~= nil
    for key, value in ordered.next, is_weak and {} or subject do
      write(key)
      write(value)
    end
  end
  return table.concat(pieces, ","), slots
end
