-- Data files: `load.text`, `json`, `toml`, `csv` and `list`, with the mods' overrides and patches.
--
-- Each call makes new values, and holds on to nothing. So a reload merges them as it does any table that a build made.

local assets = require("storage/assets")
local bindings = require("bindings")
local check = require("core/check")
local errors = require("core/errors")
local files = require("sandbox/files")
local footprints = require("mods/footprints")
local journal = require("core/journal")
local mod_plan = require("mods/plan")
local ownership = require("core/ownership")

local data = {}

data.FORMATS = { text = true, json = true, toml = true, csv = true }
data.CSV_KEYS = { separator = true, decimal = true, text = true }
data.LIST_KEYS = { folders = true }

local SEPARATORS = { [","] = ",", [";"] = ";", ["\t"] = "\t", ["|"] = "|" }
local DECIMAL_MARKS = { ["."] = ".", [","] = "," }
local PATCH_ENDING = ".patch.json"

---@param name string
---@return string? target The name that a patch applies to, perhaps without its ending. Nil for any other file.
function data.target_of(name)
  return string.sub(name, -#PATCH_ENDING) == PATCH_ENDING and string.sub(name, 1, -#PATCH_ENDING - 1) or nil
end

---The paths of the patches for a file, in the order of their mods.
---@param name string
---@return string[]
local function patches_of(name)
  local plan, paths = mod_plan.current, {}
  local names = { string.gsub(name, "%.[^./]*$", "") .. PATCH_ENDING, name .. PATCH_ENDING }
  for _, mod in ipairs((plan.providers[names[1]] or plan.providers[names[2]]) and plan.active or {}) do
    for index = 1, names[1] == names[2] and 1 or 2 do
      for _, provider in ipairs(plan.providers[names[index]] or {}) do
        paths[#paths + 1] = provider == mod and mod.prefix .. "assets/" .. names[index] or nil
      end
    end
  end
  return paths
end

---@param path string
---@return string
local function read(path)
  local bytes, problem = files.read(path)
  return bytes or errors.fail("%s", problem)
end

---@param path string
---@return string?
local function mod_with(path)
  for _, mod in ipairs(string.find(path, "^mods/") and mod_plan.current.active or {}) do
    if string.sub(path, 1, #mod.prefix) == mod.prefix then
      return mod.id
    end
  end
end

---A mistake in a mod's file is that mod's, even when the game's code reads it.
---@param path string
---@param line integer?
---@param problem string
local function fail_in(path, line, problem)
  local message, id = string.format("%s:%d: %s", path, line, problem), mod_with(path)
  if id then
    ownership.raise_for(message, id)
  end
  error(message, 0)
end

---@param path string
---@param value any
---@param line integer?
---@param problem string?
---@return any
local function parsed(path, value, line, problem)
  if problem then
    fail_in(path, line, problem)
  end
  return value
end

---@param format string
---@param path string
---@param options? table
---@return any
function data.parse_file(format, path, options)
  return parsed(path, bindings.parse_data(format, read(path), options))
end

---@param format string
---@param name string
---@param options? table
---@return any
function data.load(format, name, options)
  local file, patches = bindings.asset_path(name), format == "text" and {} or patches_of(name)
  local value = data.parse_file(format, file, options)
  for _, path in ipairs(patches) do
    value = parsed(path, bindings.patch_data(value, read(path)))
    local first = type(value) == "table" and value[1]
    if type(first) == "table" and first.op and first.path then
      fail_in(
        path,
        1,
        'this is a list of operations; write the new values instead, as in { "bat": { "speed": 2 } }'
      )
    elseif format == "csv" and (type(value) ~= "table" or type((next(value))) == "string") then
      fail_in(
        path,
        1,
        "the records of " .. name .. " are a list, which a patch can only replace with another"
      )
    end
  end
  for _, path in ipairs(type(value) == "table" and { file, unpack(patches) } or {}) do
    local id = mod_with(path)
    if id then
      footprints.add { mod = id, value = value }
    end
  end
  return value
end

---@param options any
---@return table
local function read_csv_options(options)
  options = check.options(options, "load.csv", data.CSV_KEYS)
  local text = {}
  for index, name in ipairs(check.table(options.text or {}, "text")) do
    text[index] = check.text(name, "a column's name")
  end
  return {
    separator = options.separator ~= nil and check.choice(options.separator, "separator", SEPARATORS) or nil,
    decimal = options.decimal ~= nil and check.choice(options.decimal, "decimal", DECIMAL_MARKS) or nil,
    text = text[1] and text,
  }
end

for format in pairs(data.FORMATS) do
  assets.add_data_loader(format, function(name, options)
    if format ~= "csv" and options ~= nil then
      errors.fail("load.%s takes no options", format)
    end
    return (data.load(format, name, format == "csv" and read_csv_options(options) or nil))
  end)
end

---Adds the entries of `folder` that a list of paths implies.
---@param entries table<string, boolean> Whether each name is a folder.
---@param paths string[]
---@param folder string
local function add_entries(entries, paths, folder)
  for _, path in ipairs(paths) do
    if string.sub(path, 1, #folder) == folder and not data.target_of(path) then
      local name, slash = string.match(path, "^([^/]+)(/?)", #folder + 1)
      entries[name] = slash ~= ""
    end
  end
end

---@param folder string
---@param options? table
---@return string[]
local function list(folder, options)
  local wants_folders =
    check.boolean(check.options(options, "load.list", data.LIST_KEYS).folders or false, "folders")
  local plan, entries, problem = mod_plan.current, {}, nil
  local owner, path = string.match(folder, "^([^:/]+):(.*)$")
  path = string.gsub(string.gsub((path or folder) .. "/", "//$", "/"), "^%.?/$", "")
  if not owner or owner == "game" then
    local full = bindings.assets_prefix .. path
    local own
    own, problem = journal.reloader.read_data("folder " .. full, bindings.list_folder, full)
    for name, is_folder in pairs(own or {}) do
      entries[name] = is_folder
    end
  elseif not plan.by_id[owner] then
    errors.fail(
      "cannot list %s: there is no mod %s%s",
      errors.show(folder),
      owner,
      errors.hint(owner, plan.by_id)
    )
  end
  for _, mod in ipairs(owner and { plan.by_id[owner] } or plan.active) do
    add_entries(entries, mod.assets, path)
  end
  if problem and not next(entries) then
    errors.fail("%s", problem)
  end
  local names = {}
  for _, name in ipairs(errors.keys_of(entries)) do
    names[#names + 1] = entries[name] == wants_folders and name or nil
  end
  return names
end

assets.add_data_loader("list", list, true)

return data
