-- Paths, flow fields and sight, for tilemaps and grids.

local bindings = require("bindings")
local check = require("core/check")
local classes = require("entity/classes")
local errors = require("core/errors")
local interned = require("core/interned")
local map_layout = require("graphics/map_layout")
local native = require("native")
local opaque = require("core/opaque")
local store = require("entity/store")
local table_new = require("luajit/tables").new

require("graphics/tilemap")

local paths = {}

local MAX_COST, MAX_LENGTH = 600, 1e9

paths.SIGHT_KEYS = { layers = true, solid = true, cells = true }
paths.FLOW_KEYS = { costs = true, diagonals = true, radius = true, range = true }
paths.PATH_KEYS = { costs = true, diagonals = true, radius = true, smooth = true, closest = true }
for key in pairs(paths.SIGHT_KEYS) do
  paths.FLOW_KEYS[key], paths.PATH_KEYS[key] = true, true
end

---A cost as Rust holds it, in which 0 is a blocked cell.
---@param cost any
---@param name string
---@return integer
function paths.read_cost(cost, name)
  if cost == false or cost == 0 or cost == math.huge then
    return 0
  end
  return math.floor(check.between(cost, name, 1 / bindings.cost_unit, MAX_COST) * bindings.cost_unit + 0.5)
end

---@param slot integer
---@param layout MapLayout
---@param options table
---@param method string
---@return string[]
local function solid_layers(slot, layout, options, method)
  if options.layers ~= nil then
    local names = interned.names(options.layers, "layers")
    map_layout.check_layers(layout, names)
    return names
  end
  local private, names = store.private_of(slot), {}
  if private.body and private.body.tiles then
    return private.body.tiles
  elseif not (private.solid or options.solid or options.costs or #layout.layers == 1) then
    errors.fail(
      '%s must know what is solid: give the tilemap a body of tiles, or pass { layers = "walls" }',
      method
    )
  end
  -- Where there are layers of values, only those count: a value and a tile's id are different things.
  local has_values = false
  for _, layer in ipairs(layout.layers) do
    has_values = has_values or layer.kind == "values"
  end
  for _, layer in ipairs((private.solid or options.solid or not options.costs) and layout.layers or {}) do
    names[#names + 1] = layer.kind == (has_values and "values" or "tiles") and layer.path or nil
  end
  return names
end

---@param value any
---@param default boolean
---@param name string
---@return boolean
local function flag(value, default, name)
  return check.boolean(value == nil and default or value or false, name)
end

---@param self any
---@param method string
---@param options any
---@param keys table<string, true>
---@param is_sight? boolean The map's `opaque` then stands in for its `solid`.
---@return integer slot, table query, table options
local function read_query(self, method, options, keys, is_sight)
  local slot, layout = map_layout.of_self(self, method)
  options = check.options(options, method, keys)
  local rules = { layers = solid_layers(slot, layout, options, method), costs = {} }
  rules.solid = options.solid ~= nil and map_layout.selectors(layout, options.solid, "solid")
    or is_sight and store.private_of(slot).opaque
    or nil
  for selector, cost in pairs(options.costs ~= nil and check.table(options.costs, "costs") or {}) do
    local name = "costs[" .. errors.show(selector) .. "]"
    table.insert(
      rules.costs,
      { map_layout.check_selector(layout, selector, "costs"), paths.read_cost(cost, name) }
    )
  end
  local query = {
    rules = rules,
    cells = flag(options.cells, false, "cells"),
    diagonals = flag(options.diagonals, true, "diagonals"),
    radius = check.between(options.radius or 0, "radius", 0, MAX_LENGTH),
    closest = flag(options.closest, false, "closest"),
  }
  query.smooth = flag(options.smooth, options.radius ~= nil and query.diagonals and not query.cells, "smooth")
  return slot, query, options
end

---@generic T
---@param result T
---@param problem string?
---@return T
local function checked(result, problem)
  if problem then
    errors.fail("%s", problem)
  end
  return result
end

---The points that Rust has just found, as `ms.path` takes them.
---@param count integer?
---@return number[][]?
local function found_points(count)
  local list, numbers = count and table_new(count, 0), native.points()
  for index = 1, count or 0 do
    list[index] = { numbers[index * 2 - 2], numbers[index * 2 - 1] }
  end
  return list
end

local FlowField = opaque.type("flow field", {}, {
  direction = function(bytes, x, y)
    return native.flow_direction(bytes, #bytes, check.number(x, "x"), check.number(y, "y")), native.result_y()
  end,
  distance = function(bytes, x, y)
    local distance = native.flow_distance(bytes, #bytes, check.number(x, "x"), check.number(y, "y"))
    return distance >= 0 and distance or nil
  end,
})
paths.flow_members = FlowField.members

local methods, number = {}, check.number
paths.methods = methods

function methods:find_path(x, y, to_x, to_y, options)
  local slot, query = read_query(self, "find_path", options, paths.PATH_KEYS)
  local count, problem, reaches_goal = bindings.find_path(
    slot,
    query,
    number(x, "x"),
    number(y, "y"),
    number(to_x, "the goal's x"),
    number(to_y, "the goal's y")
  )
  return found_points(checked(count, problem)), reaches_goal
end

function methods:flow_field(x, y, options)
  local slot, query, given = read_query(self, "flow_field", options, paths.FLOW_KEYS)
  local range = given.range ~= nil and check.between(given.range, "range", 0, MAX_LENGTH) or math.huge
  return FlowField.new(checked(bindings.flow_field(slot, query, number(x, "x"), number(y, "y"), range)))
end

function methods:can_see(x, y, to_x, to_y, options)
  local slot, query = read_query(self, "can_see", options, paths.SIGHT_KEYS, true)
  return (
    checked(
      bindings.can_see(
        slot,
        query,
        number(x, "x"),
        number(y, "y"),
        number(to_x, "the target's x"),
        number(to_y, "the target's y")
      )
    )
  )
end

function methods:is_solid(x, y, options)
  local slot, query = read_query(self, "is_solid", options, paths.SIGHT_KEYS)
  return (checked(bindings.is_solid(slot, query, number(x, "x"), number(y, "y"))))
end

function methods:field_of_view(x, y, range, options)
  local slot, query = read_query(self, "field_of_view", options, paths.SIGHT_KEYS, true)
  return found_points(
    checked(
      bindings.field_of_view(
        slot,
        query,
        number(x, "x"),
        number(y, "y"),
        range == math.huge and MAX_LENGTH or check.between(range, "the range", 0, MAX_LENGTH)
      )
    )
  )
end

classes.add_methods("tilemap", methods)

return paths
