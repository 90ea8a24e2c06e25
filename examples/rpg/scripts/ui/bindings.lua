-- The page of the settings on which the player chooses a key and a gamepad button for each action.
local controls = require "controls"
local menu = require "ui.menu"
local ms = require "moonstage"

local DEVICES = { "keyboard", "pad" }

local bindings = {}

---@param action string
---@param device ms.Device
---@return ms.Button
local function binding_button(action, device)
  local prompt = ms.input.prompt(action, device)
  return ms.button {
    name = action .. " " .. device,
    text = prompt,
    width = 104,
    on_click = function(self)
      self.text = ms.tr("press-" .. device)
      ms.input.capture(function(control)
        -- Anything else cancels, so that no device can be left with no way out.
        if controls.device_of(control) == device and control ~= "escape" and not control:find("^mouse_") then
          controls.rebind(action, control)
        end
        self.text = prompt
      end)
    end,
  }
end

---@return ms.Column
function bindings.page()
  local list = ms.list { columns = 3, height = 121, gap = 2, ms.label { grow = 1 } }
  for _, device in ipairs(DEVICES) do
    list:add(menu.note { text = ms.tr("device-" .. device), align = "center" })
  end
  for _, action in ipairs(controls.ACTIONS) do
    list:add(ms.label { text = ms.tr("action-" .. action:gsub("_", "-")) })
    for _, device in ipairs(DEVICES) do
      list:add(binding_button(action, device))
    end
  end
  local restore = menu.button("restore-defaults", nil, controls.restore_defaults)
  restore.tooltip = ms.tr "tip-restore-defaults"
  return ms.column { list, menu.note { text = ms.tr "binding-hint", align = "center" }, restore }
end

return bindings
