-- `ms.mesh`: triangles with a colour and texture coordinates at each vertex.

local bindings = require("bindings")
local check = require("core/check")
local classes = require("entity/classes")
local errors = require("core/errors")
local ordered = require("sandbox/ordered")
local properties = require("entity/properties")
local sprite = require("graphics/sprite")
local store = require("entity/store")

local mesh = {}

-- `vertices` is stored as a flat array: x, y, u, v and a packed colour for each vertex.
local STRIDE, MAX_VERTICES, MAX_INDICES = 5, 65536, 3 * 131072

mesh.VERTEX_KEYS = { true, true, true, true, color = true }

---@type table<table, true> Meshes with moved vertices. Each is sent to Rust once per tick, however many moved.
local changed = {}

---@param slot integer
---@param private table
local function send(slot, private)
  changed[store.handles[slot]] = nil
  bindings.set_mesh(slot, private.vertices or {}, private.triangles)
end

---Meshes whose indices exceed the vertex count, with the script location that set them. The error is deferred, because
---the vertices may be assigned next.
---@type table<table, string>
local pending_checks = {}

---@param entity table
local function check_triangles(entity)
  local private, where =
    store.handles[entity[0]] == entity and store.private_of(entity[0]) or {}, pending_checks[entity]
  local count = #(private.vertices or {}) / STRIDE
  pending_checks[entity] = nil
  for index, vertex in ipairs(private.triangles or {}) do
    if vertex > count then
      error(
        string.format(
          "%striangles[%d] must be a whole number from 1 to %d, not %d",
          where,
          index,
          count,
          vertex
        ),
        0
      )
    end
  end
end

function mesh.send_changes()
  for entity in ordered.pairs(pending_checks) do
    check_triangles(entity)
  end
  for entity in pairs(changed) do
    changed[entity] = nil
    if store.handles[entity[0]] == entity then
      send(entity[0], store.private_of(entity[0]))
    end
  end
end

local own_properties = { image = sprite.image, frame = sprite.frame }

own_properties.vertices = properties.stored("vertices", nil, function(value, key)
  local flat = {}
  for index = 1, check.whole(#check.table(value, key), "the number of vertices", 0, MAX_VERTICES) do
    local name = key .. "[" .. index .. "]"
    local vertex = check.options(check.table(value[index], name), name, mesh.VERTEX_KEYS)
    for part = 1, 4 do
      flat[#flat + 1] = check.coordinate(vertex[part] or part > 2 and 0 or nil, name .. "[" .. part .. "]")
    end
    flat[#flat + 1] = check.packed_color(vertex.color or "#ffffff", name .. ".color")
  end
  return flat
end, send)

function own_properties.vertices.get(slot)
  local flat, list = store.private_of(slot).vertices or {}, {}
  for at = 1, #flat, STRIDE do
    local color = check.color_text("#" .. bit.tohex(bit.bswap(flat[at + 4])), "color")
    list[#list + 1] = { flat[at], flat[at + 1], flat[at + 2], flat[at + 3], color = color }
  end
  return list
end

own_properties.triangles = {
  get = function(slot)
    local list = store.private_of(slot).triangles
    return list and table.move(list, 1, #list, 1, {})
  end,
  set = function(slot, value, key)
    local private, list, entity = store.private_of(slot), value ~= nil and {} or nil, store.handles[slot]
    if list and (#check.table(value, key) % 3 ~= 0 or #value > MAX_INDICES) then
      errors.fail(
        "%s must hold three vertices' numbers for each triangle, up to %d, and it holds %d",
        key,
        MAX_INDICES,
        #value
      )
    end
    for index = 1, list and #value or 0 do
      local vertex = check.whole(value[index], key .. "[" .. index .. "]", 1, MAX_VERTICES)
      list[index] = vertex
      -- Lua performs a multiple assignment from right to left, so the vertices may be set after the triangles.
      if entity and vertex > #(private.vertices or {}) / STRIDE then
        pending_checks[entity] = pending_checks[entity] or errors.where()
      end
    end
    private.triangles = list
    send(slot, private)
  end,
}

local methods = {}

function methods:move_vertex(index, x, y)
  local flat = store.private_of(store.slot_of(self, "move_vertex")).vertices or {}
  local at = (check.whole(index, "the vertex's number", 1, #flat / STRIDE) - 1) * STRIDE
  flat[at + 1], flat[at + 2], changed[self] = check.coordinate(x, "x"), check.coordinate(y, "y"), true
end

---@param slot integer
local function finish(slot)
  if pending_checks[store.handles[slot]] then
    check_triangles(store.handles[slot])
  end
end

classes.define("mesh", { properties = own_properties, methods = methods, refresh = send, finish = finish })

return mesh
