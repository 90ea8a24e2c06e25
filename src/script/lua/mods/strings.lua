-- Lets a mod add methods to strings for its own code.
--
-- All strings share one metatable. So once a mod has added a method, that is looked up in the `string` of whichever mod
-- asks for it. Other methods, and games in which no mod adds one, do not pay for this.

local journal = require("core/journal")
local modules = require("sandbox/modules")
local ownership = require("core/ownership")

local strings = journal.exclude_from_snapshot {}

---@type table<any, true> The names of the methods that any mod has added or changed.
local is_added = {}
---@type table|function? The `__index` that was last installed.
local installed

---@param globals table Those of the function that is indexing a string.
---@param key any
---@return any
local function own_method(globals, key)
  local search_path = modules.mods[ownership.envs[globals]]
  return search_path and rawget(search_path.strings, key)
end

---@param games table|function The game's `__index`.
---@return table|function
local function make_index(games)
  if type(games) == "function" then
    return function(text, key)
      return is_added[key] and own_method(getfenv(2), key) or games(text, key)
    end
  end
  -- Still a table, since a game may add to it through `getmetatable("").__index`.
  return setmetatable({}, {
    __index = function(_, key)
      return is_added[key] and own_method(getfenv(2), key) or games[key]
    end,
    __newindex = games,
  })
end

---@param key any
local function add(key)
  local meta = debug.getmetatable("")
  is_added[key] = true
  if meta.__index ~= installed then
    installed = make_index(meta.__index or {})
    meta.__index = installed
  end
end

---The metatable of a mod's `string`.
strings.NOTICES_ADDITIONS = journal.exclude_from_snapshot {
  __newindex = function(library, key, value)
    rawset(library, key, value)
    add(key)
  end,
}

---Also applies the standard methods that a mod has replaced.
---@param library table
---@param standard table
function strings.notice_changes(library, standard)
  for key, method in pairs(standard) do
    if (rawget(library, key) or method) ~= method then
      add(key)
    end
  end
end

return strings
