-- The controls on the screen. They show while the player uses a finger or the mouse.
local ms = require "moonstage"

local touch = { is_in_use = false }

---Keeps track of what the player pressed last.
function touch.watch()
  for event, is_pointer in pairs { pointer_down = true, key_down = false, pad_down = false } do
    ms.on(event, function()
      touch.is_in_use = is_pointer
    end)
  end
end

---@param scene ms.Scene
---@param res platformer.Assets
function touch.add_controls(scene, res)
  local theme = {
    font = res.font,
    font_size = 10,
    panel = "#2a1d3366",
    surface = "#fff4e066",
    hover = "#2a1d3399",
    accent = "#f2822ecc",
  }
  local controls = {
    ms.stick { name = "stick", pin = "bottom_left", margin = 10, width = 60, height = 60 },
    ms.touch_button {
      name = "jump",
      text = "Jump",
      pin = "bottom_right",
      margin = 14,
      width = 48,
      height = 48,
    },
    ms.touch_button {
      name = "pause",
      text = "| |",
      control = "pad_start",
      pin = "top_right",
      margin = 4,
      width = 24,
      height = 24,
    },
  }
  for _, control in ipairs(controls) do
    control.theme, control.visible = theme, touch.is_in_use
    scene.hud:add(control):on("update", function(self)
      self.visible = touch.is_in_use
    end)
  end
end

return touch
