-- `moonstage mods --api`: lists what a game offers to mods. It loads every module, and builds every scene that it can.

local bindings = require("bindings")
local errors = require("core/errors")
local events = require("entity/events")
local failure = require("core/failure")
local files = require("sandbox/files")
local lifecycle = require("scene/lifecycle")
local locals = require("sandbox/locals")
local modules = require("sandbox/modules")
local native = require("native")
local scene_stack = require("core/scene_stack")
local store = require("entity/store")
local variables = require("mods/variables")

local mod_api = {}

local MAX_DEPTH, MAX_ENTRIES, MAX_NUMBERED = 3, 200, 3

-- Stands for a local that is nil.
local NIL = setmetatable({}, {
  __metatable = "nil",
  __tostring = function()
    return "nil"
  end,
})

---@type table<string, string> By module: why it could not be loaded.
local load_problems = {}
---@type table<string, string[]> By scene: its named entities, or why it could not be built.
local scenes = {}

---@return string[]
function mod_api.module_names()
  local names = {}
  for _, path in ipairs(files.scripts_under(bindings.scripts_prefix)) do
    local name = files.module_name_of(path)
    names[#names + 1] = not string.find(path, "^assets/") and name or nil
  end
  return names
end

---@param scene integer
---@return string[]
local function named_entities(scene)
  local counts, firsts, slot = {}, {}, native.after(scene, scene)
  while slot ~= 0 do
    local entity = store.handles[slot]
    -- Those that differ only in a number are listed once.
    local key = entity and entity.name and string.gsub(entity.name, "%d+", "0")
    if key then
      counts[key], firsts[key] = (counts[key] or 0) + 1, firsts[key] or tostring(entity)
    end
    slot = native.after(slot, scene)
  end
  local lines = {}
  for index, key in ipairs(errors.keys_of(counts)) do
    lines[index] = firsts[key]
      .. (counts[key] > 1 and string.format(", and %d more like it", counts[key] - 1) or "")
  end
  return lines
end

---@param record SceneRecord
local function build(record)
  record.module = lifecycle.require(record.name)
  lifecycle.request_resources(record)
  lifecycle.construct(record)
  lifecycle.populate(record)
end

---Loads a module, and builds its scene if it has one.
---@param name string
function mod_api.survey(name)
  local problem = failure.attempt(modules.require, name)
  local module = modules.loaded[name]
  load_problems[name] = problem and problem.message
  if name == "main" then
    scenes[name] = named_entities(scene_stack.records[1].slot)
  elseif type(module) == "table" and type(rawget(module, "scene")) == "function" then
    local record = scene_stack.new_record(name)
    problem = lifecycle.attempt(record, build)
    scenes[name] = problem and { "(cannot be built without params: " .. problem.message .. ")" }
      or named_entities(record.slot)
  end
end

---@param fn function
---@return string
local function signature_of(fn)
  local info, names = debug.getinfo(fn, "u"), {}
  for index = 1, getfenv(fn) ~= _G and info.nparams or 0 do
    names[index] = debug.getlocal(fn, index)
  end
  names[#names + 1] = (info.isvararg or getfenv(fn) == _G) and "..." or nil
  return "(" .. table.concat(names, ", ") .. ")"
end

---@class Outline
---@field lines string[]
---@field names table<table, string> The tables that have a place of their own in the report.

---@param outline Outline
---@param subject table
---@param path string An expression that gives `subject`.
---@param depth integer
---@param notes? table<string, string>
local function add_entries(outline, subject, path, depth, notes)
  local keys = errors.keys_of(subject)
  for index = 1, math.min(rawlen(subject), MAX_NUMBERED) do
    table.insert(keys, index, index)
  end
  for count, key in ipairs(keys) do
    local value, indent = rawget(subject, key), string.rep("  ", depth + 1)
    local is_class = store.class_info[value]
    local is_new = type(value) == "table"
      and not outline.names[value]
      and (is_class or errors.show(value) == "a table")
    local name = type(key) == "string" and key or "[" .. key .. "]"
    local shown = type(value) == "function" and signature_of(value)
      or outline.names[value] and " = " .. outline.names[value]
      or is_class and " = a class of ms." .. is_class.name
      or is_new and (rawlen(value) > 0 and " = a list of " .. rawlen(value) or " = a table")
      or " = " .. errors.show(value)
    if count > MAX_ENTRIES then
      table.insert(outline.lines, string.format("%s(%d more)", indent, #keys - MAX_ENTRIES))
      break
    end
    table.insert(outline.lines, indent .. name .. shown .. (notes and notes[key] or ""))
    if is_new and depth < MAX_DEPTH then
      outline.names[value] = path .. (type(key) == "string" and "." or "") .. name
      add_entries(outline, value, outline.names[value], depth + 1)
    end
  end
end

---@param name string
---@return string
local function require_call(name)
  return string.format("require(%q)", "game:" .. name)
end

---@param outline Outline
---@param name string
local function add_exports(outline, name)
  local module, path, lines = modules.loaded[name], modules.paths[name], outline.lines
  local class = store.class_info[module]
  local kind = class and ": a class of ms." .. class.name or scenes[name] and ": a scene" or ""
  lines[#lines + 1] = "  " .. require_call(name) .. kind
  if not path then
    lines[#lines + 1] = "    (cannot be loaded by itself: "
      .. (load_problems[name] or "it runs for too long")
      .. ")"
  elseif type(module) == "table" then
    add_entries(outline, module, outline.names[module], 1)
  elseif module ~= true then
    lines[#lines] = lines[#lines]
      .. (
        type(module) == "function" and ": a function" .. signature_of(module)
        or " = " .. errors.show(module)
      )
  end
end

---@param outline Outline
---@param name string
local function add_locals(outline, name)
  local own, notes, path = {}, {}, modules.paths[name]
  for variable, box in pairs(locals.of(path)) do
    local value = box[1]
    local is_module = string.find(outline.names[value] or "", "^require.*%)$")
    if not is_module and not variables.is_private(value, modules.game) then
      own[variable] = value == nil and NIL or value
      local is_fixed = type(value) ~= "table" and not variables.used_by_functions(path)[variable]
      notes[variable] = is_fixed and "  (used only while the file loads)" or nil
    end
  end
  if next(own) then
    local call = string.format('ms.mod.locals("game:%s")', name)
    table.insert(outline.lines, "  " .. call)
    add_entries(outline, own, call, 1, notes)
  end
end

---@param names string[]
---@return string[]
local function event_lines(names)
  local places, lines = {}, {}
  for _, name in ipairs(names) do
    local source = modules.paths[name] and bindings.read_text(modules.paths[name]) or ""
    for sender, event in string.gmatch(source, "([%w_]*)%)?[.:]emit%s*%(?%s*[\"']([^\"'\n]+)[\"']") do
      local key =
        string.format("%q on %s", event, (sender == "ms" or sender == "moonstage") and "ms" or "an entity")
      places[key] = not events.BUILT_IN[event] and (places[key] or {}) or nil
      if places[key] then
        places[key]["game:" .. name] = true
      end
    end
  end
  for index, key in ipairs(errors.keys_of(places)) do
    lines[index] = "  " .. key .. ", from " .. table.concat(errors.keys_of(places[key]), ", ")
  end
  return lines
end

---@return string
function mod_api.report()
  local names, known = mod_api.module_names(), {}
  for _, name in ipairs(names) do
    known[type(modules.loaded[name]) == "table" and modules.loaded[name]] = require_call(name)
  end
  known[false] = nil
  local of_modules, of_locals = { lines = {}, names = known }, { lines = {}, names = known }
  local of_globals = { lines = {}, names = known }
  for _, name in ipairs(names) do
    add_exports(of_modules, name)
  end
  for _, name in ipairs(names) do
    add_locals(of_locals, name)
  end
  local globals, entities, assets = {}, {}, {}
  for name, value in pairs(modules.game.env) do
    if not variables.is_standard[name] and not variables.is_private(value, modules.game) then
      globals[name] = value
    end
  end
  add_entries(of_globals, globals, 'ms.mod.globals("game")', 0)
  for _, name in ipairs(errors.keys_of(scenes)) do
    entities[#entities + 1] = "  " .. name
    for _, line in ipairs(scenes[name]) do
      entities[#entities + 1] = "    " .. line
    end
  end
  for _, path in ipairs(files.all_under(bindings.assets_prefix)) do
    assets[#assets + 1] = not string.find(path, "%.lua$")
        and "  " .. string.sub(path, #bindings.assets_prefix + 1)
      or nil
  end
  local sections = {}
  for _, section in ipairs {
    { "Modules", of_modules.lines },
    { "Locals", of_locals.lines },
    { 'Globals, from ms.mod.globals("game")', of_globals.lines },
    { "Named entities, by scene", entities },
    { "Events", event_lines(names) },
    { "Assets", assets },
  } do
    local lines = section[2]
    for index, line in ipairs(lines) do
      -- A game's text must not inject terminal escape sequences.
      lines[index] = string.gsub(line, "%c", "?")
    end
    sections[#sections + 1] = lines[1] and section[1] .. ":\n" .. table.concat(lines, "\n")
  end
  return table.concat(sections, "\n\n")
end

return mod_api
