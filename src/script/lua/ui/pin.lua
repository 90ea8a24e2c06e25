-- `pin` and `margin`: align any entity to an edge of its layer's view, or of its parent's box.

local bindings = require("bindings")
local classes = require("entity/classes")
local native = require("native")
local properties = require("entity/properties")
local store = require("entity/store")
local widget = require("ui/widget")

local pin = {}

-- In fractions of the width and the height. Some change sides in a right-to-left language.
pin.POSITIONS = {
  top_left = { 0, 0 },
  top = { 0.5, 0 },
  top_right = { 1, 0 },
  left = { 0, 0.5 },
  center = { 0.5, 0.5 },
  right = { 1, 0.5 },
  bottom_left = { 0, 1 },
  bottom = { 0.5, 1 },
  bottom_right = { 1, 1 },
  top_start = { 0, 0, is_mirrored = true },
  top_end = { 1, 0, is_mirrored = true },
  start = { 0, 0.5, is_mirrored = true },
  ["end"] = { 1, 0.5, is_mirrored = true },
  bottom_start = { 0, 1, is_mirrored = true },
  bottom_end = { 1, 1, is_mirrored = true },
}

local AXES = { { "x", "width", "anchor_x" }, { "y", "height", "anchor_y" } }
pin.AXES = AXES

---@type table<table, true>
local pinned = {}

---@param slot integer
---@param private table
local function refresh(slot, private)
  if (private.pin ~= nil) ~= (pinned[store.handles[slot]] ~= nil) then
    -- It leaves or joins the flow of a container.
    native.change_layout(slot)
    native.change_layout(native.parent(slot))
  end
  pinned[store.handles[slot]] = private.pin and true or nil
end

local stored = properties.choice("pin", nil, pin.POSITIONS, refresh)
local property = {
  get = stored.get,
  set = function(slot, value, key)
    if value ~= nil then
      return stored.set(slot, value, key)
    end
    store.private_of(slot).pin = nil
    refresh(slot, store.private_of(slot))
  end,
}

classes.add_common {
  properties = { pin = property, margin = properties.ranged("margin", 0, -1e6, 1e6, refresh) },
  refresh = refresh,
}

---@param slot integer
---@param private table
local function apply_pin(slot, private)
  local parent = native.parent(slot)
  local is_view = native.kind(parent) == bindings.kinds.scene or native.kind(parent) == bindings.kinds.layer
  local camera = is_view and store.handles[parent].camera
  local position = pin.POSITIONS[private.pin]
  position = position.is_mirrored
      and widget.current_appearance(slot).is_rtl
      and { 1 - position[1], position[2] }
    or position
  for axis, names in ipairs(AXES) do
    local fraction, room = position[axis], store.get(parent, names[2]) / (camera and camera.zoom or 1)
    local size, anchor =
      store.get(slot, names[2]) * store.get(slot, "scale_" .. names[1]), store.get(slot, names[3])
    local start = camera and camera[names[1]] - room / 2 or -room * store.get(parent, names[3])
    local corner = start + (room - math.abs(size)) * fraction + (private.margin or 0) * (1 - 2 * fraction)
    store.set(slot, names[1], corner + size * (size < 0 and anchor - 1 or anchor))
  end
end

function pin.apply_all()
  for entity in pairs(pinned) do
    if store.handles[entity[0]] ~= entity then
      pinned[entity] = nil
    elseif native.parent(entity[0]) ~= 0 then
      apply_pin(entity[0], store.private_of(entity[0]))
    end
  end
end

return pin
