-- Records a widget's draw commands. Coordinates start at its top left corner, or at its top right one if it is mirrored.

local assets = require("storage/assets")
local bindings = require("bindings")
local fonts = require("graphics/fonts")
local looks = require("ui/looks")
local native = require("native")
local spans = require("graphics/spans")
local store = require("entity/store")

---@class WidgetPen
---@field slot integer
---@field left number
---@field top number
---@field width number
---@field height number
---@field appearance table
---@field is_mirrored boolean
---@field state "normal"|"hover"|"pressed"|"disabled"
local Pen = {}
Pen.__index = Pen

Pen.CIRCLE = -1

-- What is drawn for a part that the theme leaves out.
local STAND_INS =
  { field = "track", selected = "hover", popup = "panel", scroll_bar = "muted", knob = "text" }
local BACKGROUNDS = { normal = "surface", hover = "hover", pressed = "pressed" }
local DISABLED_FADE = 0.55

---@param slot integer
---@param appearance table
---@return WidgetPen
function Pen.new(slot, appearance)
  local width, height = store.get(slot, "width"), store.get(slot, "height")
  return setmetatable({
    slot = slot,
    left = -width * store.get(slot, "anchor_x"),
    top = -height * store.get(slot, "anchor_y"),
    width = width,
    height = height,
    appearance = appearance,
    is_mirrored = appearance.is_rtl,
    state = "normal",
  }, Pen)
end

---The arguments with which the bindings lay out a text in a theme's font.
---@param text string|table
---@param appearance table
---@param width? number To wrap at.
---@param align? string
---@return string|table content, number[] style, integer font, number? width
function Pen.paragraph(text, appearance, width, align)
  local font, content =
    fonts.loaded(appearance.font, "the theme's font"), spans.content(text, appearance.font_size)
  local style = fonts.style({ font = appearance.font, font_size = appearance.font_size, align = align }, font)
  return content, style, font and font.id or 0, width
end

---@param text string|table
---@param appearance table
---@param width? number
---@return number width, number height
function Pen.measure(text, appearance, width)
  return bindings.measure_text(Pen.paragraph(text, appearance, width))
end

---Where something of this width goes in the entity's own space.
---@param x number
---@param width number
---@return number
function Pen:place(x, width)
  return self.left + (self.is_mirrored and self.width - x - width or x)
end

---A pen for a part of this one's box.
---@param x number
---@param y number
---@param width number
---@param height number
---@param state? string
---@return WidgetPen
function Pen:within(x, y, width, height, state)
  local part = { left = self:place(x, width), top = self.top + y, width = width, height = height }
  part.slot, part.appearance, part.is_mirrored = self.slot, self.appearance, self.is_mirrored
  part.state = self.state == "disabled" and self.state or state or self.state
  return setmetatable(part, Pen)
end

---@param look string|Look The name of a part of the theme, or a look.
---@return number color, Picture? picture
function Pen:choose(look)
  local name = look
  look = type(look) == "string" and (self.appearance[look] or self.appearance[STAND_INS[look]]) or look
  local chosen, is_for_state = looks.in_state(look --[[@as Look]], self.state)
  local picture = type(chosen) == "table" and chosen or nil
  local color = picture and picture.color or chosen --[[@as number]]
  if self.state == "disabled" and not is_for_state and name ~= "disabled" then
    color = color - math.floor(color / 2 ^ 24 * DISABLED_FADE) * 2 ^ 24
  end
  return color, picture
end

---@param look string|Look
---@param x number
---@param y number
---@param width number
---@param height number
---@param radius number Of a colour's corners.
---@param line? number The width of a colour's outline, which is then not filled.
function Pen:box(look, x, y, width, height, radius, line)
  if width <= 0 or height <= 0 then
    return
  end
  local color, picture = self:choose(look)
  x, y = self:place(x, width), self.top + y
  if picture then
    local image = assert(assets.inside(picture.image, "image"))
    native.draw_image(
      self.slot,
      image.id,
      picture.frame - 1,
      x,
      y,
      width,
      height,
      self.appearance.art_scale,
      color
    )
  else
    native.draw_primitive(self.slot, x, y, width, height, radius, line or 0, color)
  end
end

---@param look string|Look
---@param radius? number
function Pen:fill(look, radius)
  self:box(look, 0, 0, self.width, self.height, radius or self.appearance.radius)
end

---Draws an image at its natural size, centred on a point.
---@param look Look
---@param x number
---@param y number
function Pen:icon(look, x, y)
  local width, height = looks.size_of(looks.in_state(look, self.state), self.appearance.art_scale)
  self:box(look, x - width / 2, y - height / 2, width, height, 0)
end

---Draws one paragraph that is centred from top to bottom.
---@param color string
---@param text string|table
---@param x number
---@param fraction? number The fraction of the text's width that lies before `x`.
function Pen:text(color, text, x, fraction)
  local width, height = Pen.measure(text, self.appearance)
  x = self:place(x - width * (fraction or 0), width)
  bindings.draw_text(
    self.slot,
    x,
    self.top + (self.height - height) / 2,
    (self:choose(color)),
    Pen.paragraph(text, self.appearance)
  )
end

---Like `text`, but what is wider than `room` ends in an ellipsis.
---@param color string
---@param text string|table
---@param x number
---@param room number
function Pen:short_text(color, text, x, room)
  if Pen.measure(text, self.appearance) > room + 0.5 then
    local plain = spans.plain_text(text)
    local ends, low = bindings.grapheme_ends(plain), 0
    local high = #ends
    while low < high do
      local middle = math.ceil((low + high) / 2)
      local fits = Pen.measure(string.sub(plain, 1, ends[middle]) .. "…", self.appearance) <= room
      low, high = fits and middle or low, fits and high or middle - 1
    end
    text = string.sub(plain, 1, ends[low] or 0) .. "…"
  end
  self:text(color, text, x)
end

---Draws a text that wraps at the pen's width, and is centred from top to bottom.
---@param color string|Look
---@param text string|table
---@param align "start"|"center"|"end"
function Pen:wrapped_text(color, text, align)
  local side = align == "center" and align or (align == "start") == self.is_mirrored and "right" or "left"
  local top = self.top + (self.height - select(2, Pen.measure(text, self.appearance, self.width))) / 2
  bindings.draw_text(
    self.slot,
    self.left,
    top,
    (self:choose(color)),
    Pen.paragraph(text, self.appearance, self.width, side)
  )
end

---Draws a triangle that points down.
---@param color string
---@param x number
---@param y number
---@param width number
function Pen:arrow(color, x, y, width)
  local left, top = self:place(x - width / 2, width), self.top + y - width / 4
  local brush = { target = self.slot, filled = true, thickness = 0, packed_color = self:choose(color) }
  bindings.draw_path(brush, { left, top, left + width, top, left + width / 2, top + width / 2 }, true)
end

function Pen:focus_ring()
  local inset = select(2, self:choose("focus")) and 0 or 1
  self:box(
    "focus",
    inset,
    inset,
    self.width - 2 * inset,
    self.height - 2 * inset,
    math.max(self.appearance.radius - 1, 0),
    2
  )
end

---Draws a control's background, and its focus ring.
---@param private table
---@param look? string
function Pen:background(private, look)
  self:fill(look or BACKGROUNDS[self.state] or self.appearance.disabled and "disabled" or "surface")
  if private.focused then
    self:focus_ring()
  end
end

return Pen
