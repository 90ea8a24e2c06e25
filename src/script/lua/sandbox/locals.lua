-- Keeps hold of each script's top-level locals, for mods.
--
-- A local can be reached only through a closure that uses it. So a statement is added to the end of the file, on a line
-- that is there already, which makes closures that use them all. They are kept only in a game that has mods.

local bindings = require("bindings")
local bytecode = require("luajit/bytecode")
local journal = require("core/journal")
local sandbox = require("sandbox/globals")
local table_clear = require("luajit/tables").clear

local locals = {}

-- A function may have 60 upvalues.
local NAMES_PER_HOLDER = 50
local HOOK = "moonstage_locals"
locals.HOOK = HOOK

---Set once it is known that there is no mod.
locals.is_closed = false

---@type table<string, function[]> The holders, by path.
local holders = {}
locals.holders = holders

---@param source string
---@return string?
local function instrumented(source)
  local list, start, stop = bindings.top_level_locals(source)
  local names, closures = {}, {}
  for name in string.gmatch(list, "[^,]+") do
    names[#names + 1], names[name] = not names[name] and name or nil, true
  end
  for first = 1, #names, NAMES_PER_HOLDER do
    local some = table.concat(names, ", ", first, math.min(first + NAMES_PER_HOLDER - 1, #names))
    closures[#closures + 1] = string.format("function() return %q, %s end", bytecode.ADDED_MARK, some)
  end
  return names[1]
    and table.concat {
      string.sub(source, 1, start),
      string.format("local %s = %s(); ", HOOK, HOOK),
      string.sub(source, start + 1, stop),
      string.format(" ;%s(%s); ", HOOK, table.concat(closures, ", ")),
      string.sub(source, stop + 1),
    }
end

---Like `sandbox.compile_file`. Also returns whether `locals.prepare` must be called before each run of the chunk.
---@param path string
---@param source string
---@return function chunk, boolean is_instrumented
function locals.compile(path, source)
  local text = instrumented(source)
  local chunk = text and sandbox.compile(text, "@" .. path, nil, source)
  -- The file as it is gives the right message for a syntax error, and may use all 200 locals that Lua allows.
  return chunk or sandbox.compile_file(path, source), chunk and true or false
end

---Lends a chunk the global that its first statement calls.
---@param path string
---@param globals table
function locals.prepare(path, globals)
  rawset(globals, HOOK, function()
    rawset(globals, HOOK, nil)
    return function(...)
      holders[path] = not locals.is_closed and { ... } or nil
    end
  end)
end

function locals.stop_keeping()
  table_clear(holders)
  locals.is_closed = true
end

---@type table<function, table<string, integer>>
local indices = journal.exclude_from_snapshot(setmetatable({}, { __mode = "k" }))

---@param holder function
---@return table<string, integer> # The index of each of its upvalues.
local function indices_of(holder)
  if not indices[holder] then
    indices[holder] = {}
    for index = 1, debug.getinfo(holder, "u").nups do
      indices[holder][debug.getupvalue(holder, index)] = index
    end
  end
  return indices[holder]
end

---@param path string?
---@param name any
---@return function? holder, integer index
function locals.find(path, name)
  for _, holder in ipairs(holders[path] or {}) do
    if indices_of(holder)[name] then
      return holder, indices[holder][name]
    end
  end
  return nil, 0
end

---@param path string?
---@return table<string, any[]> # A list of each local's value, by name.
function locals.of(path)
  local values = {}
  for _, holder in ipairs(holders[path] or {}) do
    for name, index in pairs(indices_of(holder)) do
      values[name] = { (select(2, debug.getupvalue(holder, index))) }
    end
  end
  return values
end

return locals
