-- Finds the parts of a mod that look as if they should do something, and do not.

local bindings = require("bindings")
local data = require("mods/data")
local errors = require("core/errors")
local files = require("sandbox/files")
local modules = require("sandbox/modules")
local ownership = require("core/ownership")
local variables = require("mods/variables")

local lint = {}

local FOLDERS = { assets = true, scripts = true, tests = true }

---Whether a string in any of the sources may name a file, for `require`, `dofile` or a scene change.
---@param path string
---@param sources string[]
---@return boolean
local function is_mentioned(path, sources)
  local stem = string.gsub(string.gsub(path, "/init%.lua$", ""), "%.[^./]*$", "")
  local folder, name = string.match(stem, "([^/]*)/?([^/]*)$")
  name, folder = name ~= "" and name or folder, name ~= "" and folder or nil
  local start = "[\"'./:]" .. string.gsub(name, "%p", "%%%0")
  for _, source in ipairs(sources) do
    -- The game's module of the same name is not this one.
    source = string.gsub(source, "[\"']game:[^\"'\n]*[\"']", "")
    if
      string.find(source, start .. "[\"']")
      or string.find(source, start .. "%.%w*[\"']")
      -- The name may be put together, as in `require("levels." .. name)`.
      or folder and string.find(source, string.gsub(folder, "%p", "%%%0") .. "[./][\"']")
    then
      return true
    end
  end
  return false
end

---@param name string
---@return boolean
local function is_asset_of_game(name)
  return bindings.read_bytes(bindings.assets_prefix .. name) ~= nil
end

---@param name string From the mod's assets/.
---@return string?
local function problem_of_asset(name)
  local target = data.target_of(name)
  for _, ending in ipairs(target and { "", ".json", ".toml", ".csv" } or {}) do
    if bindings.read_bytes(bindings.asset_path(target .. ending)) then
      return nil
    end
  end
  local _, problem, differs_in_case =
    bindings.read_bytes(bindings.assets_prefix .. (target and target .. ".json" or name))
  if target then
    return "it patches nothing, as " .. problem
  elseif differs_in_case then
    return "it overrides nothing, as " .. problem
  elseif string.find(name, "%.patch%.toml$") or string.find(name, "%.patch$") then
    return "a patch is JSON, and is named NAME.patch.json"
  end
  -- A folder too many, or an ending that the system has added and hides.
  for _, meant in ipairs {
    string.match(name, "^assets/(.*)") or name,
    string.match(name, "^(.*(%.%w+))%2$") or name,
  } do
    if problem and is_asset_of_game(meant) then
      return "it overrides nothing; move it to assets/" .. meant
    end
  end
end

---@param path string From the mod's folder.
---@param mod Mod
---@return string?
local function problem_of_unused_script(path, mod)
  local inside = string.match(path, "^scripts/(.*)") or path
  local module = string.gsub(string.sub(inside, 1, -5), "/", ".")
  if module ~= "main" and bindings.read_text(bindings.scripts_prefix .. inside) then
    local advice =
      'change that one from scripts/main.lua, through require "game:%s" or ms.mod.locals("game:%s")'
    return "it is never run, and does not replace the game's script of that name; "
      .. string.format(advice, module, module)
  elseif inside == path or not mod.has_main then
    return "it is never run; a mod starts at scripts/main.lua, which may require its other scripts"
  end
end

---@param path string From the mod's folder.
---@param mod Mod
---@param sources string[] Its scripts, and the names by which other mods refer to its files.
---@return string?
local function problem_of(path, mod, sources)
  local top, rest = string.match(path, "^([^/]+)/(.*)$")
  local meant = top
    and not FOLDERS[top]
    and (
      FOLDERS[string.lower(top)] and string.lower(top)
      or bindings.likely_typo_of(top, errors.keys_of(FOLDERS))
    )
  if string.lower(path) == "runtime.toml" then
    return "a mod's runtime.toml is not read; put [window] in mod.toml, and bind keys with ms.input.bind"
  elseif meant and not is_mentioned(path, sources) then
    return string.format("it is not used; rename %s to %s", top, meant)
  elseif path == "scripts/main.lua" then
    local source = bindings.read_text(mod.prefix .. path) or ""
    local advice = 'wrap the one in require "game:main"'
    return bindings.mentions(source, {}).is_scene
        and not is_mentioned(path, { source })
        and "it does not replace the game's main.lua, so its scene function is never called; " .. advice
      or nil
  elseif top == "scripts" and not mod.has_main and string.find(string.lower(rest), "^main%.lua") then
    return "it is never run; rename it to main.lua"
  elseif top == "assets" and not string.find(path, "%.lua$") then
    return problem_of_asset(rest)
  elseif top ~= "tests" and string.find(path, "%.ftl$") then
    return "it is not used; move it to assets/languages/"
  elseif top == "tests" or is_mentioned(path, sources) then
    return nil
  elseif string.find(path, "%.lua$") then
    return problem_of_unused_script(path, mod)
  elseif not FOLDERS[top] and bindings.assets_prefix ~= "" and is_asset_of_game(path) then
    return "it overrides nothing; move it to assets/" .. path
  end
end

---Finds the functions that a mod defines as its own globals and never uses, though the game has globals of those names.
---@param mod Mod
---@param sources string[]
---@param warnings string[]
local function check_globals(mod, sources, warnings)
  local env = modules.mods[mod.id] and modules.mods[mod.id].env or {}
  for _, name in ipairs(errors.keys_of(env)) do
    local is_twin = ownership.of(env[name]) == mod.id and type(rawget(modules.game.env, name)) == "function"
    if
      is_twin
      and select(2, string.gsub(table.concat(sources, " "), "%f[%w_.:]" .. name .. "%f[^%w_]", "")) == 1
    then
      local problem =
        '%s%s is a global of this mod alone, and is never called; the game\'s is ms.mod.globals("game").%s'
      warnings[#warnings + 1] = string.format(problem, errors.at_function(env[name]), name, name)
    end
  end
end

---@param plan Plan
---@return string[] # Each begins with a file and a line.
function lint.warnings(plan)
  local mods, warnings, sources = plan.catalogue.mods, {}, {}
  for _, list in ipairs { plan.catalogue.warnings, variables.warnings } do
    table.move(list, 1, #list, #warnings + 1, warnings)
  end
  for _, mod in ipairs(mods) do
    sources[mod.id] = {}
  end
  for _, mod in ipairs(mods) do
    for _, path in ipairs(files.scripts_under(mod.prefix .. "scripts/")) do
      local source = bindings.read_text(path) or ""
      table.insert(sources[mod.id], source)
      for id, name in string.gmatch(source, "[\"']([^\"'\n:]+):([^\"'\n]*[\"'])") do
        table.insert(sources[id] or {}, '"' .. name)
      end
    end
  end
  for _, mod in ipairs(mods) do
    for _, path in ipairs(mod.version ~= "" and files.all_under(mod.prefix) or {}) do
      local problem = problem_of(string.sub(path, #mod.prefix + 1), mod, sources[mod.id])
      warnings[#warnings + 1] = problem and path .. ":1: " .. problem
    end
    check_globals(mod, sources[mod.id], warnings)
  end
  return warnings
end

return lint
