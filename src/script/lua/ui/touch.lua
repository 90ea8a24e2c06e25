-- `ms.stick` and `ms.touch_button`: on-screen controls that emulate a gamepad's stick and any key or button, so a
-- game's actions work with them unchanged.

local actions = require("input/actions")
local errors = require("core/errors")
local native = require("native")
local pads = require("input/pads")
local properties = require("entity/properties")
local scene_stack = require("core/scene_stack")
local store = require("entity/store")
local widget = require("ui/widget")

local touch = {}

local CIRCLE, KNOB = -1, 0.45

touch.SIDES = { left = true, right = true }

---@type table<table, true> The widgets that a finger is holding.
local touched = {}
---@type table<string, true>
local held = {}

---Updates the emulated controls from the touched widgets. Releases those of a widget that has been destroyed or
---disabled, or whose scene is no longer on top.
function touch.sync()
  if not next(touched) and not next(held) and not next(pads.on_screen) then
    return
  end
  local wanted, axes = {}, {}
  for entity in pairs(touched) do
    local is_in_play = entity.alive
      and native.scene_of(entity[0]) == scene_stack.top_slot()
      and widget.allows(entity[0], "enabled")
    local private = is_in_play and store.private_of(entity[0]) or {}
    touched[entity] = private.finger and true or nil
    if touched[entity] and private.tilt_x then
      local prefix = "pad_" .. (private.side or "left")
      axes[prefix .. "_x"], axes[prefix .. "_y"] = private.tilt_x, private.tilt_y
    elseif touched[entity] then
      wanted[private.control or "pad_south"] = true
    end
  end
  for axis, names in pairs { pad_left_x = { "left", "right" }, pad_left_y = { "up", "down" } } do
    local value = axes[axis] or 0
    wanted["pad_stick_" .. names[value < 0 and 1 or 2]] = math.abs(value) >= 0.5 or nil
  end
  local before = held
  held = wanted
  pads.set_on_screen(axes)
  for _, control in ipairs(errors.keys_of(before, wanted)) do
    if before[control] ~= wanted[control] then
      pads.hold_on_screen(control, wanted[control] or false)
    end
  end
end

---@param on_move fun(entity: table, event: table?)
---@return table<string, function>
local function finger_handlers(on_move)
  local handlers = {}
  function handlers.pointer_move(entity, event)
    if store.private_of(entity[0]).finger == event.id then
      on_move(entity, event)
      touch.sync()
      return true
    end
  end
  function handlers.pointer_down(entity, event)
    if not store.private_of(entity[0]).finger and widget.allows(entity[0], "enabled") then
      widget.set(entity[0], "finger", event.id)
      touched[entity] = true
      handlers.pointer_move(entity, event)
    end
    return true
  end
  function handlers.pointer_up(entity, event)
    if store.private_of(entity[0]).finger == event.id then
      widget.set(entity[0], "finger", nil)
      on_move(entity, nil)
      touch.sync()
      return true
    end
  end
  return handlers
end

---@param entity table
---@param event table?
local function tilt(entity, event)
  local x, y
  if event then
    x, y = widget.local_point(entity, event)
    x, y = (x / entity.width - 0.5) * 2 / (1 - KNOB), (y / entity.height - 0.5) * 2 / (1 - KNOB)
    local length = math.max(math.sqrt(x * x + y * y), 1)
    x, y = x / length, y / length
  end
  widget.set(entity[0], "tilt_x", x)
  widget.set(entity[0], "tilt_y", y)
end

---@param key string
---@return Property
local function read_only(key)
  return {
    get = function(slot)
      return store.private_of(slot)[key] or 0
    end,
  }
end

widget.define("stick", {
  properties = {
    side = properties.choice("side", "left", touch.SIDES, widget.changed),
    tilt_x = read_only("tilt_x"),
    tilt_y = read_only("tilt_y"),
  },
  handlers = finger_handlers(tilt),
  size = function()
    return 128, 128
  end,
  paint = function(private, _, pen)
    local width, height = pen.width, pen.height
    pen.is_mirrored = false
    local x, y = (1 + (private.tilt_x or 0)) * (1 - KNOB) / 2, (1 + (private.tilt_y or 0)) * (1 - KNOB) / 2
    pen:box("panel", 0, 0, width, height, CIRCLE)
    pen:box("surface", 1, 1, width - 2, height - 2, CIRCLE, 2)
    pen:box(
      private.finger and "accent" or "hover",
      x * width,
      y * height,
      width * KNOB,
      height * KNOB,
      CIRCLE
    )
  end,
})

widget.define("touch_button", {
  properties = {
    text = widget.text,
    control = properties.stored("control", "pad_south", function(value)
      return actions.check_name(value, actions.HOLDABLE, "key or button")
    end, widget.changed),
  },
  handlers = finger_handlers(function() end),
  size = function()
    return 72, 72
  end,
  paint = function(private, _, pen)
    pen:box(private.finger and "accent" or "hover", 0, 0, pen.width, pen.height, CIRCLE)
    pen:text("text", private.text or "", pen.width / 2, 0.5)
  end,
})

return touch
