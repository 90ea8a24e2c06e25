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
local shapes = require("graphics/shape")
local spans = require("graphics/spans")
local store = require("entity/store")

local coordinate = check.coordinate

local brush = {}

-- The limit per entity per tick. A path counts once for each point, and text once for each byte.
local MAX_COMMANDS = 200000
local MAX_LINE_POINTS, WHITE, ELLIPSE = 10000, 0xffffffff, -1

---A brush's state. `draw_path` in src/script/bindings/brush.rs reads several of these fields by name.
---@class BrushState
---@field target integer An entity's slot, or an image's asset id.
---@field entity? table|false
---@field image? Asset
---@field is_on_image boolean True if the target is an image.
---@field commands integer
---@field packed_color number The colour, packed.
---@field color any
---@field filled boolean
---@field erases boolean
---@field thickness number
---@field font any
---@field font_size number?

---@param state table
---@return BrushState
local function reset(state)
  state.commands, state.packed_color, state.color, state.filled, state.erases =
    0, WHITE, "#ffffff", true, false
  state.thickness, state.font, state.font_size = 1, "sans", nil
  return state
end

---@param state BrushState
---@param commands integer
local function prepare(state, commands)
  if state.image then
    state.target = assets.loaded(state.image).id
    native.set_smooth(state.target, not state.image.options.is_nearest)
  elseif store.handles[state.target] ~= state.entity or not state.entity then
    errors.fail("this brush works only during a draw handler, while its entity lives")
  elseif state.commands + commands > MAX_COMMANDS then
    errors.fail("an entity may draw %d shapes, points and letters in a tick", MAX_COMMANDS)
  end
  state.commands = state.commands + commands
end

---@param state BrushState
---@param x number
---@param y number
---@param width number
---@param height number
---@param radius number
local function primitive(state, x, y, width, height, radius)
  prepare(state, 1)
  local line = state.filled and 0 or math.max(state.thickness, 1e-6)
  if state.is_on_image then
    native.paint_primitive(state.target, x, y, width, height, radius, line, state.packed_color, state.erases)
  else
    native.draw_primitive(state.target, x, y, width, height, radius, line, state.packed_color)
  end
end

---@param state BrushState
---@param is_closed boolean
---@param first any A list of points, or the first of their coordinates.
---@param ... any
local function path(state, is_closed, first, ...)
  local points = first
  if type(first) ~= "table" then
    local flat = { first, ... }
    points = {}
    for at = 1, select("#", ...) + 1, 2 do
      points[#points + 1] = { flat[at], flat[at + 1] }
    end
  end
  local flat = check.points(
    points,
    "points",
    is_closed and 3 or 2,
    is_closed and shapes.MAX_POLYGON_POINTS or MAX_LINE_POINTS
  )
  prepare(state, #flat / 2)
  local problem = (state.thickness > 0 or is_closed and state.filled)
    and bindings.draw_path(state, flat, is_closed)
  if problem then
    errors.fail("%s", problem)
  end
end

local methods = {}

function methods.rect(state, x, y, width, height, radius)
  radius = check.between(radius or 0, "the corners' radius", 0, 1e7)
  primitive(
    state,
    coordinate(x, "x"),
    coordinate(y, "y"),
    coordinate(width, "width"),
    coordinate(height, "height"),
    radius
  )
end

function methods.ellipse(state, x, y, radius_x, radius_y)
  radius_x, radius_y =
    check.between(radius_x, "the radius", 0, 1e7), check.between(radius_y, "the radius", 0, 1e7)
  primitive(
    state,
    coordinate(x, "x") - radius_x,
    coordinate(y, "y") - radius_y,
    radius_x * 2,
    radius_y * 2,
    ELLIPSE
  )
end

function methods.circle(state, x, y, radius)
  methods.ellipse(state, x, y, radius, radius)
end

function methods.line(state, ...)
  path(state, false, ...)
end

function methods.polygon(state, ...)
  path(state, true, ...)
end

---@param state BrushState
---@param method string
local function reject_if_image(state, method)
  if state.is_on_image then
    errors.fail("%s cannot be painted on an image; draw it in a draw handler, or on an ms.canvas", method)
  end
end

function methods.image(state, value, x, y, width, height, frame)
  reject_if_image(state, "an image")
  local image = assets.inside(value, "image")
  if not image then
    return check.refuse("the image", "one from load.image", value)
  end
  width, height =
    coordinate(width or image.metadata.width, "width"), coordinate(height or image.metadata.height, "height")
  frame = check.whole(frame or 1, "frame", 1, image.metadata.frames) - 1
  prepare(state, 1)
  native.draw_image(
    state.target,
    image.id,
    frame,
    coordinate(x, "x"),
    coordinate(y, "y"),
    width,
    height,
    1,
    state.packed_color
  )
end

function methods.text(state, text, x, y)
  reject_if_image(state, "text")
  local font = fonts.loaded(state.font, "font")
  text = spans.check_text(text, "the text")
  prepare(state, #spans.plain_text(text) + 1)
  local content = spans.content(text, state.font_size or fonts.size_of(font))
  x, y = coordinate(x, "x"), coordinate(y, "y")
  bindings.draw_text(
    state.target,
    x,
    y,
    state.packed_color,
    content,
    fonts.style(state, font),
    font and font.id or 0
  )
end

local setters = {
  color = function(state, value)
    if value ~= state.color or type(value) ~= "string" then
      state.packed_color, state.color = check.packed_color(value, "color"), value
    end
  end,
  filled = function(state, value)
    state.filled = check.boolean(value, "filled")
  end,
  erases = function(state, value)
    if check.boolean(value, "erases") and not state.is_on_image then
      errors.fail('only the brush of an image erases; on a canvas, give an entity blend = "erase"')
    end
    state.erases = value
  end,
  thickness = function(state, value)
    state.thickness = check.between(value, "thickness", 0, shapes.MAX_THICKNESS)
  end,
  font = function(state, value)
    fonts.loaded(value, "font")
    state.font = value
  end,
  font_size = function(state, value)
    state.font_size = check.between(value, "font_size", unpack(fonts.RANGES.font_size))
  end,
}

local Brush = opaque.type("brush", opaque.getters(unpack(errors.keys_of(setters))), methods, setters)
brush.members = Brush.members

---@param image Asset
---@return table
function brush.for_image(image)
  return Brush.new(reset { image = image, is_on_image = true })
end

local state = reset { target = 0, entity = false, is_on_image = false }
local shared = Brush.new(state)

---@type table[] The entities that had a draw handler in the previous tick.
local drawing_entities = {}

function brush.run_handlers()
  if not drawing_entities[1] and not events.has_subscribers("draw") then
    return
  end
  for _, entity in ipairs(drawing_entities) do
    if store.handles[entity[0]] == entity and not events.has_listener(entity[0], "draw") then
      native.clear_drawing(entity[0])
      native.set_render_flag(entity[0], bindings.render_flags.draws, false)
    end
  end
  drawing_entities = events.subscribers_by_age("draw")
  for _, entity in ipairs(drawing_entities) do
    local slot = entity[0]
    -- A paused or frozen entity keeps its previous draw commands.
    if store.handles[slot] == entity and bit.band(store.flags[slot], bindings.flags.running) ~= 0 then
      native.clear_drawing(slot)
      native.set_render_flag(slot, bindings.render_flags.draws, true)
      reset(state).target, state.entity = slot, entity
      events.emit(slot, "draw", shared)
      state.entity = false
    end
  end
end

return brush
