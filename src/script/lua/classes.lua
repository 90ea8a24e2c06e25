-- Classes: the engine's kinds of entity, and what scripts make from them with `extend`.
--
-- A class is a plain table of its fields' defaults and its methods, which inherits through `__index`.

local check = require("check")
local copy = require("copy")
local entity = require("entity")
local errors = require("errors")
local events = require("events")
local host = require("host")
local ownership = require("ownership")
local properties = require("properties")
local runs = require("runs")
local stack = require("stack")
local store = require("store")
local update = require("update")

local fail, show = errors.fail, errors.show
local natures, deep_copy, is_plain_table = store.natures, copy.deep, copy.is_plain_table

-- These add to the properties that every kind has.
require("grouping")
require("effects")
require("physics/body")
require("physics/overlaps")
require("ui/pin")

local classes = {}

-- In `extend`, these names give a property its default. The list never grows: a name that the engine gains
-- later is a field of any class that declares it, so that older games keep their meaning.
local DEFAULTS = {}
for name in
  string.gmatch(
    [[x y z rotation scale_x scale_y skew_x skew_y anchor_x anchor_y width height red green blue alpha
    velocity_x velocity_y acceleration_x acceleration_y angular_velocity scale color name data blend visible
    paused children_visible children_paused parent alive child_count image frame radius points thickness
    text font font_size align background camera hud scaling viewport view_width view_height repeat_x
    repeat_y parallax parallax_x parallax_y source flip_x flip_y scroll_x scroll_y clip sort effect filled
    stroke corner_radius cap join closed spans line_height letter_spacing outline outline_color shadow_x
    shadow_y shadow_color reveal length vertices triangles resolution filter trail map layer count rate
    direction spread area_width area_height gravity_x gravity_y radial_acceleration drag size_variation limit
    lifetime speed spin start_rotation sizes colors emitting attached shape body hit_box
    show_shapes type a b a_x a_y b_x b_y lower upper motor_speed motor_force frequency damping collide pin margin
    value min max step placeholder max_length enabled focusable focused gap padding panel scroll control side
    theme]],
    "%S+"
  )
do
  DEFAULTS[name] = true
end

---A table has no order, so these go first: what they imply gives way to anything named beside them. They are no list,
---since a loop over one would cut the compiled code of a spawn in pieces.
---@param pass fun(to: table, from: any, key: string)
local function pass_early(pass, to, from)
  pass(to, from, "name")
  pass(to, from, "image")
  pass(to, from, "points")
  pass(to, from, "radius")
  pass(to, from, "scale")
  pass(to, from, "color")
  pass(to, from, "background")
  pass(to, from, "parallax")
  pass(to, from, "effect")
  pass(to, from, "vertices")
end

-- Setting text lays it out, which is best done once. A body and a hit box take their shape from all the rest.
local ORDERED = { text = true, body = true, hit_box = true }
pass_early(function(set, _, key)
  set[key] = true
end, ORDERED)

---@param made table
---@param values table?
---@param key string
---@return boolean was_there
local function give(made, values, key)
  local value = values and values[key]
  if value ~= nil then
    made[key] = value
  end
  return value ~= nil
end

---@param made table
---@param values table
---@param takes_children? boolean
local function assign(made, values, takes_children)
  pass_early(give, made, values)
  for key, value in pairs(values) do
    if key == 0 then
      store.fail_unknown(made, key)
    elseif not ORDERED[key] and not (takes_children and type(key) == "number") then
      made[key] = value
    end
  end
  give(made, values, "text")
end

---Copied for each class, so that each is compiled for its own method.
---@param class table
---@param nature Nature
---@return fun(self: table, dt: number)
local function make_updater(class, nature)
  return function(self, dt)
    local callee = (nature.has_own_updates and self or class).update
    if callee then
      callee(self, dt)
    end
  end
end

---The handler that calls a class's `update`.
---@param class table
---@return function
function classes.updater(class)
  local nature = natures[class]
  if not nature.call_update then
    nature.call_update = update.copy(make_updater)(class, nature)
    events.updaters[nature.call_update] = true
  end
  return nature.call_update
end

---@type table|false An entity whose properties are being set. If it is still here later, one was refused.
local unfinished = false

function classes.discard_unfinished()
  if unfinished then
    local slot = store.handles[unfinished[0]] == unfinished and unfinished[0]
    unfinished = false
    if slot then
      entity.destroy(slot)
    end
  end
end

---@param class table
---@param values any
---@return table
local function construct(class, values)
  local nature = natures[class]
  if values ~= nil and (type(values) ~= "table" or natures[values] or store.is_entity(values)) then
    fail(
      "ms.%s takes one table of properties, as in ms.%s { x = 10 }, not %s",
      nature.name,
      nature.name,
      show(values)
    )
  end
  classes.discard_unfinished()
  local made, slot = store.spawn(class)
  stack.owners[slot] = stack.current() or false
  if nature.setup then
    nature.setup(slot)
  end
  unfinished = made
  local initial = nature.initial_keys and {} or nil
  if initial then
    for _, key in ipairs(nature.initial_keys) do
      initial[key] = deep_copy(class[key])
    end
    assign(made, initial)
  end
  if values then
    assign(made, values, nature.takes_children)
  end
  if not give(made, values, "body") then
    give(made, initial, "body")
  end
  if not give(made, values, "hit_box") then
    give(made, initial, "hit_box")
  end
  if nature.finish then
    nature.finish(slot, values or {})
  end
  if ownership.acting then
    ownership.claim(ownership.caller(), "entities", made)
  end
  unfinished = false

  if class.update ~= nil then
    check.func(class.update, "a class's update")
    events.listen_for_class(slot, classes.updater(class))
  end
  local callee = made.init
  if callee then
    callee(made, values or {})
  end
  return made
end

---@param parent table?
---@param nature table
---@param members table
---@return table
local function make_class(parent, nature, members)
  natures[members], nature.layout, nature.numbers = nature, {}, {}
  return setmetatable(members, {
    __index = parent,
    __call = construct,
    __metatable = "class",
    __tostring = function()
      return "the class ms." .. nature.name
    end,
  })
end

---@param from table
---@param into table
---@return table
local function merge(from, into)
  for key, value in pairs(from) do
    into[key] = value
  end
  return into
end

local methods = merge(runs.methods, merge(entity.methods, {}))
check.infallible = methods.destroy

---@param class table
---@param key string
---@return boolean
local function is_uniform(class, key)
  return class.effect ~= nil and string.sub(key, 1, 7) == "effect_"
end

---Gives a class's numbers the columns that Rust leaves free, where they are as quick as `x` and `y`.
---@param nature Nature
---@param class table
---@param names string[]
local function share_out_columns(nature, class, names)
  local column = #errors.keys_of(host.fields)
  for _, name in ipairs(names) do
    if
      type(class[name]) == "number"
      and not nature.properties[name]
      and not is_uniform(class, name)
      and not nature.layout[name]
      and column < host.column_count
    then
      nature.layout[name], column = column, column + 1
      table.insert(nature.numbers, name)
    end
  end
end

function methods.extend(parent, declared)
  local base = natures[parent]
    or fail("call extend on a class, with a colon, as in ms.sprite:extend { hp = 3 }")
  if declared ~= nil and not is_plain_table(declared) then
    fail("extend takes a table of fields and their defaults, not %s", show(declared))
  end
  local nature = {
    name = base.name,
    kind = base.kind,
    setup = base.setup,
    finish = base.finish,
    takes_children = base.takes_children,
    refresh = base.refresh,
    properties = merge(base.properties, {}),
  }
  nature.owner = ownership.acting and ownership.caller() or base.owner
  local initial = {}
  for _, key in ipairs(base.initial_keys or {}) do
    initial[key] = true
  end
  for key, value in pairs(declared or {}) do
    if type(key) ~= "string" then
      fail("a field's name must be a string, not %s; write name = default", show(key))
    elseif value ~= value then
      fail("%s must be a number, not NaN", key)
    elseif not DEFAULTS[key] then
      nature.properties[key] = nil
    elseif base.properties[key] and not base.properties[key].set then
      fail("%s is read-only, so a class cannot declare it", key)
    end
    -- Each entity gets its own copy of a table, or `items = {}` would be one list for them all.
    initial[key] = (
      nature.properties[key]
      or is_plain_table(value)
      or is_uniform(declared, key)
      or is_uniform(parent, key)
    )
        and true
      or nil
  end
  nature.initial_keys = next(initial) and errors.keys_of(initial)
  local class, names = make_class(parent, nature, merge(declared or {}, {})), errors.keys_of(declared or {})
  share_out_columns(nature, class, table.move(base.numbers, 1, #base.numbers, #names + 1, names))
  return class
end

function methods:is(class)
  if not store.is_entity(self) then
    fail("call is with a colon, as in entity:is(Enemy)")
  elseif not natures[class] then
    fail("is takes a class, not %s", show(class))
  end
  class = natures[class].stands_for or class
  local own = store.identify(self)
  while own and own ~= class do
    own = debug.getmetatable(own).__index
  end
  return own == class
end

---@class KindSpec
---@field properties? table<string, Property>
---@field methods? table<string, function>
---@field setup? fun(slot: integer)
---@field finish? fun(slot: integer, values: table)
---@field takes_children? boolean
---@field refresh? fun(slot: integer, own: table)

---@type table<string, table> The engine's classes, by name.
classes.kinds = {}

---Defines one of the engine's kinds of entity.
---@param name string
---@param spec KindSpec
---@return table class
function classes.define(name, spec)
  for _, method in pairs(spec.methods or {}) do
    store.engine_methods[method] = true
  end
  local all = merge(spec.properties or {}, merge(properties.common, {}))
  local nature =
    { name = name, kind = host.kinds[name] or host.kinds.entity, setup = spec.setup, properties = all }
  nature.finish, nature.takes_children = spec.finish, spec.takes_children
  function nature.refresh(slot, own)
    if spec.refresh then
      spec.refresh(slot, own)
    end
    for _, refresh in ipairs(properties.refreshers) do
      refresh(slot, own)
    end
  end
  classes.kinds[name] = make_class(classes.kinds.entity, nature, spec.methods or {})
  return classes.kinds[name]
end

---A class that is `kind` in all but what is set on it.
---@param kind table
---@return table
function classes.alias(kind)
  local nature = merge(natures[kind], { stands_for = kind })
  nature.call_update = nil
  return make_class(kind, nature, {})
end

classes.define("entity", { methods = methods })

return classes
