-- `ms.window`. Changes are applied to the OS window after the tick.

local bindings = require("bindings")
local check = require("core/check")
local cursor = require("input/cursor")
local errors = require("core/errors")
local input = require("input/api")
local journal = require("core/journal")
local opaque = require("core/opaque")
local overrides = require("core/overrides")
local phrase = require("core/phrase")

---@type Overridable
local SETTINGS = {
  read = bindings.setting,
  write = function(key, value)
    local problem = bindings.set_setting(key, value)
    if problem then
      errors.fail("%s", problem)
    end
  end,
}

local getters, setters = {}, {}

for key in
  string.gmatch("title pointer_locked fullscreen vsync max_fps multisampling width height density", "%S+")
do
  getters[key] = function()
    return bindings.setting(key)
  end
  setters[key] = function(_, value)
    overrides.set(SETTINGS, key, value)
  end
end
function setters.title(_, value)
  overrides.set(SETTINGS, "title", phrase.inside(value) and tostring(value) or value)
end
setters.width, setters.height, setters.density = nil, nil, nil

function getters.focused()
  return input.has_focus
end

function getters.safe_area()
  return bindings.safe_area()
end

function getters.cursor()
  return cursor.get() or bindings.setting("cursor")
end

function setters.cursor(_, value)
  if type(value) ~= "table" then
    overrides.set(SETTINGS, "cursor", value)
  end
  cursor.set(type(value) == "table" and value or nil)
end

function getters.monitors()
  return (bindings.parse_data("json", journal.external_text("monitors", bindings.monitors)))
end

function getters.monitor()
  for number, monitor in ipairs(getters.monitors()) do
    if monitor.has_window then
      return number
    end
  end
  return 1
end

function setters.monitor(_, value)
  SETTINGS.write("monitor", value)
  bindings.request_placement(1)
end

local methods = {}

function methods.resize(_, width, height)
  width, height = check.whole(width, "the width", 1, 8192), check.whole(height, "the height", 1, 8192)
  SETTINGS.write("window_width", width)
  SETTINGS.write("window_height", height)
  bindings.request_placement(0)
end

local Window = opaque.type("window", getters, methods, setters)

local function new()
  return Window.new(true)
end

return { new = new, members = Window.members }
