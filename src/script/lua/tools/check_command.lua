-- `moonstage check`: reports every problem in a game's files, not only the first one that would stop it.

local assets = require("storage/assets")
local bindings = require("bindings")
local boot = require("game/boot")
local check_languages = require("tools/check_languages")
local data = require("mods/data")
local errors = require("core/errors")
local failure = require("core/failure")
local files = require("sandbox/files")
local lint = require("mods/lint")
local locale = require("language/locale")
local mod_plan = require("mods/plan")
local modules = require("sandbox/modules")
local sandbox = require("sandbox/globals")

local check_command = {}

---@type table<string, true> The scenes found so far, by module name.
local scenes = { main = true }

---@type string[] What was wrong with the messages that the scene showed.
local unsound_messages = {}
locale.divert_warnings(function(problem)
  unsound_messages[#unsound_messages + 1] = problem
end)

---@param name string
---@return string? path
local function file_of_module(name)
  local stem = bindings.scripts_prefix .. string.gsub(name, "%.", "/")
  return bindings.read_text(stem .. ".lua") and stem .. ".lua"
    or bindings.read_text(stem .. "/init.lua") and stem .. "/init.lua"
end

---@param work function
---@param ... any
---@return string?
local function problem_of(work, ...)
  local problem = failure.attempt(work, ...)
  return problem and bindings.describe_failure(problem).message
end

---@param problems string[]
local function parse_patches(problems)
  for name, providers in pairs(mod_plan.current.providers) do
    for _, mod in ipairs(data.target_of(name) and providers or {}) do
      problems[#problems + 1] = problem_of(data.parse_file, "json", mod.prefix .. "assets/" .. name)
    end
  end
end

---Parses the data files in a folder that a script lists, since it is about to load them.
---@param folder string
---@param problems string[]
local function check_listed(folder, problems)
  for _, name in ipairs(assets.load.list(folder)) do
    local format = string.match(name, "%.(json)$") or string.match(name, "%.(toml)$")
    local path = string.gsub(folder .. "/" .. name, "//", "/")
    problems[#problems + 1] = format and problem_of(data.load, format, (string.gsub(path, "^%.?/", "")))
  end
end

---@param path string
---@param source string
---@param problems string[]
---@param messages table<string, any>? Nil if the languages cannot be read.
local function check_mentions(path, source, problems, messages)
  local found, is_games = bindings.mentions(source, assets.file_loaders), not string.find(path, "^mods/")
  for _, message in ipairs(found.messages) do
    if messages and not messages[message.name] then
      local hint = errors.hint(message.name, messages)
      problems[#problems + 1] =
        string.format("%s:%d: there is no message %s%s", path, message.line, errors.show(message.name), hint)
    end
  end
  for _, folder in ipairs(bindings.mentions(source, { "list" }).assets) do
    local problem = not folder.has_options and problem_of(check_listed, folder.name, problems) or nil
    problems[#problems + 1] = problem and string.format("%s:%d: %s", path, folder.line, problem)
  end
  for _, asset in ipairs(found.assets) do
    local _, problem = bindings.read_bytes(bindings.asset_path(asset.name))
    problems[#problems + 1] = problem and string.format("%s:%d: %s", path, asset.line, problem)
    if not problem and data.FORMATS[asset.call] and not asset.has_options then
      problems[#problems + 1] = problem_of(data.load, asset.call, asset.name)
    end
  end
  for _, scene in ipairs(is_games and found.scenes or {}) do
    local name = scene.name
    if file_of_module(name) then
      scenes[name] = true
    elseif not string.find(name, ":", 1, true) then
      local _, problem = pcall(modules.require, name)
      problems[#problems + 1] = string.format("%s:%d: %s", path, scene.line, tostring(problem))
    end
  end
  if found.is_scene and is_games then
    local name = files.module_name_of(path)
    scenes[name] = file_of_module(name) == path or nil
  end
end

---@param paths string[] The game's own scripts. Those of mods are appended.
---@return string[] problems
function check_command.read_sources(paths)
  local problems = check_command.problems_so_far()
  for _, mod in ipairs(mod_plan.current.catalogue.mods) do
    for _, folder in ipairs { "scripts", "tests" } do
      for _, path in ipairs(bindings.files_under(mod.prefix .. folder)) do
        paths[#paths + 1] = string.find(path, "%.lua$") and mod.prefix .. folder .. "/" .. path or nil
      end
    end
  end
  parse_patches(problems)
  local messages
  local unreadable_language = problem_of(function()
    messages = check_languages.run(mod_plan.current.active, problems)
  end)
  problems[#problems + 1] = unreadable_language
  for _, path in ipairs(paths) do
    local source, unreadable = bindings.read_text(path)
    local problem = failure.attempt(sandbox.compile_file, path, source or "")
    local undecodable = bindings.encoding_problem(source or "")
    if undecodable then
      problems[#problems + 1] = path .. ":" .. undecodable
    elseif unreadable or problem then
      problems[#problems + 1] = unreadable and path .. ":1: " .. unreadable
        or bindings.describe_failure(problem).message
    -- Tests may refer to missing files on purpose, and so may an inactive mod.
    elseif not string.find(path, "^tests/") and not string.find(path, "^mods/[^/]+/tests/") then
      local is_off = false
      for _, mod in ipairs(mod_plan.current.catalogue.mods) do
        is_off = is_off
          or string.sub(path, 1, #mod.prefix) == mod.prefix and not mod_plan.current.ranks[mod.id]
      end
      check_mentions(path, is_off and "" or source, problems, messages)
    end
  end
  return problems
end

---@return string[]
function check_command.scenes()
  return errors.keys_of(scenes)
end

local has_read_params = false

---Gives the first scene empty params that record any read, to detect a scene that cannot be built without params.
function check_command.watch_params()
  boot.set_default_params(setmetatable({}, {
    __index = function()
      has_read_params = true
    end,
  }))
end

---@return boolean
function check_command.has_missed_params()
  return has_read_params
end

---@return string[]
function check_command.problems_so_far()
  -- A message may lack a value only because the scene lacks its params.
  local plan, problems = mod_plan.current, has_read_params and {} or { unpack(unsound_messages) }
  for _, asset in ipairs(boot.record.assets) do
    local arrives, problem = pcall(assets.finish, { asset })
    problems[#problems + 1] = not arrives and problem or nil
  end
  for _, mod in ipairs(plan.catalogue.mods) do
    local problem = mod.problem or plan.problems[mod.id]
    local has_location = problem and string.find(problem, "^[^\n:]+:%d+: ")
    problems[#problems + 1] = has_location and problem or problem and mod.prefix .. "mod.toml:1: " .. problem
  end
  local warnings = lint.warnings(plan)
  return table.move(warnings, 1, #warnings, #problems + 1, problems)
end

return check_command
