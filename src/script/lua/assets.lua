-- What `load` returns. An asset belongs to the scenes that use it, and is freed with the last of them.

local check = require("check")
local copy = require("copy")
local errors = require("errors")
local host = require("host")
local journal = require("journal")
local opaque = require("opaque")
local plain = require("plain")
local stack = require("stack")

local assets = {}

---@class Facts
---@field [string] any What each kind of asset adds.
---@field width integer
---@field height integer
---@field sources table<string, string> The path of each file that it was made from, by name.

---@class Asset
---@field key string The file, and how it is loaded.
---@field name string
---@field decoder string
---@field options table
---@field where string The line that last asked for it.
---@field object table What scripts hold.
---@field users integer How many scenes use it.
---@field request? integer While it is on its way.
---@field id? integer While it is loaded.
---@field problem? string
---@field facts Facts Once it has been loaded.

---@type Asset[] Asked for during play. The next tick waits for them.
local requested = {}

---@type table<integer, table> The objects that scripts hold, by the world's number for them.
assets.by_id = {}

---@type table<string, Asset> The same file with the same options is loaded once.
local cache = journal.fix(setmetatable({}, { __mode = "v" }))
assets.cache = cache

---@type fun(asset: Asset): Asset Stands in for an asset in a build on the side. Set by reload/swaps.lua.
assets.sketch = nil

---@param asset Asset
function assets.start_loading(asset)
  asset.request = host.request_asset(asset.name, asset.decoder, asset.options)
end

---Makes a scene a user of an asset, and asks for the asset if it is neither here nor coming.
---@param asset Asset
---@param record Record?
local function acquire(asset, record)
  if record and not record.uses[asset] then
    record.uses[asset], record.assets[#record.assets + 1] = true, asset
    asset.users = asset.users + (journal.is_aside and 0 or 1)
  end
  if not (asset.id or asset.request or asset.problem or journal.is_aside) then
    assets.start_loading(asset)
  end
end

---Waits for an asset that is on its way.
---@param asset Asset
---@return string? problem
local function arrive(asset)
  local request = asset.request
  if journal.is_aside then
    return nil
  elseif request then
    asset.request = nil
    asset.problem, asset.facts = host.finish_asset(request)
    if not asset.problem then
      asset.id = host.place_asset(request)
      assets.by_id[asset.id] = asset.object
    end
  end
  return asset.problem and asset.where .. asset.problem
end

---An asset for use now. One that was freed is loaded again, so a kept reference never goes bad.
---@param asset Asset
---@return Asset
local function loaded(asset)
  acquire(asset, stack.current())
  if journal.is_aside then
    return assets.sketch(asset)
  end
  local problem = arrive(asset)
  return problem and error(problem, 0) or asset
end

---@type table<string, OpaqueType> By kind.
local types = {}

---@param value any
---@return Asset?
local function asset_of(value)
  for _, kind in pairs(types) do
    if kind.inside(value) then
      return kind.inside(value)
    end
  end
end

---What is known of an asset, which stays known after it is freed.
---@param asset Asset
---@return Facts
function assets.facts(asset)
  return not journal.is_aside and asset.facts or loaded(asset).facts
end

---Makes a kind of asset, whose objects show the named facts.
---@param kind string
---@param facts string[]
---@param methods table<string, function>
---@return OpaqueType
function assets.define(kind, facts, methods)
  local getters = {}
  for _, key in ipairs(facts) do
    getters[key] = function(asset)
      return copy.deep(assets.facts(asset)[key])
    end
  end
  function getters.loaded(asset)
    return asset.id ~= nil or journal.is_aside
  end
  types[kind] = opaque.type(kind, getters, methods)
  return types[kind]
end

assets.acquire, assets.loaded = acquire, loaded

---The asset that has a number in the world.
---@param id integer
---@return Asset?
function assets.numbered(id)
  local object = assets.by_id[id]
  return object and asset_of(object)
end

---An asset for use now, if `value` is one, and of the kind if that is given.
---@param value any
---@param kind? string
---@return Asset?
function assets.inside(value, kind)
  local asset = kind and types[kind].inside(value) or not kind and asset_of(value)
  return asset and loaded(asset) or nil
end

---Waits for assets. The order is fixed, so the atlas is the same in every run.
---@param list Asset[]
function assets.finish(list)
  for _, asset in ipairs(list) do
    local problem = arrive(asset)
    if problem then
      error(problem, 0)
    end
  end
end

---Takes in assets for as long as there is no need to wait.
---@param list Asset[]
---@return integer finished, string? problem
function assets.finish_ready(list)
  for index, asset in ipairs(list) do
    local is_ready = not asset.request or host.is_asset_ready(asset.request)
    local problem = is_ready and arrive(asset) or nil
    if problem or not is_ready then
      return index - 1, problem
    end
  end
  return #list
end

function assets.finish_requested()
  if #requested > 0 then
    local waiting = {}
    for _, asset in ipairs(requested) do
      -- Of the others, the script has seen the result already.
      waiting[#waiting + 1] = asset.request and asset or nil
    end
    requested = {}
    assets.finish(waiting)
  end
end

---Ends a scene's use of assets, and frees those that no scene uses and no entity shows.
---@param record Record
---@param list Asset[]
function assets.release(record, list)
  local unused, ids, kept = {}, {}, {}
  for _, asset in ipairs(list) do
    if record.uses[asset] then
      record.uses[asset], asset.users = nil, asset.users - (journal.is_aside and 0 or 1)
      unused[#unused + 1] = asset.users == 0 and not journal.is_aside and asset or nil
    end
  end
  for _, asset in ipairs(record.assets) do
    kept[#kept + 1] = record.uses[asset] and asset or nil
  end
  record.assets = kept

  for _, asset in ipairs(unused) do
    if asset.request then
      host.cancel_asset(asset.request)
    end
    asset.request, asset.problem, ids[#ids + 1] = nil, nil, asset.id
  end
  for _, id in ipairs(#ids > 0 and host.free_assets(ids) or ids) do
    assets.numbered(id).id, assets.by_id[id] = nil, nil
  end
  for _, asset in ipairs(unused) do
    if asset.id then
      acquire(asset, stack.records[#stack.records])
    end
  end
end

---@param from Record
---@param to Record?
function assets.hand_over(from, to)
  for _, asset in ipairs(from.assets) do
    acquire(asset, to)
  end
  assets.release(from, from.assets)
end

assets.FILTERS = { linear = false, nearest = true }

---`load` itself. Each kind of asset adds its own functions.
---@class Loaders
---@field [string] function
assets.load = {}

---@param call string The function of `load` that was called.
---@param path any
function assets.check_path(call, path)
  if type(path) ~= "string" then
    check.refuse(
      "the path",
      "a string",
      path,
      type(path) == "table" and " (write load." .. call .. ", with a dot)" or ""
    )
  end
end

---@param kind string
---@param decoder string
---@param path string
---@param options table Checked, and as Rust reads them.
---@return table
function assets.request(kind, decoder, path, options)
  local key, record = decoder .. " " .. plain.encode(options, "options") .. " " .. path, stack.current()
  local asset = cache[key]
    or journal.fix { key = key, name = path, decoder = decoder, options = options, users = 0 }
  asset.object, asset.where, cache[key] =
    asset.object or journal.fix(types[kind].new(asset)), errors.where(), asset
  -- The file may have been mended since it failed.
  asset.problem = journal.is_aside and asset.problem or nil
  acquire(asset, record)
  if record and record.in_background then
    return asset.object
  elseif journal.is_aside then
    assets.sketch(asset)
  elseif asset.request then
    requested[#requested + 1] = asset
  end
  return asset.object
end

function assets.load.unload(value)
  local asset, record =
    asset_of(value) or check.refuse("unload's argument", "an asset that load gave", value), stack.current()
  if record then
    assets.release(record, { asset })
  end
end

return assets
