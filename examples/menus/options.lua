-- A panel over the title, which is frozen meanwhile.
local ms = require "moonstage"

local options = {}

local function close()
  ms.director.pop(nil, { transition = "cross_fade", duration = 0.15 })
end

---@return ms.Scene
function options.scene()
  local scene = ms.scene { background = "#00000060" }
  scene.hud:add(ms.column {
    pin = "center",
    panel = true,
    width = 440,
    ms.text { text = "Options", font = "bold", font_size = 36 },
    ms.slider {
      name = "volume",
      text = "Volume",
      focused = true,
      value = ms.audio.volume("master"),
      step = 0.1,
      on_change = function(_, value)
        ms.audio.set_volume("master", value)
      end,
    },
    ms.toggle {
      text = "Full screen",
      value = ms.window.fullscreen,
      on_change = function(_, value)
        ms.window.fullscreen = value
      end,
    },
    ms.toggle {
      text = "Vsync",
      value = ms.window.vsync,
      on_change = function(_, value)
        ms.window.vsync = value
      end,
    },
    ms.text_field {
      placeholder = "Your name",
      value = ms.save.get("name", ""),
      max_length = 16,
      on_change = function(_, value)
        ms.save.set("name", value ~= "" and value or nil)
      end,
    },
    ms.button { text = "Back", on_click = close, theme = { surface = "#2f8f76", hover = "#35a883" } },
  })
  scene:on("action_down", function(_, e)
    if e.action == "back" then
      close()
    end
  end)
  return scene
end

return options
