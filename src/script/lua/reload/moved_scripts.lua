-- Follows a script to its new file when no build would ask for it there: the module of a scene on the stack, or one
-- that play required. Any other is found when the edited game requires it.

local bindings = require("bindings")
local code = require("reload/code")
local history = require("reload/history")
local journal = require("core/journal")
local modules = require("sandbox/modules")

local moved_scripts = journal.exclude_from_snapshot {}

local MAX_FOLDER_DEPTH = 4
local IS_OTHER_FOLDER = { assets = true, mods = true, tests = true }

---@alias MovedScripts table<string, { name: string, path: string, fails: boolean? }> By the module's old name.

---Adds the scripts in a folder that the game has not loaded.
---@param folder string
---@param depth integer
---@param sources table<string, string>
local function add_unloaded(folder, depth, sources)
  for name, is_folder in pairs(bindings.list_folder(folder) or {}) do
    local path = folder .. name
    if is_folder and depth < MAX_FOLDER_DEPTH and not IS_OTHER_FOLDER[path] then
      add_unloaded(path .. "/", depth + 1, sources)
    elseif not is_folder and string.find(name, "%.lua$") and not code.source_of(path) then
      sources[path] = bindings.read_text(path)
    end
  end
end

---@param changed string[]
---@return MovedScripts moved
---@return string[] gone The paths of such scripts that no longer exist, whether they have moved or not.
function moved_scripts.find(changed)
  local wanted, is_changed, moved, gone, unloaded = {}, {}, {}, {}, {}
  for _, path in ipairs(changed) do
    is_changed[path] = true
  end
  for _, build in ipairs(history.builds) do
    wanted[#wanted + 1] = build.record.name ~= "main" and build.record.name or nil
  end
  for _, late_modules in ipairs(history.late_modules) do
    for _, module in ipairs(late_modules.modules) do
      wanted[#wanted + 1] = is_changed[module.path] and module.name or nil
    end
  end
  for _, name in ipairs(wanted) do
    local path, id = modules.paths[name], string.match(name, "^([^:]+):")
    local search_path = modules.mods[id] or not id and modules.game
    if
      search_path
      and path
      and not moved[name]
      and code.source_of(path)
      and select(3, bindings.read_text(path))
    then
      local folder = search_path.folder
      if not unloaded[folder] then
        unloaded[folder] = {}
        add_unloaded(folder, 0, unloaded[folder])
      end
      local successor = code.successor_among(path, unloaded[folder])
      if successor then
        local stem = string.gsub(string.sub(successor, #folder + 1, -5), "/init$", "")
        moved[name] = { name = (id and id .. ":" or "") .. string.gsub(stem, "/", "."), path = successor }
        unloaded[folder][successor] = nil
      end
      gone[#gone + 1] = path
    end
  end
  return moved, gone
end

---Gives the scenes of the builds their modules' new names, in the game's present state.
---@param moved MovedScripts
function moved_scripts.rename_scenes(moved)
  for _, build in ipairs(history.builds) do
    build.record.name = moved[build.record.name] and moved[build.record.name].name or build.record.name
  end
end

---@param moved MovedScripts
function moved_scripts.commit(moved)
  for _, late_modules in ipairs(history.late_modules) do
    for index, module in ipairs(late_modules.modules) do
      late_modules.modules[index] = moved[module.name] or module
    end
  end
end

return moved_scripts
