-- The brush: records draw commands in a `draw` handler, or paints pixels on an image from `load.blank`.
--
-- Draw handlers run once per tick, however many frames are shown, so the frame rate cannot affect determinism.

local assets = require("storage/assets")
local bindings = require("bindings")
local check = require("core/check")
local errors = require("core/errors")
local events = require("entity/events")
local fonts = require("graphics/fonts")
local native = require("native")
local opaque = require("core/opaque")
local shapes = require("graphics/shapes")
local store = require("entity/store")

local coordinate = check.coordinate

local brush = {}

-- The limit per entity per tick. A path counts once for each point, and text once for each byte.
local MAX_COMMANDS = 200000
local MAX_LINE_POINTS, WHITE, ELLIPSE = 10000, 0xffffffff, -1

---A brush's state. `draw_path` in src/script/bindings/brush.rs reads several of these fields by name.
---@class Pen
---@field target integer An entity's slot, or an image's asset id.
---@field entity? table|false
---@field image? Asset
---@field paints boolean True if the target is an image.
---@field commands integer
---@field ink number The colour, packed.
---@field color any
---@field filled boolean
---@field erases boolean
---@field thickness number
---@field font any
---@field font_size number?

---@param pen table
---@return Pen
local function reset(pen)
  pen.commands, pen.ink, pen.color, pen.filled, pen.erases = 0, WHITE, "#ffffff", true, false
  pen.thickness, pen.font, pen.font_size = 1, "sans", nil
  return pen
end

---@param pen Pen
---@param commands integer
local function prepare(pen, commands)
  if pen.image then
    pen.target = assets.loaded(pen.image).id
    native.set_smooth(pen.target, not pen.image.options.is_nearest)
  elseif store.handles[pen.target] ~= pen.entity or not pen.entity then
    errors.fail("this brush works only during a draw handler, while its entity lives")
  elseif pen.commands + commands > MAX_COMMANDS then
    errors.fail("an entity may draw %d shapes, points and letters in a tick", MAX_COMMANDS)
  end
  pen.commands = pen.commands + commands
end

---@param pen Pen
---@param x number
---@param y number
---@param width number
---@param height number
---@param radius number
local function primitive(pen, x, y, width, height, radius)
  prepare(pen, 1)
  local line = pen.filled and 0 or math.max(pen.thickness, 1e-6)
  if pen.paints then
    native.paint_primitive(pen.target, x, y, width, height, radius, line, pen.ink, pen.erases)
  else
    native.draw_primitive(pen.target, x, y, width, height, radius, line, pen.ink)
  end
end

---@param pen Pen
---@param is_closed boolean
---@param first any A list of points, or the first of their coordinates.
---@param ... any
local function path(pen, is_closed, first, ...)
  local points = first
  if type(first) ~= "table" then
    local flat = { first, ... }
    points = {}
    for at = 1, select("#", ...) + 1, 2 do
      points[#points + 1] = { flat[at], flat[at + 1] }
    end
  end
  local flat =
    check.points(points, "points", is_closed and 3 or 2, is_closed and shapes.MAX_CORNERS or MAX_LINE_POINTS)
  prepare(pen, #flat / 2)
  local problem = (pen.thickness > 0 or is_closed and pen.filled) and bindings.draw_path(pen, flat, is_closed)
  if problem then
    errors.fail("%s", problem)
  end
end

local methods = {}

function methods.rect(pen, x, y, width, height, radius)
  radius = check.between(radius or 0, "the corners' radius", 0, 1e7)
  primitive(
    pen,
    coordinate(x, "x"),
    coordinate(y, "y"),
    coordinate(width, "width"),
    coordinate(height, "height"),
    radius
  )
end

function methods.ellipse(pen, x, y, radius_x, radius_y)
  radius_x, radius_y =
    check.between(radius_x, "the radius", 0, 1e7), check.between(radius_y, "the radius", 0, 1e7)
  primitive(
    pen,
    coordinate(x, "x") - radius_x,
    coordinate(y, "y") - radius_y,
    radius_x * 2,
    radius_y * 2,
    ELLIPSE
  )
end

function methods.circle(pen, x, y, radius)
  methods.ellipse(pen, x, y, radius, radius)
end

function methods.line(pen, ...)
  path(pen, false, ...)
end

function methods.polygon(pen, ...)
  path(pen, true, ...)
end

---@param pen Pen
---@param method string
local function refuse_painting(pen, method)
  if pen.paints then
    errors.fail("%s cannot be painted on an image; draw it in a draw handler, or on an ms.canvas", method)
  end
end

function methods.image(pen, value, x, y, width, height, frame)
  refuse_painting(pen, "an image")
  local image = assets.inside(value, "image")
  if not image then
    return check.refuse("the image", "one from load.image", value)
  end
  width, height =
    coordinate(width or image.metadata.width, "width"), coordinate(height or image.metadata.height, "height")
  frame = check.whole(frame or 1, "frame", 1, image.metadata.frames) - 1
  prepare(pen, 1)
  native.draw_image(
    pen.target,
    image.id,
    frame,
    coordinate(x, "x"),
    coordinate(y, "y"),
    width,
    height,
    pen.ink
  )
end

function methods.text(pen, text, x, y)
  refuse_painting(pen, "text")
  local font = fonts.loaded(pen.font, "font")
  text = fonts.text_of(text, "the text")
  prepare(pen, #text + 1)
  bindings.draw_text(
    pen.target,
    text,
    fonts.style(pen, font),
    font and font.id or 0,
    coordinate(x, "x"),
    coordinate(y, "y"),
    pen.ink
  )
end

local setters = {
  color = function(pen, value)
    if value ~= pen.color or type(value) ~= "string" then
      pen.ink, pen.color = check.packed_color(value, "color"), value
    end
  end,
  filled = function(pen, value)
    pen.filled = check.boolean(value, "filled")
  end,
  erases = function(pen, value)
    if check.boolean(value, "erases") and not pen.paints then
      errors.fail('only the brush of an image erases; on a canvas, give an entity blend = "erase"')
    end
    pen.erases = value
  end,
  thickness = function(pen, value)
    pen.thickness = check.between(value, "thickness", 0, shapes.MAX_THICKNESS)
  end,
  font = function(pen, value)
    fonts.loaded(value, "font")
    pen.font = value
  end,
  font_size = function(pen, value)
    pen.font_size = check.between(value, "font_size", unpack(fonts.RANGES.font_size))
  end,
}

local Brush = opaque.type("brush", opaque.getters(unpack(errors.keys_of(setters))), methods, setters)
brush.members = Brush.members

---@param image Asset
---@return table
function brush.for_image(image)
  return Brush.new(reset { image = image, paints = true })
end

local pen = reset { target = 0, entity = false, paints = false }
local shared = Brush.new(pen)

---@type table[] The entities that had a draw handler in the previous tick.
local drawers = {}

function brush.run_handlers()
  if not drawers[1] and not events.has_subscribers("draw") then
    return
  end
  for _, entity in ipairs(drawers) do
    if store.handles[entity[0]] == entity and not events.has_listener(entity[0], "draw") then
      native.clear_drawing(entity[0])
      native.set_render_flag(entity[0], bindings.render_flags.draws, false)
    end
  end
  drawers = events.by_age("draw")
  for _, entity in ipairs(drawers) do
    local slot = entity[0]
    -- A paused or frozen entity keeps its previous draw commands.
    if store.handles[slot] == entity and bit.band(store.flags[slot], bindings.flags.running) ~= 0 then
      native.clear_drawing(slot)
      native.set_render_flag(slot, bindings.render_flags.draws, true)
      reset(pen).target, pen.entity = slot, entity
      events.emit(slot, "draw", shared)
      pen.entity = false
    end
  end
end

return brush
