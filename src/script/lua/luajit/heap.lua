-- Listing, copying and restoring many objects at once, which luajit/lib_heap.c adds to the VM. An object is a table, a
-- Lua function or a coroutine. A set has objects as its keys.

local native_heap = require("table.heap")

local heap = {}

---The contents of a list of objects: a table's entries and metatable, and a function's upvalues and globals.
---@class Contents

---Lists the objects that the roots lead to, other than through `excluded`. First come those that scripts' roots lead to
---without passing through the engine, then scripts' others, then the engine's: its functions, except `wrappers`, the
---tables with one of `engine_metatables`, and the tables that only those lead to. `budget` limits the slots of scripts'
---objects. Returns the list, where its first two parts end, and whether the budget was enough. With `is_visible_only` it
---has only the first part.
---@type fun(script_roots: any[], engine_roots: any[], excluded: table, wrappers: table, engine_metatables: table, budget: number, is_visible_only: boolean?): any[], integer, integer, boolean
heap.reach = native_heap.reach

---Lists `root` and the plain tables under it that are in `made`, and in neither `outside` nor `excluded`. Also returns
---the other objects that those refer to, a digest that is equal for equal data, and the number of slots.
---@type fun(root: table, made: table, outside: table, excluded: table, engine_metatables: table): table[], any[], string, integer
heap.data_under = native_heap.data_under

---The set of the objects, and of the ids of the upvalues, that are newer than `marker`.
---@type fun(marker: table): table<any, true>
heap.made_since = native_heap.made_since

---@type fun(objects: any[]): Contents, integer Also returns its size in bytes.
heap.copy = native_heap.copy
---@type fun(contents: Contents) Frees its memory now, without waiting for the collector.
heap.free = native_heap.free
---@type fun(objects: any[], contents: Contents) `objects` may be any beginning of the list that was copied.
heap.restore = native_heap.restore

---The objects that differ from their copy and are not in `ignored`, what the copy has for them, and how many of them are
---among the first `visible`.
---@type fun(objects: any[], contents: Contents, visible: integer, ignored: any[]): any[], Contents, integer
heap.changed = native_heap.changed

---@type fun(count: integer, contents: Contents, metatable_key: any): table[] New tables with the copied entries.
heap.unpack = native_heap.unpack

---Those of the first `count` objects that pass a test. "function" takes only scripts' functions. "in", "holds" and
---"has metatable" take a set of objects, and "has key" a set of strings.
---@type fun(objects: any[], count: integer, test: "function"|"thread"|"in"|"holds"|"has key"|"has metatable", set: table?): any[]
heap.select = native_heap.select

---@type fun(old: table, new: table, map: table): boolean Whether `mapped_copy(new, map)` would equal `old`.
heap.maps_to = native_heap.maps_to
---@type fun(subject: table, map: table): table A copy, with each object that is a key of `map` replaced by its value.
heap.mapped_copy = native_heap.mapped_copy

---Writes to the start of `into` the objects in a table that are keys of `among` and not of `outside`, and counts them.
---@type fun(subject: table, among: table, outside: table, into: any[]): integer
heap.find_in = native_heap.find_in

---@type fun(): number Identifies the innermost calls on the stack, for as long as their code lives.
heap.call_site = native_heap.call_site

---@type fun(set: table): boolean Whether compiled code has one of these functions built in, with its upvalues.
heap.is_compiled_in = native_heap.is_compiled_in

---@type fun(proto: any, index: integer, text: string) Changes a string constant. Compiled code must then be flushed.
heap.set_constant = native_heap.set_constant

---The bytes that each owner alone keeps alive. `owners` numbers, from 1, the tables that are theirs, such as their
---globals. What `common_root` leads to without passing through those, or through their functions, is nobody's.
---@type fun(common_root: table, owners: table<table, integer>, owner_count: integer, excluded: table): number[]
heap.weigh = native_heap.weigh

---Stops the JIT from taking an upvalue for a constant. Returns whether it may have, and compiled code must be flushed.
---@type fun(fn: function, index: integer): boolean
heap.make_variable = native_heap.make_variable

local NOTED_FRAMES = 32
-- The VM fills this, and finds it under the error's message.
local stack_at_exhaustion = require("table.new")(NOTED_FRAMES, 0)
debug.getregistry()["not enough memory"] = stack_at_exhaustion

---The functions that were running when memory last ran out, innermost first. A second call returns none.
---@return function[]
function heap.take_stack_at_exhaustion()
  local functions = {}
  for index = 1, NOTED_FRAMES do
    functions[index], stack_at_exhaustion[index] = stack_at_exhaustion[index], nil
  end
  return functions
end

return heap
