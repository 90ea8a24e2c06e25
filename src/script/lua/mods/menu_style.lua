-- The mod menu's look, and its text.

local classes = require("entity/classes")
local spans = require("graphics/spans")
local theme = require("ui/theme")

local style = {}

local NOTE_SIZE, MAX_NOTE_BYTES, MAX_LINE_BYTES = 14, 1500, 200

-- Complete, since the game's theme may be made for another scale, and a mod may have broken it.
style.THEME = {}
for key, setting in pairs(theme.KEYS) do
  style.THEME[key] = setting[1]
end
style.THEME.panel, style.THEME.padding, style.THEME.gap = "#151a2c", 10, 6
-- Its own words are English.
style.THEME.direction = "ltr"

---@param text string
---@param bytes integer
---@return string
local function cut(text, bytes)
  -- Without the last character, which may be incomplete.
  return #text > bytes and string.gsub(string.sub(text, 1, bytes + 1), ".[\128-\191]*$", "") .. "…" or text
end

---Shortens a text to one line of a control.
---@param text string
---@param width number
---@return string
function style.fit(text, width)
  text = string.gsub(text, "%c", " ")
  local bytes, options = math.min(#text, MAX_LINE_BYTES), { font_size = style.THEME.font_size }
  while bytes > 1 and spans.measure(cut(text, bytes), options) > width do
    bytes = math.floor(bytes * 0.95)
  end
  return cut(text, bytes)
end

---@param label table
---@param text string It is hidden if this is empty.
function style.set_note(label, text)
  label.text, label.visible = cut(text, MAX_NOTE_BYTES), text ~= ""
end

---A paragraph in small type.
---@param width number
---@param text string
---@param color? string
---@return table
function style.note(width, text, color)
  local label =
    classes.kinds.text { width = width, font_size = NOTE_SIZE, color = color or style.THEME.muted }
  style.set_note(label, text)
  return label
end

return style
