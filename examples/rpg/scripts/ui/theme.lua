-- The look of every widget, of the markup's tags and of the pointer.
local art = require "art"
local ms = require "moonstage"

local theme = { INK = "#1a1226", CREAM = "#fff4e0", GOLD = "#ffc857", MUTED = "#a898c8" }

---@param image ms.Image
---@param names string[] One for each frame.
---@return table<string, ms.Picture>
local function name_frames(image, names)
  local pictures = {}
  for frame, name in ipairs(names) do
    pictures[name] = { image = image, frame = frame }
  end
  return pictures
end

-- stylua: ignore
local icons = name_frames(art.icons, {
  "knob", "knob_hover", "check_off", "check_on", "arrow",
  "play", "settings", "scores", "quit", "bag", "coin", "heart", "ember", "sword", "pause",
})
theme.icons = icons

-- These frames are named after the theme's fields.
local SKIN = { "panel", "surface", "hover", "pressed", "disabled", "focus", "field", "selected", "popup" }
for image, fields in pairs { [art.skin] = SKIN, [art.bars] = { "track", "accent", "scroll_bar" } } do
  for field, picture in pairs(name_frames(image, fields)) do
    ms.theme[field] = picture
  end
end
ms.theme.knob = { normal = icons.knob, hover = icons.knob_hover }
ms.theme.check_off, ms.theme.check_on, ms.theme.arrow = icons.check_off, icons.check_on, icons.arrow
ms.theme.text = { normal = theme.CREAM, pressed = theme.GOLD, disabled = "#6c6480" }
ms.theme.muted, ms.theme.selection = theme.MUTED, "#f2822e80"
ms.theme.font_size, ms.theme.padding, ms.theme.gap = 9, 6, 3

ms.text_styles.gold = { color = theme.GOLD }
ms.text_styles.big = { scale = 1.35 }
for _, name in ipairs { "coin", "heart", "ember", "sword" } do
  ms.text_styles[name] = { image = art.icons, frame = icons[name].frame, font_size = 12 }
end

ms.window.cursor = { image = art.cursor, scale = 3 }

return theme
