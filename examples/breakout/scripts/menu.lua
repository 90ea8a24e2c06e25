-- What the title, the pause, the settings and the ending share.
local ms = require "moonstage"

local menu = {}

---A scene with a heading over a column of widgets, the first of which has the focus.
---@param heading string
---@param widgets ms.Widget[]
---@param on_back? fun() For Escape, and the same on a pad.
---@return ms.Scene
function menu.scene(heading, widgets, on_back)
  local scene = ms.scene { background = "#0a0724d0" }
  scene:add(ms.text {
    name = "heading",
    text = heading,
    x = 400,
    y = 170,
    font = "bold",
    font_size = 72,
    letter_spacing = 6,
    shadow_y = 5,
    shadow_color = "#ff4f9a",
  })
  local column = scene:add(ms.column { x = 400, y = 310, anchor_y = 0, width = 320, panel = true })
  for _, widget in ipairs(widgets) do
    column:add(widget)
  end
  widgets[1].focused = true
  scene:on("action_down", function(_, e)
    if e.action == "back" and on_back then
      on_back()
    end
  end)
  return scene
end

---A button that fades to another scene.
---@param text string
---@param module string
---@return ms.Button
function menu.link(text, module)
  return ms.button {
    name = text,
    text = text,
    on_click = function()
      ms.director.replace(module, nil, { transition = "cross_fade" })
    end,
  }
end

---A button that calls a function, with no arguments.
---@param text string
---@param action fun()
---@return ms.Button
function menu.button(text, action)
  return ms.button {
    name = text,
    text = text,
    on_click = function()
      action()
    end,
  }
end

return menu
