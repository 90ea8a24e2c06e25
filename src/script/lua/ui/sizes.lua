-- A widget's size on each axis, which is automatic until a script sets it.

local pin = require("ui/pin")
local store = require("entity/store")
local widget = require("ui/widget")

local sizes = {}

local FITTED = { "fitted_width", "fitted_height" }

---@param slot integer
---@param axis integer
---@return number
function sizes.actual(slot, axis)
  return store.get(slot, pin.AXES[axis][2])
end

---@param slot integer
---@param axis integer
---@return boolean
function sizes.is_automatic(slot, axis)
  local length = sizes.actual(slot, axis)
  return widget.kind_of(slot) ~= nil and (length == 0 or length == store.private_of(slot)[FITTED[axis]])
end

---The size that any entity asks of its container.
---@param slot integer
---@param axis integer
---@return number
function sizes.preferred(slot, axis)
  return sizes.is_automatic(slot, axis) and widget.drawn[store.handles[slot]].preferred[axis]
    or sizes.actual(slot, axis)
end

---Gives a widget a size, unless a script has set its own.
---@param slot integer
---@param axis integer
---@param length number
function sizes.fit(slot, axis, length)
  if sizes.is_automatic(slot, axis) then
    length = math.max(length, 0)
    store.set(slot, pin.AXES[axis][2], length)
    store.private_of(slot)[FITTED[axis]] = length
  end
end

---Its share of the room that is left over on an axis.
---@param slot integer
---@param axis integer
---@return number
function sizes.growth(slot, axis)
  return sizes.is_automatic(slot, axis) and store.private_of(slot).grow or 0
end

---@param slot integer
---@return boolean
function sizes.can_wrap(slot)
  return sizes.is_automatic(slot, 1) and assert(widget.kind_of(slot)).height_for ~= nil
end

---Puts a child's box at an offset from the corner of its parent's.
---@param slot integer
---@param parent integer
---@param axis integer
---@param offset number
function sizes.place(slot, parent, axis, offset)
  local names = pin.AXES[axis]
  local start = -store.get(parent, names[2]) * store.get(parent, names[3])
  store.set(slot, names[1], start + offset + store.get(slot, names[2]) * store.get(slot, names[3]))
end

return sizes
