-- The shapes of hit boxes and bodies. Each is kept as JSON, which a reload compares as one value.

local check = require("check")
local errors = require("errors")
local host = require("host")
local native = require("native")
local store = require("store")

local forms = {}

local MAX_CORNERS, MAX_CHAIN, SMALLEST, LARGEST = 256, 10000, 0.01, 1e6

forms.SHAPES = { box = true, circle = true, capsule = true, polygon = true, chain = true }
forms.KEYS = { shape = true, x = true, y = true, width = true, height = true, radius = true, points = true }

local BY_KIND =
  { [host.kinds.circle] = "circle", [host.kinds.polygon] = "polygon", [host.kinds.line] = "chain" }

---Refuses a polygon that crosses itself or has no area.
---@param flat number[]
---@param name string
local function check_polygon(flat, name)
  local count, area = #flat / 2, 0
  local function corner(index)
    return flat[index % count * 2 + 1], flat[index % count * 2 + 2]
  end
  local function side(from, other)
    local ax, ay = corner(from)
    local bx, by = corner(from + 1)
    local x, y = corner(other)
    return (bx - ax) * (y - ay) - (by - ay) * (x - ax)
  end
  -- Whether the outline goes through a side exactly at another of its corners.
  local function passes_through(from, other)
    local ax, ay = corner(from)
    local bx, by = corner(from + 1)
    local x, y = corner(other)
    return side(from, other) == 0
      and side(from, other - 1) * side(from, other + 1) < 0
      and (x - ax) * (x - bx) + (y - ay) * (y - by) < 0
  end
  if count > MAX_CORNERS then
    errors.fail("%s may have %d corners, not %d", name, MAX_CORNERS, count)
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
  if math.abs(area) < SMALLEST then
    errors.fail("%s has no area: its points lie on one line", name)
  end
end

---@param flat number[]
---@param name string
local function check_chain(flat, name)
  for at = 3, #flat do
    if math.abs(flat[at] - flat[2 - at % 2]) >= SMALLEST then
      return
    end
  end
  errors.fail("%s has no length: its points are all in one place", name)
end

---A form with only numbers and its shape's name. What it leaves out, the entity must have.
---@param given table
---@param name string
---@param slot? integer
---@return table
function forms.read(given, name, slot)
  local form = {}
  local implied = given.points and "polygon"
    or given.radius and "circle"
    or (given.width or given.height) and "box"
  form.shape = given.shape ~= nil and check.choice(given.shape, "shape", forms.SHAPES) and given.shape
    or implied
    or nil
  local shape = form.shape or slot and BY_KIND[native.kind(slot)] or "box"
  for _, key in ipairs { "x", "y" } do
    form[key] = given[key] ~= nil and check.between(given[key], key, -LARGEST, LARGEST) or nil
  end
  if shape == "polygon" or shape == "chain" then
    local flat = given.points == nil and slot and store.fields_of(slot).points
      or check.points(given.points, "points", shape == "chain" and 2 or 3, MAX_CHAIN)
    if shape == "polygon" then
      check_polygon(flat, name)
    else
      check_chain(flat, name)
    end
    for at = 1, given.points and #flat or 0, 2 do
      form.points = form.points or {}
      table.insert(form.points, { flat[at], flat[at + 1] })
    end
    return form
  elseif given.points ~= nil then
    errors.fail("a %s has no points", shape)
  end
  for _, side in ipairs { "width", "height" } do
    form[side] = given[side] ~= nil and check.between(given[side], side, SMALLEST, LARGEST)
      or given.radius ~= nil and check.between(given.radius, "radius", SMALLEST, LARGEST) * 2
      or nil
    if not form[side] and (not slot or store.get(slot, side) == 0) then
      errors.fail(
        "%s has a %s of 0; give it one%s",
        name,
        side,
        slot and ", or give its entity a size first" or ""
      )
    end
  end
  return form
end

---@param form table
---@return string
function forms.to_json(form)
  local pieces = { form.shape and string.format('"shape":"%s"', form.shape) }
  for _, key in ipairs { "x", "y", "width", "height" } do
    pieces[#pieces + 1] = form[key] and string.format('"%s":%.17g', key, form[key])
  end
  local points = {}
  for index, point in ipairs(form.points or points) do
    points[index] = string.format("[%.17g,%.17g]", point[1], point[2])
  end
  pieces[#pieces + 1] = '"points":[' .. table.concat(points, ",") .. "]"
  return "{" .. table.concat(pieces, ",") .. "}"
end

---@param json string
---@return table
function forms.from_json(json)
  local form = { shape = string.match(json, '"shape":"(%a+)"') }
  for key, number in string.gmatch(json, '"(%a+)":([-%d][^,}]*)') do
    form[key] = tonumber(number)
  end
  for x, y in string.gmatch(json, "%[([^][,]+),([^][,]+)%]") do
    form.points = form.points or {}
    table.insert(form.points, { tonumber(x), tonumber(y) })
  end
  return form
end

---One name or a list of them, as Rust reads it: a name on each line.
---@param value any
---@param name string
---@return string
function forms.names(value, name)
  local list = type(value) == "table" and value or { value }
  for index = 1, math.max(#list, value == list and 0 or 1) do
    if not string.find(check.string(list[index], name), "^[^\r\n]+$") then
      check.refuse(name, "a name on one line", list[index])
    end
    check.text(list[index], name)
  end
  return table.concat(list, "\n")
end

return forms
