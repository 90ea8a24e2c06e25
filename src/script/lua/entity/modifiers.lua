-- `ms.to`, `ms.sequence` and the other modifier constructors. Modifiers are validated here and played in Rust.
--
-- A node is the list that src/world/runs/modifier/decode.rs reads, with functions, field names and child nodes
-- still in place of their numbers.

local bindings = require("bindings")
local call_stack = require("core/call_stack")
local check = require("core/check")
local errors = require("core/errors")
local native = require("native")
local opaque = require("core/opaque")
local order = require("luajit/order")
local ownership = require("core/ownership")
local table_new = require("luajit/tables").new

local fail, show = errors.fail, errors.show

local modifiers = {}
local constructors = {}
modifiers.constructors = constructors

local MAX_DEPTH = 64
local MAX_STEPS = 100000
-- Rust treats a shorter duration as zero.
local INSTANT = 1e-6
local ABSENT = 0 / 0
-- A node's initial capacity, large enough that most never reallocate.
local NODE_CAPACITY = 13

---@class Node: any[]
---@field [0] number The total duration in seconds, including the delay.
---@field depth? integer
---@field steps? integer
---@field overwrites? table<integer|string, true> The columns and other names that it takes from older modifiers.

local Modifier = opaque.type("modifier", {}, {})
modifiers.node_of = Modifier.inside

---@param ... string
---@return table<string, true>
local function with_common_keys(...)
  local keys = {}
  for _, key in ipairs { "delay", "on_start", "on_finish", ... } do
    keys[key] = true
  end
  return keys
end

local KEYS = {
  to = with_common_keys("duration", "ease", "overwrite", "from"),
  by = with_common_keys("duration", "ease", "overwrite"),
  jump = with_common_keys("duration", "ease", "overwrite", "from", "x", "y", "height", "jumps"),
  path = with_common_keys("duration", "ease", "overwrite", "points", "on_waypoint", "speed"),
  bezier = with_common_keys("duration", "ease", "overwrite", "points"),
  spline = with_common_keys("duration", "ease", "overwrite", "points", "tension"),
  sequence = with_common_keys(),
  parallel = with_common_keys(),
  loop = with_common_keys("count", "on_loop"),
}
modifiers.KEYS = KEYS

---@param options table
---@param key string
---@return function|0
local function callback(options, key)
  return options[key] ~= nil and check.func(options[key], key) or 0
end

---@param kind string
---@param options table
---@param length number
---@param first any
---@param second any
---@return Node
local function new_node(kind, options, length, first, second)
  local delay = options.delay ~= nil and check.seconds(options.delay, "delay") or 0
  local on_start, on_finish = callback(options, "on_start"), callback(options, "on_finish")
  local node = table_new(NODE_CAPACITY, 0)
  node[0], node[1], node[2], node[3] = delay + length, bindings.node_kinds[kind], delay, on_start
  node[4], node[5], node[6] = on_finish, first, second
  return node
end

---@param kind string
---@param options table
---@return Node
local function leaf(kind, options)
  if options.duration == nil then
    fail("ms.%s needs a duration, in seconds", kind)
  end
  local duration, ease = check.seconds(options.duration, "duration"), options.ease or "linear"
  local node = new_node(
    kind,
    options,
    duration,
    duration,
    type(ease) == "function" and ease or check.choice(ease, "ease", bindings.eases)
  )
  if options.overwrite ~= nil and check.boolean(options.overwrite, "overwrite") then
    node.overwrites = (kind == "to" or kind == "by") and {}
      or { [bindings.fields.x] = true, [bindings.fields.y] = true }
  end
  return node
end

---@param node Node
---@param ... any
---@return Node
local function append(node, ...)
  for index = 1, select("#", ...) do
    node[#node + 1] = select(index, ...)
  end
  return node
end

-- The columns that Rust drives directly. Any other name is read and written through the entity, by callbacks.
local columns = {}
for name, column in pairs(bindings.fields) do
  columns[name] = name ~= "frame" and column or nil
end

---Returns `values` with the `scale`, `color` and `ambient` shorthands expanded. An explicit key overrides a shorthand.
---@param values table
---@param call string
---@return table
local function expand_shorthands(values, call)
  local has_ambient = values.ambient ~= nil and type(values.ambient) ~= "number"
  if values.scale == nil and values.color == nil and not has_ambient then
    return values
  end
  local expanded = {}
  if values.scale ~= nil then
    expanded.scale_x, expanded.scale_y = check.number(values.scale, "scale"), values.scale
  end
  if call == "ms.by" and type(values.color) == "table" then
    for index, channel in ipairs { "red", "green", "blue" } do
      expanded[channel] = check.number(values.color[index], "color[" .. index .. "]")
    end
  elseif values.color ~= nil then
    expanded.red, expanded.green, expanded.blue, expanded.alpha = check.color(values.color, "color")
  end
  if has_ambient then
    expanded.ambient_red, expanded.ambient_green, expanded.ambient_blue =
      check.color(values.ambient, "ambient")
  end
  for key, value in pairs(values) do
    if key ~= "scale" and key ~= "color" and not (has_ambient and key == "ambient") then
      expanded[key] = value
    end
  end
  return expanded
end

---@param key any
---@param value any
---@param call string
---@param reserved table<string, true>
---@return number
local function check_target(key, value, call, reserved)
  if not columns[key] and (type(key) ~= "string" or type(value) ~= "number") then
    local hint = errors.hint(key, reserved, columns)
    fail("%s drives numbers, and has no option %s (given %s)%s", call, show(key), show(value), hint)
  end
  return check.number(value, key)
end

local EMPTY = {}

---@param from any
---@param ends table
---@param call string
---@return table<string, number>
local function read_starts(from, ends, call)
  local starts = expand_shorthands(check.table(from, "from"), "from")
  for key, value in pairs(starts) do
    check_target(key, value, "from", EMPTY)
    if ends[key] == nil or KEYS.to[key] then
      fail("from has %s, but %s gives it no value to end on%s", key, call, errors.hint(key, ends))
    end
  end
  return starts
end

---@param ends table
---@param call string
---@param reserved table<string, true>
local function suggest_duration(ends, call, reserved)
  for key, value in order.walk(ends), ends do
    local is_target = not reserved[key] and check_target(key, value, call, reserved)
    if is_target and (key == "time" or errors.hint(key, { duration = true }) ~= "") then
      fail('%s has no option "%s" (did you mean "duration"?)', call, key)
    end
  end
end

---@param kind "to"|"by"
---@param call string
---@param options any
---@return table
local function tween(kind, call, options)
  if type(options) ~= "table" then
    fail("%s takes a table, as in %s { x = 100, duration = 1 }, not %s", call, call, show(options))
  end
  local ends, reserved = expand_shorthands(options, call), KEYS[kind]
  local starts = kind == "to" and options.from ~= nil and read_starts(options.from, ends, call) or EMPTY
  if options.duration == nil then
    suggest_duration(ends, call, reserved)
  end
  local node, at = leaf(kind, options), 7
  for key, value in order.walk(ends), ends do
    if not reserved[key] then
      node[at + 1], node[at + 2] = columns[key] or key, rawget(starts, key) or ABSENT
      node[at + 3], at = check_target(key, value, call, reserved), at + 3
    end
  end
  node[7] = (at - 7) / 3
  for index = 8, node.overwrites and at or 0, 3 do
    node.overwrites[node[index]] = true
  end
  return Modifier.new(node)
end

function constructors.to(options)
  return tween("to", "ms.to", options)
end

function constructors.by(options)
  return tween("by", "ms.by", options)
end

---@param value any
---@param name string
---@param default number
---@return number
local function optional(value, name, default)
  return value ~= nil and check.number(value, name) or default
end

function constructors.jump(options)
  options = check.options(options, "ms.jump", KEYS.jump)
  local from, node = check.options(options.from, "from", { x = true, y = true }), leaf("jump", options)
  append(node, optional(from.x, "from.x", ABSENT), optional(from.y, "from.y", ABSENT))
  append(node, optional(options.x, "x", ABSENT), optional(options.y, "y", ABSENT))
  append(node, check.number(options.height, "height"), check.whole(options.jumps or 1, "jumps", 1))
  return Modifier.new(node)
end

---@param node Node
---@param points number[]
---@return table
local function with_points(node, points)
  append(node, #points / 2)
  node.steps = #points / 2
  return Modifier.new(table.move(points, 1, #points, #node + 1, node))
end

function constructors.path(options)
  options = check.options(options, "ms.path", KEYS.path)
  local points = check.points(options.points, "points", 2)
  if options.speed ~= nil then
    local length = options.duration == nil and 0 or fail("ms.path takes a duration or a speed, not both")
    for at = 3, #points, 2 do
      length = length + math.sqrt((points[at] - points[at - 2]) ^ 2 + (points[at + 1] - points[at - 1]) ^ 2)
    end
    options = setmetatable(
      { duration = length / check.between(options.speed, "speed", 1e-6, 1e12) },
      { __index = options }
    )
  end
  return with_points(append(leaf("path", options), callback(options, "on_waypoint")), points)
end

function constructors.bezier(options)
  options = check.options(options, "ms.bezier", KEYS.bezier)
  return with_points(leaf("bezier", options), check.points(options.points, "points", 3, 4))
end

function constructors.spline(options)
  options = check.options(options, "ms.spline", KEYS.spline)
  local node = append(leaf("spline", options), optional(options.tension, "tension", 0))
  return with_points(node, check.points(options.points, "points", 2))
end

---A node that waits and then calls.
---@param seconds number
---@param fn? function
---@return Node
function modifiers.wait(seconds, fn)
  return { [0] = seconds, bindings.node_kinds.to, 0, 0, fn or 0, seconds, 0, 0 }
end

---A node that shows a sprite's frame, counted from 1, for some time.
---@param frame integer
---@param seconds number
---@param on_shown? function
---@return Node show, Node hold
function modifiers.frame(frame, seconds, on_shown)
  return {
    [0] = 0,
    bindings.node_kinds.to,
    0,
    0,
    on_shown or 0,
    0,
    0,
    1,
    bindings.fields.frame,
    ABSENT,
    frame - 1,
  },
    modifiers.wait(seconds)
end

function constructors.delay(seconds)
  return Modifier.new(modifiers.wait(check.seconds(seconds, "ms.delay's argument")))
end

function constructors.call(fn)
  return Modifier.new(modifiers.wait(0, check.func(fn, "ms.call's argument")))
end

---Appends children to a node, and limits depth and steps: a few lines that double a sequence could exhaust memory.
---@param node Node
---@param children Node[]
---@return Node
local function append_children(node, children)
  local depth, steps = 0, 1
  for _, child in ipairs(children) do
    node[#node + 1] = child
    depth, steps = math.max(depth, child.depth or 1), steps + (child.steps or 1)
    if child.overwrites then
      node.overwrites = node.overwrites or {}
      for target in pairs(child.overwrites) do
        node.overwrites[target] = true
      end
    end
  end
  if depth >= MAX_DEPTH then
    fail("modifiers may be nested %d deep at most", MAX_DEPTH)
  elseif steps > MAX_STEPS then
    fail("a modifier may have %d steps at most, and this has %d", MAX_STEPS, steps)
  end
  node.depth, node.steps = depth + 1, steps
  return node
end

---@param kind "sequence"|"parallel"
---@param options table
---@param children Node[]
---@return Node
function modifiers.group(kind, options, children)
  local length = 0
  for _, child in ipairs(children) do
    length = kind == "sequence" and length + child[0] or math.max(length, child[0])
  end
  return append_children(new_node(kind, options, length, #children), children)
end

---@param options table
---@param body Node
---@return Node
function modifiers.loop(options, body)
  local count = options.count
  count = (count == nil or count == math.huge) and math.huge or check.whole(count, "count", 0)
  if count == math.huge and body[0] < INSTANT then
    fail("an endless loop must take some time; give a step a duration, or the loop a count")
  end
  local length = count == 0 and 0 or count * body[0]
  return append_children(new_node("loop", options, length, count, callback(options, "on_loop")), { body })
end

---@param kind string
---@param options any
---@return Node[]
local function children_of(kind, options)
  local children, highest = {}, 0
  if type(options) ~= "table" or Modifier.inside(options) then
    fail("ms.%s takes a list of modifiers, as in ms.%s { a, b }, not %s", kind, kind, show(options))
  end
  for key in pairs(options) do
    if type(key) == "number" then
      highest = math.max(highest, key)
    elseif not KEYS[kind][key] then
      fail("ms.%s has no option %s%s", kind, show(key), errors.hint(key, KEYS[kind]))
    end
  end
  for index = 1, highest do
    local child = options[index]
    children[index] = Modifier.inside(child)
      or check.refuse(
        "step " .. index .. " of ms." .. kind,
        "a modifier",
        child,
        type(child) == "function" and " (wrap it in ms.call)" or ""
      )
  end
  return children
end

function constructors.sequence(options)
  return Modifier.new(modifiers.group("sequence", options, children_of("sequence", options)))
end

function constructors.parallel(options)
  return Modifier.new(modifiers.group("parallel", options, children_of("parallel", options)))
end

function constructors.loop(options)
  local children = children_of("loop", options)
  return Modifier.new(
    modifiers.loop(options, #children == 1 and children[1] or modifiers.group("sequence", EMPTY, children))
  )
end

---@param callee function
---@param t number
---@return number
local function apply_ease(callee, t)
  local progress = callee(t)
  if type(progress) ~= "number" or progress - progress ~= 0 then
    error(
      string.format(
        "%san ease must return a finite number, not %s",
        errors.at_function(callee),
        errors.show(progress)
      ),
      0
    )
  end
  return progress
end
call_stack.dispatcher(apply_ease)

---@param ease function
---@param t number
---@return number
function modifiers.apply_ease(ease, t)
  local owner = ownership.of(ease)
  if owner then
    return ownership.call(owner, apply_ease, ease, t) or t
  end
  return apply_ease(ease, t)
end

modifiers.ease = {}
for name, index in pairs(bindings.eases) do
  modifiers.ease[name] = function(t)
    return native.ease(index, check.number(t, "t"))
  end
end

return modifiers
