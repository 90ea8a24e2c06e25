-- The shapes of hit boxes and bodies. They are interned, so a reload compares each as one value.

local bindings = require("bindings")
local check = require("core/check")
local errors = require("core/errors")
local interned = require("core/interned")
local native = require("native")
local store = require("entity/store")

local shapes = {}

local MAX_POLYGON_POINTS, MAX_CHAIN, MIN_SIZE, MAX_SIZE = 256, 10000, 0.01, 1e6

shapes.SHAPES = { box = true, circle = true, capsule = true, polygon = true, chain = true }
shapes.KEYS = { shape = true, x = true, y = true, width = true, height = true, radius = true, points = true }

---Rejects a polygon that intersects itself or has no area. Every pair of non-adjacent edges is tested.
---@param flat number[]
---@param name string
local function check_polygon(flat, name)
  local count, area = #flat / 2, 0
  local function vertex(index)
    return flat[index % count * 2 + 1], flat[index % count * 2 + 2]
  end
  local function side(from, other)
    local ax, ay = vertex(from)
    local bx, by = vertex(from + 1)
    local x, y = vertex(other)
    return (bx - ax) * (y - ay) - (by - ay) * (x - ax)
  end
  -- Whether the outline crosses the edge after vertex `from` exactly at vertex `other`.
  local function passes_through(from, other)
    local ax, ay = vertex(from)
    local bx, by = vertex(from + 1)
    local x, y = vertex(other)
    return side(from, other) == 0
      and side(from, other - 1) * side(from, other + 1) < 0
      and (x - ax) * (x - bx) + (y - ay) * (y - by) < 0
  end
  if count > MAX_POLYGON_POINTS then
    errors.fail("%s may have %d corners, not %d", name, MAX_POLYGON_POINTS, count)
  end
  for a = 0, count - 1 do
    area = area + side(a, 0)
    for b = a + 2, count - 1 do
      local crosses = side(a, b) * side(a, b + 1) < 0 and side(b, a) * side(b, a + 1) < 0
      if crosses or passes_through(a, b) or passes_through(b, a) then
        errors.fail(
          "%s crosses itself: the sides after points %d and %d meet; list the corners in order around it",
          name,
          a + 1,
          b + 1
        )
      end
    end
  end
  if math.abs(area) < MIN_SIZE then
    errors.fail("%s has no area: its points lie on one line", name)
  end
end

---@param flat number[]
---@param name string
local function check_chain(flat, name)
  for at = 3, #flat do
    if math.abs(flat[at] - flat[2 - at % 2]) >= MIN_SIZE then
      return
    end
  end
  errors.fail("%s has no length: its points are all in one place", name)
end

---Validates a shape's options, and returns a shape description that holds only numbers and the shape's name.
---An omitted size or list of points must be available from the entity.
---@param given table
---@param name string
---@param slot? integer
---@return table
function shapes.read(given, name, slot)
  local desc = {}
  local implied = given.points and "polygon"
    or given.radius and "circle"
    or (given.width or given.height) and "box"
  desc.shape = given.shape ~= nil and check.choice(given.shape, "shape", shapes.SHAPES) and given.shape
    or implied
    or nil
  local shape = desc.shape or slot and bindings.default_shapes[native.kind(slot)] or "box"
  for _, key in ipairs { "x", "y" } do
    desc[key] = given[key] ~= nil and check.between(given[key], key, -MAX_SIZE, MAX_SIZE) or nil
  end
  if shape == "polygon" or shape == "chain" then
    local flat = given.points == nil and slot and store.private_of(slot).points
      or check.points(given.points, "points", shape == "chain" and 2 or 3, MAX_CHAIN)
    if shape == "polygon" then
      check_polygon(flat, name)
    else
      check_chain(flat, name)
    end
    for at = 1, given.points and #flat or 0, 2 do
      desc.points = desc.points or {}
      table.insert(desc.points, { flat[at], flat[at + 1] })
    end
    return desc
  elseif given.points ~= nil then
    errors.fail("a %s has no points", shape)
  end
  for _, side in ipairs { "width", "height" } do
    desc[side] = given[side] ~= nil and check.between(given[side], side, MIN_SIZE, MAX_SIZE)
      or given.radius ~= nil and check.between(given.radius, "radius", MIN_SIZE, MAX_SIZE) * 2
      or nil
    if not desc[side] and (not slot or store.get(slot, side) == 0) then
      errors.fail(
        "%s has a %s of 0; give it one%s",
        name,
        side,
        slot and ", or give its entity a size first" or ""
      )
    end
  end
  return desc
end

---This text goes into checksums, so changing its format changes the checksum version.
---@param desc table
---@return string
local function fingerprint_of(desc)
  local pieces = { desc.shape and string.format('"shape":"%s"', desc.shape) }
  for _, key in ipairs { "x", "y", "width", "height" } do
    pieces[#pieces + 1] = desc[key] and string.format('"%s":%.17g', key, desc[key])
  end
  local points = {}
  for index, point in ipairs(desc.points or points) do
    points[index] = string.format("[%.17g,%.17g]", point[1], point[2])
  end
  pieces[#pieces + 1] = '"points":[' .. table.concat(points, ",") .. "]"
  return "{" .. table.concat(pieces, ",") .. "}"
end

---@param desc table From `read`.
---@return table
function shapes.intern(desc)
  return interned.intern("shape", fingerprint_of(desc), desc)
end

---@param list table[] From `read`.
---@return table[]
function shapes.intern_list(list)
  local fingerprints = {}
  for index, desc in ipairs(list) do
    fingerprints[index] = fingerprint_of(desc)
  end
  return interned.intern("shapes", "[" .. table.concat(fingerprints, ",") .. "]", list)
end

return shapes
