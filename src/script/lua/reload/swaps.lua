-- Assets during a merge. A build on the side learns their facts and gets no pixels; a saved file is decoded
-- first, and takes the old one's place only if all goes well.

local assets = require("assets")
local effects = require("effects")
local host = require("host")
local journal = require("journal")
local native = require("native")
local sprite = require("sprite")
local store = require("store")

local swaps = journal.fix {}

-- Scripts can read a map's cells and a text's size, so the facts of these are not enough.
local NEEDS_CONTENT = { tilemap = true, font = true }

---@type table<Asset, { request: integer, problem: string?, facts: Facts }>
local decoded = {}
---@type table<string, true> The files that were saved.
local saved = {}
---@type table<Asset, table> For the world that is being built on the side.
local sketches = {}

---Whether one of its files was saved, or a name now means another mod's.
---@param asset Asset
---@return boolean
local function is_stale(asset)
  for name, path in pairs(asset.facts and asset.facts.sources or {}) do
    if host.asset_path(name) ~= path or saved[path] or saved[host.source_of(path)] then
      return true
    end
  end
  return not asset.facts
end

---@param asset Asset
---@return table
local function decode(asset)
  if not decoded[asset] then
    local found = { request = host.request_asset(asset.name, asset.decoder, asset.options) }
    found.problem, found.facts = host.finish_asset(found.request)
    decoded[asset] = found
  end
  return decoded[asset]
end

---@param asset Asset
---@return Asset
local function sketch(asset)
  if not sketches[asset] then
    local found = (is_stale(asset) or NEEDS_CONTENT[asset.decoder] and not asset.id) and decode(asset)
      or { facts = asset.facts }
    if found.problem then
      error(asset.where .. found.problem, 0)
    end
    local id = host.sketch_asset(found.facts.width, found.facts.height, found.request, asset.id)
    sketches[asset], assets.by_id[id] = { id = id, facts = found.facts }, asset.object
  end
  return sketches[asset]
end
assets.sketch = journal.fix(sketch)

---To be called whenever the game is taken to another moment.
function swaps.forget_sketches()
  sketches = {}
end

---@param changed string[]
function swaps.note_changes(changed)
  for _, path in ipairs(changed) do
    saved[path] = true
  end
end

---@param notes table<string, true>
function swaps.swap(notes)
  local stale = {}
  for _, asset in pairs(assets.cache) do
    stale[#stale + 1] = is_stale(asset) and asset or nil
  end
  for _, asset in ipairs(stale) do
    local found = asset.id and decode(asset)
    if found and found.problem then
      notes[asset.where .. found.problem .. "; the old one stays"] = true
    elseif found then
      host.place_asset(found.request, asset.id)
      for slot, entity in ipairs((asset.facts.pivot or found.facts.pivot) and store.handles or {}) do
        if entity and native.image(slot) == asset.id then
          sprite.follow_pivot(slot, asset.facts, found.facts)
        end
      end
      asset.facts = found.facts
    else
      asset.facts, asset.problem = nil, nil
    end
    if asset.request then
      host.cancel_asset(asset.request)
      assets.start_loading(asset)
    end
  end
  if stale[1] then
    effects.refresh_all()
  end
end

function swaps.forget_all()
  for _, found in pairs(decoded) do
    host.cancel_asset(found.request)
  end
  decoded, saved, sketches = {}, {}, {}
end

return swaps
