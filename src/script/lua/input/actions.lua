-- Named actions and axes, and the names of the controls that they can be bound to.

local bindings = require("bindings")
local check = require("core/check")
local controls = require("input/controls")
local errors = require("core/errors")
local events = require("entity/events")
local overrides = require("core/overrides")

local actions = {}

-- The left stick as four buttons.
actions.STICK_BUTTONS =
  { pad_stick_left = true, pad_stick_right = true, pad_stick_up = true, pad_stick_down = true }

---The name of every control that can be held down, except the "label:" names of keys.
local HOLDABLE = { pad_left_trigger = true, pad_right_trigger = true }
actions.HOLDABLE = HOLDABLE
for prefix, sets in pairs {
  [""] = { bindings.keys, bindings.pad_buttons, actions.STICK_BUTTONS },
  mouse_ = { bindings.buttons },
} do
  for _, name in ipairs(errors.keys_of(unpack(sets))) do
    HOLDABLE[prefix .. name] = true
  end
end

actions.AXIS_KEYS = { negative = true, positive = true, analog = true }

---@type table<string, string[]>
local bound = {}
actions.bound = bound
---@type string[] The actions' names, sorted.
local names = {}
---@type table<string, table<string, string[]>>
local axes = {}
actions.axes = axes

---@param name any
---@param known table<string, any>
---@param what? string
---@param ... table More names to suggest.
---@return string
function actions.check_name(name, known, what, ...)
  local is_label = known == HOLDABLE and type(name) == "string" and string.find(name, "^label:.")
  if not known[name] and not is_label then
    local hint = name == "return" and ' (did you mean "enter"?)' or errors.hint(name, known, ...)
    errors.fail("there is no %s named %s%s", what or "key", errors.show(name), hint)
  end
  return name
end

---The name under which input/controls.lua tracks an action or a key. An action shadows a key of the same name.
---@param name any
---@return string
function actions.resolve(name)
  return bound[name] and "action:" .. name or actions.check_name(name, HOLDABLE, "key or action", bound)
end

---@param sources any One name, or a list.
---@param label string
---@param known table<string, any>
---@param what string
---@return string[]
local function read_list(sources, label, known, what)
  local list = {}
  if
    type(sources) ~= "string" and (type(sources) ~= "table" or (sources[1] == nil and next(sources) ~= nil))
  then
    check.refuse(label, "a name or a list of names", sources)
  end
  for index, source in ipairs(type(sources) == "table" and sources or { sources }) do
    list[index] = actions.check_name(source, known, what)
  end
  return list
end

---@type boolean The bindings have changed, so a held action may no longer be bound to the key that is down.
local were_rebound = false
local times_rebound = 0

---@return integer
function actions.times_rebound()
  return times_rebound
end

---@return boolean
function actions.take_rebound()
  local taken = were_rebound
  were_rebound = false
  return taken
end

function actions.bindings_changed()
  names, were_rebound, times_rebound = errors.keys_of(bound), true, times_rebound + 1
end

local ACTIONS, AXES = overrides.entries_of(bound, actions.bindings_changed), overrides.entries_of(axes)

function actions.bind(name, sources)
  check.string(name, "the action's name")
  overrides.set(ACTIONS, name, read_list(sources, "an action's keys", HOLDABLE, "key or button"))
end

---@param control string
---@return boolean
function actions.is_bound_by_game(control)
  for name, sources in pairs(bound) do
    for _, source in ipairs(sources) do
      if source == control and not overrides.is_set_by_mod(ACTIONS, name) then
        return true
      end
    end
  end
  return false
end

function actions.bind_axis(name, sources)
  check.string(name, "the axis's name")
  sources = check.options(check.table(sources, "an axis"), "an axis", actions.AXIS_KEYS)
  overrides.set(AXES, name, {
    negative = read_list(sources.negative or {}, "negative", HOLDABLE, "key or button"),
    positive = read_list(sources.positive or {}, "positive", HOLDABLE, "key or button"),
    analog = read_list(sources.analog or {}, "analog", bindings.pad_axes, "stick or trigger"),
  })
end

---@param list string[]
---@return string[]
local function copy(list)
  return table.move(list, 1, #list, 1, {})
end

function actions.bindings(name)
  if name == nil then
    local all = {}
    for action, sources in pairs(bound) do
      all[action] = copy(sources)
    end
    return all
  elseif bound[name] then
    return copy(bound[name])
  end
  local axis = axes[actions.check_name(name, axes, "action or axis", bound)]
  return { negative = copy(axis.negative), positive = copy(axis.positive), analog = copy(axis.analog) }
end

---Applies [actions] and [axes] from runtime.toml.
function actions.bind_from_settings()
  for _, binding in ipairs(bindings.setting("bindings")) do
    local ok, problem =
      pcall(binding.is_axis and actions.bind_axis or actions.bind, binding.name, binding.sources)
    if not ok then
      error(binding.place .. problem, 0)
    end
  end
end

---Updates a device's actions from its held controls. Returns the changes, to be passed to `emit_changes`.
---@param number integer
---@param may_press boolean False after a rebinding, so that the newly bound key does not trigger the action at once.
---@return table[]
function actions.update_device(number, may_press)
  local device, changes = controls.device(number), {}
  for _, name in ipairs(names) do
    local is_held, is_new = false, false
    for _, source in ipairs(bound[name]) do
      is_held = is_held or device.held[source] == true
      is_new = is_new or (device.held[source] and device.pressed[source]) == true
    end
    if not is_held or (is_new and may_press) then
      local changed, was_muted = controls.set(number, "action:" .. name, is_held)
      changes[#changes + 1] = changed and { action = name, is_down = is_held, was_muted = was_muted } or nil
    end
  end
  return changes
end

---@param number integer
---@param changes table[]
---@param was_consumed boolean Suppresses `action_down`. `action_up` is always sent, so no action is left stuck down.
function actions.emit_changes(number, changes, was_consumed)
  for _, change in ipairs(changes) do
    if not (was_consumed and change.is_down) then
      local event = { action = change.action, pad = number > 0 and number or nil }
      events.broadcast(change.is_down and "action_down" or "action_up", event, change.was_muted)
    end
  end
end

return actions
