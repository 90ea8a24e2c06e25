-- The look of the game's words and menus.
local art = require "art"
local ms = require "moonstage"

local INK, CREAM, GOLD = "#1a1226", "#fff4e0", "#ffc857"

local menu = { INK = INK, GOLD = GOLD, FADE = { transition = "fade", duration = 0.5, color = INK } }

---@type ms.Theme
menu.THEME = {
  font = art.font,
  font_size = 10,
  text = CREAM,
  panel = INK .. "ee",
  surface = "#382a50",
  hover = "#6b3f58",
  pressed = "#2a1f3d",
  track = INK,
  accent = "#f2822e",
  focus = GOLD,
  radius = 3,
  padding = 6,
  gap = 4,
}

---Text that can be read over any backdrop.
menu.label = ms.text:extend { font = art.font, color = CREAM, outline = 1, outline_color = INK }

---@param text string Also its name.
---@param on_click fun()
---@return ms.Button
function menu.button(text, on_click)
  return ms.button { name = text, text = text, on_click = on_click }
end

---A column of widgets, whose first control has the focus.
---@param properties table For `ms.column`, with its children.
---@return ms.Column
function menu.column(properties)
  local column = ms.column(properties)
  column.theme = menu.THEME
  for _, child in ipairs(column:children()) do
    if child.focusable then
      child.focused = true
      break
    end
  end
  return column
end

return menu
