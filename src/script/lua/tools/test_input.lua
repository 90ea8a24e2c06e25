-- The methods of `t` that simulate player input and system events.

local actions = require("input/actions")
local bindings = require("bindings")
local check = require("core/check")
local native = require("native")
local store = require("entity/store")

local test_input = {}

test_input.INSET_KEYS = { left = true, top = true, right = true, bottom = true }

---@param methods table<string, function>
---@param send_request fun(request: table): any
function test_input.install(methods, send_request)
  ---@param kind string
  ---@param event table
  local function inject(kind, event)
    event.kind = kind
    send_request { request = "input", event = event }
  end

  for name, state in pairs { key_down = "down", key_up = "up", key_repeat = "repeats" } do
    methods[name] = function(key, label)
      actions.check_name(key, bindings.keys)
      inject("key", {
        key = key,
        label = check.string(label or key, "the label"),
        down = state ~= "up",
        repeats = state == "repeats",
      })
    end
  end

  function methods.press(key, label)
    methods.key_down(key, label)
    methods.key_up(key, label)
  end

  function methods.type(text)
    inject("text", { text = check.string(text, "the text") })
  end

  function methods.compose(text)
    inject("composition", { text = check.string(text, "the text") })
  end

  ---@param phase string
  ---@param x any
  ---@param y any
  ---@param event table
  local function point(phase, x, y, event)
    event.phase, event.x, event.y = phase, check.number(x, "x"), check.number(y, "y")
    inject("pointer", event)
  end

  for _, phase in ipairs { "down", "move", "up" } do
    methods["pointer_" .. phase] = function(x, y, button)
      check.choice(button or "left", "the button", bindings.buttons)
      point(phase, x, y, { button = button })
    end
    methods["touch_" .. phase] = function(finger, x, y)
      point(phase, x, y, { touch = check.whole(finger, "the finger's number", 0, 2 ^ 31) })
    end
  end

  function methods.pointer_leave()
    point("gone", 0, 0, {})
  end

  function methods.touch_cancel(finger)
    point("gone", 0, 0, { touch = check.whole(finger, "the finger's number", 0, 2 ^ 31) })
  end

  function methods.click(x, y, button)
    methods.pointer_down(x, y, button)
    methods.pointer_up(x, y, button)
  end

  function methods.position_of(entity)
    local slot = store.slot_of_argument(entity, "position_of's argument")
    local x, y = entity.width * (0.5 - entity.anchor_x), entity.height * (0.5 - entity.anchor_y)
    x, y = native.to_scene(slot, x, y), native.result_y()
    return native.convert(native.layer_of(slot), x, y, true, false), native.result_y()
  end

  function methods.pointer_motion(dx, dy)
    inject("motion", { dx = check.number(dx, "dx"), dy = check.number(dy, "dy") })
  end

  function methods.wheel(dx, dy)
    inject("wheel", { dx = check.number(dx, "dx"), dy = check.number(dy, "dy") })
  end

  ---@param device any
  ---@return integer
  local function pad(device)
    return check.whole(device or 1, "the pad", 1, 1000)
  end

  function methods.pad_connect(device, name)
    inject("pad_connected", { device = pad(device), name = check.string(name or "Gamepad", "the name") })
  end

  function methods.pad_disconnect(device)
    inject("pad_disconnected", { device = pad(device) })
  end

  for name, value in pairs { pad_down = 1, pad_up = 0 } do
    methods[name] = function(button, device)
      inject("pad_changed", {
        device = pad(device),
        control = actions.check_name(button, bindings.pad_buttons, "pad button"),
        value = value,
      })
    end
  end

  function methods.pad_axis(axis, value, device)
    actions.check_name(axis, bindings.pad_axes, "stick or trigger")
    inject(
      "pad_changed",
      { device = pad(device), control = axis, value = check.between(value, "the value", -1, 1) }
    )
  end

  function methods.focus(focused)
    inject("focus", { focused = check.boolean(focused, "focus's argument") })
  end

  function methods.tilt(x, y, z)
    x, y = check.between(x, "x", -1, 1), check.between(y, "y", -1, 1)
    z = check.between(z or math.sqrt(math.max(1 - x * x - y * y, 0)), "z", -1, 1)
    inject("tilt", { x = x, y = y, z = z })
  end

  function methods.resize(width, height, density, covered)
    width, height = check.whole(width, "the width", 1, 8192), check.whole(height, "the height", 1, 8192)
    covered = check.options(covered, "resize", test_input.INSET_KEYS)
    local insets = {}
    for index, side in ipairs { "left", "top", "right", "bottom" } do
      insets[index] = check.whole(covered[side] or 0, side, 0, index % 2 == 1 and width or height)
    end
    send_request {
      request = "resize",
      width = width,
      height = height,
      density = check.between(density or 1, "the density", 0.25, 8),
      insets = insets,
    }
  end

  for name, suspended in pairs { suspend = true, resume = false } do
    methods[name] = function()
      send_request { request = "suspend", suspended = suspended }
    end
  end

  for _, request in ipairs { "close", "lose_device", "stats", "toasts" } do
    methods[request] = function()
      return send_request { request = request }
    end
  end
end

return test_input
