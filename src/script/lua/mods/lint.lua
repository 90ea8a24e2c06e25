-- Finds the parts of a mod that look as if they should do something, and do not.

local bindings = require("bindings")
local files = require("sandbox/files")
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
  local ending = string.gsub(name, "%p", "%%%0") .. "%.?%w*[\"']"
  for _, source in ipairs(sources) do
    -- The game's module of the same name is not this one.
    source = string.gsub(source, "[\"']game:[^\"'\n]*[\"']", "")
    if
      string.find(source, "[\"'./:]" .. ending)
      -- The name may be put together, as in `require("levels." .. name)`.
      or folder and string.find(source, string.gsub(folder, "%p", "%%%0") .. "[./][\"']")
    then
      return true
    end
  end
  return false
end

---@param path string From the mod's folder.
---@param mod Mod
---@param sources string[] Its scripts, and the names by which other mods refer to its files.
---@return string?
local function problem_of(path, mod, sources)
  local top, rest = string.match(path, "^([^/]+)/(.*)$")
  local is_script = string.find(path, "%.lua$")
  if string.lower(path) == "runtime.toml" then
    return "a mod's runtime.toml is not read; put [window] in mod.toml, and bind keys with ms.input.bind"
  elseif top and not FOLDERS[top] and FOLDERS[string.lower(top)] then
    return string.format("it is not used; rename %s to %s, as letter case matters", top, string.lower(top))
  elseif top == "scripts" and rest ~= "main.lua" and string.lower(rest) == "main.lua" then
    return "it is never run; rename it to main.lua, as letter case matters"
  elseif top == "scripts" and rest == "main.lua" then
    local source = bindings.read_text(mod.prefix .. path) or ""
    return bindings.mentions(source, {}).is_scene
        and not is_mentioned(path, { source })
        and 'it does not replace the game\'s main.lua, so its scene function is never called; wrap the one in require "game:main"'
      or nil
  elseif top == "tests" or top == "assets" and not is_script or is_mentioned(path, sources) then
    return nil
  end
  local module = is_script and string.gsub(string.sub(FOLDERS[top] and rest or path, 1, -5), "/", ".")
  if
    module
    and bindings.read_text(bindings.scripts_prefix .. (FOLDERS[top] and rest or path))
    and module ~= "main"
  then
    local advice =
      'change that one from scripts/main.lua, through require "game:%s" or ms.mod.locals("game:%s")'
    return "it is never run, and does not replace the game's script of that name; "
      .. string.format(advice, module, module)
  elseif is_script and (top ~= "scripts" or not mod.has_main) then
    return "it is never run; a mod starts at scripts/main.lua, which may require its other scripts"
  elseif
    not FOLDERS[top]
    and bindings.read_bytes(bindings.assets_prefix .. path)
    and bindings.assets_prefix ~= ""
  then
    return "it overrides nothing here; move it to assets/" .. path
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
  end
  return warnings
end

return lint
