-- The actions of runtime.toml: what their keys are called, and the player's changes to them.
local ms = require "moonstage"

local DEFAULTS = ms.input.bindings()

local controls = {
  ACTIONS = { "walk_up", "walk_down", "walk_left", "walk_right", "attack", "use", "dash", "bag", "pause" },
}

---@param control string
---@return ms.Device
function controls.device_of(control)
  return control:find("^pad_") and "pad" or "keyboard"
end

---@return ms.Phrase
function controls.hint()
  local keys = {}
  for _, action in ipairs(controls.ACTIONS) do
    keys[action] = ms.input.prompt(action)
  end
  return ms.tr("controls-hint", keys)
end

---The way that the keys and the stick point.
---@return number x, number y
function controls.heading()
  local function held(action)
    return ms.input.down(action) and 1 or 0
  end
  return ms.input.axis("pad_left_x") + held("walk_right") - held("walk_left"),
    ms.input.axis("pad_left_y") + held("walk_down") - held("walk_up")
end

---Puts the player's bindings in the place of those of runtime.toml.
function controls.apply()
  local saved = ms.save.get("bindings", {})
  for action, default in pairs(DEFAULTS) do
    ms.input.bind(action, saved[action] or default)
  end
end

---Makes a control the action's only one on its device, and takes it from any other action.
---@param action string
---@param control string
function controls.rebind(action, control)
  local bindings = ms.input.bindings()
  for other, list in pairs(bindings) do
    for index = #list, 1, -1 do
      local is_replaced = other == action and controls.device_of(list[index]) == controls.device_of(control)
      if is_replaced or list[index] == control then
        table.remove(list, index)
      end
    end
  end
  table.insert(bindings[action], control)
  ms.save.set("bindings", bindings)
  controls.apply()
end

function controls.restore_defaults()
  ms.save.set("bindings", nil)
  controls.apply()
end

return controls
