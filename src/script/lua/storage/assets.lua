-- Asset lifetimes and the `load` table. Assets are reference-counted by the scenes that use them.
--
-- A request starts decoding on a worker. Results are collected in a fixed order, so the atlas is deterministic. A freed
-- asset keeps its record and its script object, and is loaded again on its next use.

local bindings = require("bindings")
local check = require("core/check")
local context = require("core/context")
local copy = require("core/copy")
local errors = require("core/errors")
local files = require("sandbox/files")
local journal = require("core/journal")
local opaque = require("core/opaque")
local scene_stack = require("core/scene_stack")
local serialize = require("sandbox/serialize")

local assets = {}

---@class Metadata
---@field [string] any What each kind of asset adds.
---@field width integer
---@field height integer
---@field sources table<string, string> The path of each of its source files, by name.

---@class Asset
---@field key string The cache key: decoder, options and path.
---@field kind string
---@field name string
---@field decoder string
---@field options table
---@field where string The script line that last requested it.
---@field object table What scripts hold.
---@field users integer How many scenes use it.
---@field request? integer Set while it is loading.
---@field id? integer The asset id, set while it is loaded.
---@field problem? string
---@field is_placeholder? boolean It stands in for the real one in a dry run.
---@field metadata Metadata Set by the first load.

---@type Asset[] Requested during play. The next tick blocks until they have loaded.
local requested = {}

---@type table<integer, table> The objects that scripts hold, by asset id.
assets.by_id = {}

---@type table<string, Asset> The same file with the same options is loaded once.
local cache = journal.exclude_from_snapshot(setmetatable({}, { __mode = "v" }))
assets.cache = cache

---@param asset Asset
function assets.start_loading(asset)
  asset.request = bindings.request_asset(asset.name, asset.decoder, asset.options)
end

---Requests again all that is loading, so that it comes from the mods that have just been found.
function assets.restart_loading()
  for _, asset in pairs(cache) do
    if asset.request then
      bindings.cancel_asset(asset.request)
      assets.start_loading(asset)
    end
  end
end

---Makes a scene a user of an asset, and requests the asset unless it is loaded, is loading or has failed.
---@param asset Asset
---@param record SceneRecord?
local function acquire(asset, record)
  if record and not record.uses[asset] then
    record.uses[asset], record.assets[#record.assets + 1] = true, asset
    asset.users = asset.users + (context.is_dry_run and 0 or 1)
  end
  if not (asset.id or asset.request or asset.problem or context.is_dry_run) then
    assets.start_loading(asset)
  end
end

---Blocks until a requested asset is decoded, and adds it to the world.
---@param asset Asset
---@return string? problem
local function finish_loading(asset)
  files.await_mods()
  local request = asset.request
  if context.is_dry_run then
    return nil
  elseif request then
    asset.request = nil
    asset.problem, asset.metadata = bindings.finish_asset(request)
    if not asset.problem then
      asset.id = bindings.install_asset(request)
      assets.by_id[asset.id] = asset.object
    end
  end
  return asset.problem and asset.where .. asset.problem
end

---Returns an asset ready for use, blocking if needed. A freed one is loaded again, so references stay valid.
---@param asset Asset
---@return Asset
local function loaded(asset)
  acquire(asset, scene_stack.current())
  if context.is_dry_run then
    return journal.reloader.placeholder(asset)
  end
  local problem = finish_loading(asset)
  return problem and error(problem, 0) or asset
end

---@type table<string, OpaqueType> By kind.
local types = {}
---@type table<string, AssetSpec> By kind.
local specs = {}

---@param value any
---@return Asset?
local function asset_of(value)
  for _, kind in pairs(types) do
    if kind.inside(value) then
      return kind.inside(value)
    end
  end
end

---An asset's metadata, which remains available after the asset is freed.
---@param asset Asset
---@return Metadata
function assets.metadata(asset)
  return (asset.is_placeholder or not context.is_dry_run) and asset.metadata or loaded(asset).metadata
end

---The `load` table that scripts get.
---@class Loaders
---@field [string] function
assets.load = {}
---@type string[] The names of those of its functions that take the path of a file.
assets.file_loaders = {}

---@param call string The function of `load` that was called.
---@param path any
local function check_path(call, path)
  if type(path) ~= "string" then
    check.refuse(
      "the path",
      "a string",
      path,
      type(path) == "table" and " (write load." .. call .. ", with a dot)" or ""
    )
  end
end

---Adds a function to `load` that returns plain values, and not an asset.
---@param name string
---@param load fun(path: string, options: any): any
---@param takes_folder? boolean
function assets.add_data_loader(name, load, takes_folder)
  assets.file_loaders[#assets.file_loaders + 1] = not takes_folder and name or nil
  assets.load[name] = function(path, options)
    check_path(name, path)
    files.await_mods()
    return (load(path, options))
  end
end

---Adds a function to `load` that makes an asset of something other than a file.
---@param name string
---@param load function
function assets.add_loader(name, load)
  assets.load[name] = load
end

---The definition of a kind of asset.
---@class AssetSpec
---A loader checks its options, and returns the name of a `Decoder` in script/bindings/decoders.rs and its options.
---@field loaders table<string, fun(path: string, options: any): string, table> The functions that it adds to `load`.
---@field without_file? table<string, true> The loaders whose first argument is only a name.
---@field needs_content boolean True if a method reads more than the metadata. Even a dry run must then decode it.
---@field metadata? string[] The keys of the decoder's metadata that scripts can read.
---@field methods? table<string, fun(asset: Asset, ...): ...>

---@type fun(kind: string, decoder: string, path: string, options: table): table
local request_asset

---Defines a kind of asset.
---@param kind string
---@param spec AssetSpec
---@return OpaqueType
function assets.define(kind, spec)
  assert(spec.needs_content ~= nil, "say whether a reload needs the content of the asset " .. kind)
  local getters = {}
  for _, key in ipairs(spec.metadata or {}) do
    getters[key] = function(asset)
      return copy.deep(assets.metadata(asset)[key])
    end
  end
  function getters.loaded(asset)
    return asset.id ~= nil or context.is_dry_run
  end
  for name, read_options in pairs(spec.loaders) do
    assets.file_loaders[#assets.file_loaders + 1] = not (spec.without_file or {})[name] and name or nil
    assets.load[name] = function(path, options)
      check_path(name, path)
      local decoder, checked = read_options(path, options)
      return (request_asset(kind, decoder, path, checked))
    end
  end
  types[kind], specs[kind] = opaque.type(kind, getters, spec.methods or {}), spec
  return types[kind]
end

---@param asset Asset
---@return boolean
function assets.needs_content(asset)
  return specs[asset.kind].needs_content
end

assets.acquire, assets.loaded = acquire, loaded

---Looks up an asset by its id.
---@param id integer
---@return Asset?
function assets.from_id(id)
  local object = assets.by_id[id]
  return object and asset_of(object)
end

---Unwraps a script's asset object and ensures that it is loaded. Nil if `value` is not an asset, or not of `kind`.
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
    local problem = finish_loading(asset)
    if problem then
      error(problem, 0)
    end
  end
end

---Finishes assets in order without blocking. Stops at the first that is not ready or has failed.
---@param list Asset[]
---@return integer finished, string? problem
function assets.finish_ready(list)
  for index, asset in ipairs(list) do
    local is_ready = not asset.request or bindings.is_asset_ready(asset.request)
    local problem = is_ready and finish_loading(asset) or nil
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
      -- Skip those that have finished: the script has already seen their result or error.
      waiting[#waiting + 1] = asset.request and asset or nil
    end
    requested = {}
    assets.finish(waiting)
  end
end

---Releases a scene's references to assets, and frees those that no scene or entity uses.
---@param record SceneRecord
---@param list Asset[]
function assets.release(record, list)
  local unused, ids, kept = {}, {}, {}
  for _, asset in ipairs(list) do
    if record.uses[asset] then
      record.uses[asset], asset.users = nil, asset.users - (context.is_dry_run and 0 or 1)
      unused[#unused + 1] = asset.users == 0 and not context.is_dry_run and asset or nil
    end
  end
  for _, asset in ipairs(record.assets) do
    kept[#kept + 1] = record.uses[asset] and asset or nil
  end
  record.assets = kept

  for _, asset in ipairs(unused) do
    if asset.request then
      bindings.cancel_asset(asset.request)
    end
    asset.request, asset.problem, ids[#ids + 1] = nil, nil, asset.id
  end
  for _, id in ipairs(#ids > 0 and bindings.free_assets(ids) or ids) do
    assets.from_id(id).id, assets.by_id[id] = nil, nil
  end
  for _, asset in ipairs(unused) do
    if asset.id then
      acquire(asset, scene_stack.records[#scene_stack.records])
    end
  end
end

---@param from SceneRecord
---@param to SceneRecord?
function assets.transfer(from, to)
  for _, asset in ipairs(from.assets) do
    acquire(asset, to)
  end
  assets.release(from, from.assets)
end

assets.FILTERS = { linear = false, nearest = true }

---@param decoder string
---@param path string
---@param options table
---@return string
function assets.key_of(decoder, path, options)
  return decoder .. " " .. serialize.encode(options, "options") .. " " .. path
end

---@param kind string
---@param decoder string
---@param path string
---@param options table Checked, and as Rust reads them.
---@return table
function request_asset(kind, decoder, path, options)
  local key, record = assets.key_of(decoder, path, options), scene_stack.current()
  local asset = cache[key]
    or journal.exclude_from_snapshot {
      key = key,
      kind = kind,
      name = path,
      decoder = decoder,
      options = options,
      users = 0,
    }
  asset.object, asset.where, cache[key] =
    asset.object or journal.exclude_from_snapshot(types[kind].new(asset)), errors.where(), asset
  -- The file may have been fixed since it failed.
  asset.problem = context.is_dry_run and asset.problem or nil
  acquire(asset, record)
  if record and record.in_background then
    return asset.object
  elseif context.is_dry_run then
    journal.reloader.placeholder(asset)
  elseif asset.request then
    requested[#requested + 1] = asset
  end
  return asset.object
end

assets.request, assets.asset_of = request_asset, asset_of

function assets.load.unload(value)
  local asset, record =
    asset_of(value) or check.refuse("unload's argument", "an asset that load gave", value),
    scene_stack.current()
  if record then
    assets.release(record, { asset })
  end
end

return assets
