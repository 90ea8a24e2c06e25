-- Resolves the paths that scripts give to `io.open`, `loadfile` and `package.path`. They reach only the game's files.

local bindings = require("bindings")
local journal = require("core/journal")

local files = {}

---@type { find: fun()? } A snapshot must not reach the state of the mods' loader through this.
local mods = journal.exclude_from_snapshot {}

---@param find fun() Finds the mods, unless that has been done.
function files.set_mod_finder(find)
  mods.find = find
end

---Mods are found after `engine_options`, which may name their folder. If main.lua needs an asset before that, it must
---still get theirs.
function files.await_mods()
  if mods.find then
    mods.find()
  end
end

---Reads a file by its path from the game's root. While the game is watched, this is the version of the last reload.
---@param path string
---@return string? bytes, string? problem
function files.read(path)
  return journal.reloader.read_data("file " .. path, bindings.read_bytes, path)
end

---@param path string
---@return string? path Nil if it leads out of the game's folder.
local function normalise(path)
  local parts = {}
  for part in string.gmatch(path, "[^/\\]+") do
    if part == ".." and not table.remove(parts) then
      return nil
    end
    parts[#parts + 1] = part ~= "." and part ~= ".." and part or nil
  end
  return not string.find(path, "^[/\\~]") and not string.find(path, ":", 1, true) and table.concat(parts, "/")
    or nil
end

---The paths that a script may mean, in order: from its mod's folder if it has one, then from the game's. In each it
---starts at the root, and then beside main.lua.
---@param path string
---@param prefix string The folder of the script's mod, or "".
---@return string[]
function files.candidates(path, prefix)
  local found, is_listed = {}, {}
  for _, start in ipairs { prefix, prefix ~= "" and prefix .. "scripts/" or "", "", bindings.scripts_prefix } do
    local full = not string.find(path, "^[/\\~]") and normalise(start .. path)
    if full and not is_listed[full] and bindings.belongs_to_game(full) then
      found[#found + 1], is_listed[full] = full, true
    end
  end
  return found
end

---Finds and reads a file. One of the game's assets comes from the mod that overrides it, if any does.
---@param path string
---@param prefix string
---@return string? bytes, string path_or_problem
function files.find(path, prefix)
  local assets, first_problem = bindings.assets_prefix, nil
  files.await_mods()
  for _, full in ipairs(files.candidates(path, prefix)) do
    local is_asset = string.sub(full, 1, #assets) == assets and not string.find(full, "^mods/")
    full = is_asset and bindings.asset_path(string.sub(full, #assets + 1)) or full
    local bytes, problem = files.read(full)
    if bytes then
      return bytes, full
    end
    first_problem = first_problem or problem
  end
  local limit = "scripts can read only the game's own files"
  if first_problem and not bindings.belongs_to_game(normalise(path) or "") then
    first_problem = first_problem .. "; " .. limit .. ", which are under scripts/ and assets/"
  end
  return nil, path .. ": " .. (first_problem or limit)
end

---The paths of all the files in a folder of the game or of a mod, sorted.
---@param folder string It ends in a slash, or is empty.
---@return string[]
function files.all_under(folder)
  local paths, pending = {}, { folder }
  if string.find(folder, "^mods/") then
    for index, path in
      ipairs(bindings.files_under(string.match(folder, "^mods/[^/]+/$") or string.sub(folder, 1, -2)))
    do
      paths[index] = folder .. path
    end
    pending = {}
  end
  for _, parent in ipairs(pending) do
    for name, is_folder in pairs(bindings.list_folder(parent) or {}) do
      local list = is_folder and pending or paths
      list[#list + 1] = parent .. name ~= "mods" and parent .. name .. (is_folder and "/" or "") or nil
    end
  end
  table.sort(paths)
  return paths
end

---@param folder string As for `files.all_under`.
---@return string[]
function files.scripts_under(folder)
  local scripts = {}
  for _, path in ipairs(files.all_under(folder)) do
    scripts[#scripts + 1] = string.find(path, "%.lua$") and path or nil
  end
  return scripts
end

---@param path string One of the game's scripts.
---@return string
function files.module_name_of(path)
  local stem = string.gsub(string.sub(path, #bindings.scripts_prefix + 1, -5), "/init$", "")
  return (string.gsub(stem, "/", "."))
end

return files
