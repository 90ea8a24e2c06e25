-- Classes: the engine's kinds of entity, and the subclasses that scripts derive with `extend`.
--
-- A class is a plain table of its fields' defaults and its methods, which inherits through `__index`.

local bindings = require("bindings")
local call_stack = require("core/call_stack")
local check = require("core/check")
local compiler = require("luajit/compiler")
local context = require("core/context")
local copy = require("core/copy")
local errors = require("core/errors")
local events = require("entity/events")
local ownership = require("core/ownership")
local properties = require("entity/properties")
local runs = require("entity/runs")
local scene_stack = require("core/scene_stack")
local store = require("entity/store")
local tree = require("entity/tree")

local fail, show = errors.fail, errors.show
local class_info, deep_copy, is_plain_table = store.class_info, copy.deep, copy.is_plain_table
local private_states = store.private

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

---Visits the keys that are assigned first, so that explicit keys override what these imply (`scale_x` beats `scale`).
---The calls are unrolled because a loop would split the JIT trace of a spawn.
---@param pass fun(to: table, from: any, key: string)
local function visit_early_keys(pass, to, from)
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
  pass(to, from, "ambient")
end

-- The keys with a fixed place in the order of assignment: those above, and these, which go last. Text is then laid out
-- only once, and a body and a hit box take their shape from the other properties.
local ORDERED = { text = true, body = true, hit_box = true }
visit_early_keys(function(set, _, key)
  set[key] = true
end, ORDERED)

---@param made table
---@param values table?
---@param key string
---@return boolean was_there
local function assign_if_present(made, values, key)
  local value = values and values[key]
  if value ~= nil then
    made[key] = value
  end
  return value ~= nil
end

---Assigns keys such as `effect_tint_y` again, so that they beat `effect_tint` in whichever order `pairs` gave the two.
---@param made table
---@param values table
local function assign_uniform_components(made, values)
  local uniforms = store.dynamic_properties(made[0])
  for key, value in pairs(values) do
    if uniforms[key] and uniforms[key].is_component then
      made[key] = value
    end
  end
end

---@param made table
---@param values table
---@param takes_children? boolean
local function assign(made, values, takes_children)
  visit_early_keys(assign_if_present, made, values)
  for key, value in pairs(values) do
    if key == 0 then
      store.fail_unknown(made, key)
    elseif not ORDERED[key] and not (takes_children and type(key) == "number") then
      made[key] = value
    end
  end
  local private = private_states[made[0]]
  if private and private.effect then
    assign_uniform_components(made, values)
  end
  assign_if_present(made, values, "text")
end

---Cloned for each class, so that the JIT specialises each copy for that class's `update`.
---@param class table
---@param info ClassInfo
---@return fun(self: table, dt: number)
local function make_updater(class, info)
  return function(self, dt)
    local callee = (info.has_own_updates and self or class).update
    if callee then
      callee(self, dt)
    end
  end
end

---The handler that calls a class's `update`.
---@param class table
---@return function
function classes.updater(class)
  local info = class_info[class]
  if not info.call_update then
    info.call_update = call_stack.dispatcher(compiler.clone(make_updater)(class, info))
    events.updaters[info.call_update] = true
  end
  return info.call_update
end

---@type table|false The entity under construction. If it is still set afterwards, construction raised an error.
local unfinished = false

function classes.discard_unfinished()
  if unfinished then
    local slot = store.living_slot(unfinished)
    unfinished = false
    if slot then
      tree.destroy(slot)
    end
  end
end

local initialise = call_stack.dispatcher(function(init, made, values)
  init(made, values)
end)

---@param class table
---@param values any
---@return table
local function construct(class, values)
  local info = class_info[class]
  if values ~= nil and (type(values) ~= "table" or class_info[values] or store.is_entity(values)) then
    fail(
      "ms.%s takes one table of properties, as in ms.%s { x = 10 }, not %s",
      info.name,
      info.name,
      show(values)
    )
  end
  local spec, given, for_finish = info.spec, values, values
  if spec.prepare then
    values, for_finish = spec.prepare(values or {}, class)
  end
  classes.discard_unfinished()
  local made, slot = store.spawn(class)
  scene_stack.owners[slot] = scene_stack.current() or false
  if spec.setup then
    spec.setup(slot)
  end
  unfinished = made
  local initial = info.initial_keys and {} or nil
  if initial then
    for _, key in ipairs(info.initial_keys) do
      initial[key] = deep_copy(class[key])
    end
    assign(made, initial)
  end
  if values then
    assign(made, values, spec.takes_children)
  end
  if not assign_if_present(made, values, "body") then
    assign_if_present(made, initial, "body")
  end
  if not assign_if_present(made, values, "hit_box") then
    assign_if_present(made, initial, "hit_box")
  end
  if spec.finish then
    spec.finish(slot, for_finish or {})
  end
  -- Only mods have aliases, and the game may have called the mod's code itself.
  if context.mod or info.alias_of then
    local maker = ownership.caller()
    ownership.claim(maker, "entities", made)
    store.private_of(slot).made_by = maker or nil
  end
  unfinished = false

  if class.update ~= nil then
    check.func(class.update, "a class's update")
    events.listen_for_class(slot, classes.updater(class))
  end
  local init = made.init
  if init then
    local count = store.spawn_count()
    initialise(init, made, given or {})
    -- A saved game tells these from the children that play adds.
    if store.spawn_count() > count and store.handles[slot] == made then
      store.private_of(slot).part_count = store.spawn_count() - store.age(made)
    end
  end
  return made
end

---Constructs an entity for another, which may itself be under construction.
---@param class table
---@param values table
---@return table
function classes.construct_part(class, values)
  local whole = unfinished
  unfinished = false
  local part = construct(class, values)
  unfinished = whole
  return part
end

---@param parent table?
---@param info table
---@param members table
---@return table
local function make_class(parent, info, members)
  class_info[members], info.layout, info.numbers = info, {}, {}
  return setmetatable(members, {
    info = info,
    __index = parent,
    __call = construct,
    __metatable = "class",
    __tostring = function()
      return "the class ms." .. info.name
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

local methods = merge(runs.methods, merge(tree.methods, {}))

---@param class table
---@param key string
---@return boolean
local function is_uniform(class, key)
  return class.effect ~= nil and string.sub(key, 1, 7) == "effect_"
end

---Assigns Rust's spare columns to a class's number fields, which makes them as fast as `x` and `y`.
---@param info ClassInfo
---@param class table
---@param names string[]
local function allocate_columns(info, class, names)
  local column = #errors.keys_of(bindings.fields)
  for _, name in ipairs(names) do
    if
      type(class[name]) == "number"
      and not info.properties[name]
      and not is_uniform(class, name)
      and not info.layout[name]
      and column < bindings.column_count
    then
      info.layout[name], column = column, column + 1
      table.insert(info.numbers, name)
    end
  end
end

function methods.extend(parent, declared)
  local base = class_info[parent]
    or fail("call extend on a class, with a colon, as in ms.sprite:extend { hp = 3 }")
  if declared ~= nil and not is_plain_table(declared) then
    fail("extend takes a table of fields and their defaults, not %s", show(declared))
  end
  local info = {
    name = base.name,
    kind = base.kind,
    spec = base.spec,
    declares_uniforms = base.declares_uniforms,
    properties = merge(base.properties, {}),
  }
  info.owner = (context.mod or base.alias_of) and ownership.caller() or base.owner
  local initial = {}
  for _, key in ipairs(base.initial_keys or {}) do
    initial[key] = true
  end
  local defaultable = base.spec.defaultable or {}
  if type(defaultable) == "function" then
    defaultable = defaultable(setmetatable(merge(declared or {}, {}), { __index = parent }))
  end
  for key, value in pairs(declared or {}) do
    if type(key) ~= "string" then
      fail("a field's name must be a string, not %s; write name = default", show(key))
    elseif value ~= value then
      fail("%s must be a number, not NaN", key)
    elseif not DEFAULTS[key] and not defaultable[key] then
      info.properties[key] = nil
    elseif base.properties[key] and not base.properties[key].set then
      fail("%s is read-only, so a class cannot declare it", key)
    end
    local sets_uniform = is_uniform(declared, key) or is_uniform(parent, key)
    info.declares_uniforms = info.declares_uniforms or sets_uniform or nil
    -- Each entity gets its own copy of a table, or all would share the one list of `items = {}`.
    initial[key] = (info.properties[key] or is_plain_table(value) or sets_uniform) and true or nil
    if info.properties[key] and (base.spec.set_by_finish or {})[key] then
      initial[key] = nil
    end
  end
  info.initial_keys = next(initial) and errors.keys_of(initial)
  local class, names = make_class(parent, info, merge(declared or {}, {})), errors.keys_of(declared or {})
  allocate_columns(info, class, table.move(base.numbers, 1, #base.numbers, #names + 1, names))
  return class
end

function methods:is(class)
  if not store.is_entity(self) then
    fail("call is with a colon, as in entity:is(Enemy)")
  elseif not class_info[class] then
    fail("is takes a class, not %s", show(class))
  end
  class = class_info[class].alias_of or class
  local own = store.identify(self)
  while own and own ~= class do
    own = debug.getmetatable(own).__index
  end
  return own == class
end

---The definition of a kind of entity.
---@class KindSpec
---@field properties? table<string, Property>
---@field methods? table<string, function>
---@field setup? fun(slot: integer) Called before a new entity's properties are set. A reload calls `refresh` instead.
---@field prepare? fun(values: table, class: table): table, table Splits the constructor's table into what is assigned, and what `finish` gets.
---@field finish? fun(slot: integer, values: table) Called for a new entity, after its properties are set.
---@field refresh? fun(slot: integer, private: table) Sends Rust everything derived from the private state.
---@field refresh_on_resize? boolean A reload also calls `refresh` when the entity's size or asset has changed.
---More names, like `DEFAULTS`, that set a property's default in `extend`. A function chooses them for each class.
---@field defaultable? table<string, true>|fun(class: table): table<string, true>
---@field set_by_finish? table<string, true> Properties whose defaults are left to `prepare` and `finish`.
---@field takes_children? boolean The list part of its constructor's table holds children.
---@field advice? table<string|integer, string> What to use in place of a key that it does not have.
---@field has_no_body? boolean
---@field native_kind? string Rust has no kind of this name, and treats it as this other one.
---@field capture? fun(slot: integer, memo: table): table? State that no property holds. `memo` lasts for one save.
---@field restore? fun(slot: integer, saved: table)
---@field is_hidden? boolean Scripts cannot make one, so it is not in `ms`.

---@type table<string, table> The engine's classes, by name.
classes.kinds = {}

local common_properties = merge(properties.common, {})
---@type fun(slot: integer, private: table)[]
local common_refreshers = {}

---@param added table<string, function>?
local function register_engine_methods(added)
  for name, method in pairs(added or {}) do
    -- Games pass `destroy` as a callback by the thousand, and it is not worth recording the line for each.
    store.engine_methods[method] = name == "destroy" and "infallible" or true
  end
end

---Defines a kind of entity, which scripts get as `ms.NAME`.
---@param name string
---@param spec KindSpec
---@return table class
function classes.define(name, spec)
  local kind = bindings.kinds[spec.native_kind or name]
  assert(kind, "world/kinds/mod.rs has no kind " .. name)
  register_engine_methods(spec.methods)
  local info = { name = name, kind = kind, spec = spec }
  info.properties = merge(spec.properties or {}, merge(common_properties, {}))
  classes.kinds[name] = make_class(classes.kinds.entity, info, spec.methods or {})
  return classes.kinds[name]
end

---Adds methods from another module to one kind.
---@param name string
---@param added table<string, function>
function classes.add_methods(name, added)
  register_engine_methods(added)
  merge(added, classes.kinds[name])
end

---Adds properties and methods to every kind, including later ones. A kind's own property of the same name wins.
---@param added { properties: table<string, Property>?, methods: table<string, function>?, refresh: fun(slot: integer, private: table)? }
function classes.add_common(added)
  for name, property in pairs(added.properties or {}) do
    common_properties[name] = property
    for _, class in pairs(classes.kinds) do
      class_info[class].properties[name] = class_info[class].properties[name] or property
    end
  end
  register_engine_methods(added.methods)
  merge(added.methods or {}, methods)
  common_refreshers[#common_refreshers + 1] = added.refresh
end

---Brings Rust up to date with an entity's private state, after a reload has written to that.
---@param slot integer
function classes.refresh(slot)
  local refresh, private = store.info_of(slot).spec.refresh, store.private_of(slot)
  if refresh then
    refresh(slot, private)
  end
  for _, refresh_common in ipairs(common_refreshers) do
    refresh_common(slot, private)
  end
end

---Makes an alias of `kind`: it behaves the same, but members that are set on it do not affect `kind`.
---@param kind table
---@return table
function classes.alias(kind)
  local info = merge(class_info[kind], { alias_of = kind })
  info.call_update = nil
  return make_class(kind, info, {})
end

classes.define("entity", { methods = methods })

return classes
