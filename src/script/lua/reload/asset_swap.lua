-- Assets during a merge. A dry run gets placeholders, which have an asset's metadata but no pixels. A changed file is
-- decoded first, and replaces the old asset only if decoding and the dry runs succeed.

local assets = require("storage/assets")
local bindings = require("bindings")
local effects = require("graphics/effect")
local journal = require("core/journal")
local map_layout = require("graphics/map_layout")
local native = require("native")
local sprite = require("graphics/sprite")
local store = require("entity/store")

local asset_swap = journal.exclude_from_snapshot {}

---@type table<Asset, { request: integer, problem: string?, metadata: Metadata }>
local decoded = {}
---@type table<string, true> The files that changed on disk.
local saved = {}
---@type table<Asset, table> Valid only in the world of the current dry run.
local placeholders = {}

---Whether one of its files has changed, or one of its names resolves to another file because of a mod.
---@param asset Asset
---@return boolean
local function is_stale(asset)
  for name, path in pairs(asset.metadata and asset.metadata.sources or {}) do
    if bindings.asset_path(name) ~= path or saved[path] or saved[bindings.source_of(path)] then
      return true
    end
  end
  return not asset.metadata
end

---@param asset Asset
---@return table
local function decode(asset)
  if not decoded[asset] then
    local found = { request = bindings.request_asset(asset.name, asset.decoder, asset.options) }
    found.problem, found.metadata = bindings.finish_asset(found.request)
    decoded[asset] = found
  end
  return decoded[asset]
end

---@param asset Asset
---@return Asset
function asset_swap.placeholder(asset)
  if not placeholders[asset] then
    local found = (is_stale(asset) or assets.needs_content(asset) and not asset.id) and decode(asset)
      or { metadata = asset.metadata }
    if found.problem then
      error(asset.where .. found.problem, 0)
    end
    local metadata = found.metadata
    local id = bindings.placeholder_asset(
      metadata.width,
      metadata.height,
      metadata.frames or 1,
      found.request,
      asset.id
    )
    placeholders[asset], assets.by_id[id] =
      { id = id, kind = asset.kind, metadata = metadata, is_placeholder = true }, asset.object
  end
  return placeholders[asset]
end

---Must be called whenever a snapshot is restored.
function asset_swap.forget_placeholders()
  placeholders = {}
end

---@param changed string[]
function asset_swap.note_changes(changed)
  for _, path in ipairs(changed) do
    saved[path] = true
  end
end

---@param notes table<string, true>
function asset_swap.swap(notes)
  local stale = {}
  for _, asset in pairs(assets.cache) do
    stale[#stale + 1] = is_stale(asset) and asset or nil
  end
  for _, asset in ipairs(stale) do
    local found = asset.id and decode(asset)
    if found and found.problem then
      notes[asset.where .. found.problem .. "; the old one stays"] = true
    elseif found then
      bindings.install_asset(found.request, asset.id)
      for slot, entity in ipairs((asset.metadata.pivot or found.metadata.pivot) and store.handles or {}) do
        if entity and native.asset(slot) == asset.id then
          sprite.follow_pivot(slot, asset.metadata, found.metadata)
        end
      end
      asset.metadata = found.metadata
    else
      asset.metadata, asset.problem = nil, nil
    end
    if asset.request then
      bindings.cancel_asset(asset.request)
      assets.start_loading(asset)
    end
  end
  if stale[1] then
    effects.refresh_all()
    map_layout.refresh_all()
  end
end

function asset_swap.forget_all()
  for _, found in pairs(decoded) do
    bindings.cancel_asset(found.request)
  end
  decoded, saved, placeholders = {}, {}, {}
end

return asset_swap
