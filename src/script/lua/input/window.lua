-- `ms.window`. Changes are applied to the OS window after the tick.

local bindings = require("bindings")
local errors = require("core/errors")
local input = require("input/api")
local opaque = require("core/opaque")
local overrides = require("core/overrides")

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

for key in string.gmatch("title cursor fullscreen vsync max_fps multisampling width height density", "%S+") do
  getters[key] = function()
    return bindings.setting(key)
  end
  setters[key] = function(_, value)
    overrides.set(SETTINGS, key, value)
  end
end
setters.width, setters.height, setters.density = nil, nil, nil

function getters.focused()
  return input.has_focus
end

local Window = opaque.type("window", getters, {}, setters)

local function new()
  return Window.new(true)
end

return { new = new, members = Window.members }
