-- Names the objects of build graphs for the reload notice, by the shortest way to each from a named entity, a global, a
-- local variable or a module: `hero`, `game.quests[2]`.

local actions = require("input/actions")
local buses = require("audio/buses")
local entities = require("reload/entities")
local journal = require("core/journal")
local modules = require("sandbox/modules")
local theme = require("ui/theme")
local view = require("reload/view")

local paths = journal.exclude_from_snapshot {}

---@param path string "" for a table of globals.
---@param key any
---@return string
function paths.join(path, key)
  if type(key) == "string" and string.find(key, "^[%a_][%w_]*$") then
    return path == "" and key or path .. "." .. key
  elseif key == view.META then
    return "getmetatable(" .. path .. ")"
  end
  local text = type(key) == "string" and string.format("%q", key)
    or type(key) == "table" and "..."
    or tostring(key)
  return (path == "" and "_G" or path) .. "[" .. text .. "]"
end

---@param own table A cell's view.
---@return string
function paths.name_of_cell(own)
  return (debug.getupvalue(own[2], own[3]))
end

---@param a string
---@param b string
---@return boolean
local function is_shorter(a, b)
  return #a < #b or (#a == #b and a < b)
end

---Names each entity by its kind and its line, and by its number if that line makes several.
---@param graph BuildGraph
---@param offer fun(object: any, name: string)
local function offer_by_line(graph, offer)
  local by_line = {}
  for _, entity in ipairs(graph.entities) do
    local name = entities.name_of_kind(graph.views[entity])
      .. "@"
      .. string.match(graph.origins[entity], "[^\n]*")
    by_line[name] = by_line[name] or {}
    table.insert(by_line[name], entity)
  end
  for name, list in pairs(by_line) do
    for index, entity in ipairs(list) do
      offer(entity, list[2] and paths.join(name, index) or name)
    end
  end
end

---@param graphs BuildGraph[]
---@return table<any, string> By object. One that scripts cannot reach by name, such as a modifier's node, has none.
function paths.of(graphs)
  local names, found, former = {}, {}, {}
  local function offer(object, name)
    local rival = found[object or false]
    if type(object) == "table" and not names[object] and not (rival and is_shorter(rival, name)) then
      found[object] = name
    end
  end
  local function offer_contents(object, own)
    local kind = view.kind(own)
    for key, value in next, (kind == "table" or kind == "class" or kind == "entity") and own or {} do
      local is_structure = key == entities.PARENT and kind == "entity" or key == view.META
      if type(value) == "table" and not names[value] and not is_structure then
        key = kind ~= "entity" and key or entities.name_of_key(own, key)
        if kind == "entity" or rawequal(rawget(object, key), value) then
          offer(key and value, paths.join(names[object], key))
        elseif not former[value] or is_shorter(paths.join(names[object], key), former[value]) then
          former[value] = paths.join(names[object], key)
        end
      end
    end
  end
  local function spread()
    while next(found) do
      local level = found
      found = {}
      for object, name in pairs(level) do
        names[object] = name
      end
      for object in pairs(level) do
        for _, graph in ipairs(graphs) do
          -- The engine's opaque objects have tables inside, whose keys mean nothing to a script.
          local own = graph.views[object]
          if own and not (own[view.META] and rawget(own[view.META], "__metatable")) then
            offer_contents(object, own)
          end
        end
      end
    end
  end
  local function offer_all(offer_one)
    for _, graph in ipairs(graphs) do
      for object, own in pairs(graph.views) do
        offer_one(object, own, view.kind(own), graph)
      end
    end
    spread()
  end

  offer(modules.game.env, "")
  for _, search_path in pairs(modules.mods) do
    offer(search_path.env, "")
  end
  names[modules.game.package], names[modules.loaded] = "package", "package.loaded"
  names[buses.settings] = "bus"
  names[buses.volumes], names[actions.bound], names[theme.values] = "volume", "binding", "theme"
  for name, path in pairs(modules.paths) do
    offer(modules.values[path], name == "main" and "game" or name)
  end
  local has_own_name = view.translated(found, {})
  offer_all(function(object, own, kind)
    if kind == "entity" and type(own.name) == "string" then
      found[object], has_own_name[object] = own.name, true
    elseif kind == "cell" then
      names[object] = paths.name_of_cell(own)
      local is_current = rawequal(select(2, debug.getupvalue(own[2], own[3])), own[1])
      offer(
        is_current and names[object] ~= "self" and not has_own_name[own[1] or false] and own[1],
        names[object]
      )
    end
  end)
  -- Play has put something else in these places, so they name a table only if nothing else does.
  while next(former) do
    local names_of_old = former
    former = {}
    for object, name in pairs(names_of_old) do
      offer(object, name)
    end
    spread()
  end
  for _, graph in ipairs(graphs) do
    offer_by_line(graph, offer)
  end
  offer_all(function(object, own, kind)
    offer(kind == "cell" and own[1], names[object])
  end)
  return names
end

return paths
