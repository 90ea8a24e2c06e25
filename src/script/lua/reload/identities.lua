-- Carries the identity of tables, functions and coroutines through a merge: their order as keys, and what `tostring`
-- shows. An edit with no effect changes neither, and after any other a build's objects are ordered as in a fresh start.

local addresses = require("sandbox/addresses")
local journal = require("core/journal")
local order = require("luajit/order")
local store = require("entity/store")

local identities = journal.exclude_from_snapshot {}

---What a dry run gave its objects, in terms of the live game's.
---@class Identities
---@field keys any[] Those that it was the first to use as keys, in that order.
---@field is_new table<any, true> Those of `keys` that have no place among the live game's keys yet.
---@field addresses table<any, integer>

---Call this just after the dry run.
---@param graph BuildGraph
---@param to_base table
---@return Identities
function identities.of_dry_run(graph, to_base)
  local found = { keys = {}, is_new = {}, addresses = {} }
  for object, number in pairs(addresses.numbers) do
    if graph.views[object] then
      found.addresses[to_base[object] or object] = number
    end
  end
  for object in pairs(order.serial() > graph.first_serial and graph.views or {}) do
    if addresses.IS_OBJECT[type(object)] and order.serial(object) > graph.first_serial then
      found.keys[#found.keys + 1] = not store.is_entity(object) and object or nil
    end
  end
  table.sort(found.keys, function(a, b)
    return order.serial(a) < order.serial(b)
  end)
  for index, object in ipairs(found.keys) do
    local live = to_base[object]
    found.keys[index], found.is_new[live or object] =
      live or object, not live or order.serial(live) == 0 or nil
  end
  return found
end

---@param found Identities
function identities.apply_addresses(found)
  for object, number in pairs(found.addresses) do
    addresses.numbers[object] = number
  end
end

---Gives each closure that replaces another its place among keys.
---@param replaced table<any, any>
function identities.pass_on(replaced)
  for old, new in pairs(replaced) do
    if addresses.IS_OBJECT[type(old)] and order.serial(old) > 0 then
      order.set_serial(new, order.serial(old))
    end
  end
  order.forget()
end

---Shares out the places that a build's keys had, in its new order. Added keys get places just after those. No snapshot
---can undo this, so call it only when the merge can no longer fail.
---@param found Identities
---@param replaced table<any, any>
function identities.reorder(found, replaced)
  local places, newest = {}, order.serial()
  for _, object in ipairs(found.keys) do
    places[#places + 1] = not found.is_new[object] and order.serial(object) or nil
  end
  table.sort(places)
  local last = places[#places] or newest
  for added = 1, #found.keys - #places do
    order.number {}
    places[#places + 1] = last + added
  end
  if last < newest and order.serial() > newest then
    order.move_newest(newest, last)
  end
  for index, object in ipairs(found.keys) do
    order.set_serial(replaced[object] or object, places[index])
  end
  order.forget()
end

return identities
