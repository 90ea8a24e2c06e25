-- Changes the tree at random from inside every kind of callback, and compares it with a plain Lua model.

local ms = require "moonstage"

local TICKS, MOST_LIVING, CHANGE_CHANCE = 50, 40, 0.08
local PHASES = { "modifier", "timer", "task", "update", "late_update" }

---@class ModelNode
---@field id integer
---@field entity ms.Entity
---@field parent ModelNode?
---@field children ModelNode[]
---@field alive boolean
---@field farewells integer How often it heard `destroy`.

local root, nodes, living
-- For the running tick: the turn of each node that began it in the scene, who has left since, and who ran.
local turns, departed, calls

local function pick(list)
  return list[math.random(#list)]
end

local function remove(list, item)
  for index, other in ipairs(list) do
    if other == item then
      return table.remove(list, index)
    end
  end
end

local function subtree(node, into)
  table.insert(into, node)
  for _, child in ipairs(node.children) do
    subtree(child, into)
  end
  return into
end

local function is_within(node, ancestor)
  return node ~= nil and (node == ancestor or is_within(node.parent, ancestor))
end

local function relink(node, parent)
  if node.parent then
    remove(node.parent.children, node)
  end
  node.parent = parent
  if parent then
    table.insert(parent.children, node)
  end
  if not is_within(node, root) then
    for _, member in ipairs(subtree(node, {})) do
      departed[member] = true
    end
  end
end

local change_at_random

local function callback(node, phase)
  return function(entity)
    assert(entity == node.entity, phase .. " was given another entity")
    assert(node.alive and is_within(node, root), phase .. " ran outside the scene")
    assert(turns[node], phase .. " ran for a newcomer")
    table.insert(calls[phase], node)
    if math.random() < CHANGE_CHANCE then
      change_at_random(node)
    end
  end
end

local function spawn(parent)
  local entity = parent.entity:add(ms.entity {})
  local node = { id = #nodes + 1, entity = entity, children = {}, alive = true, farewells = 0 }
  entity.x, entity.name = node.id, "node " .. node.id
  table.insert(nodes, node)
  table.insert(living, node)
  relink(node, parent)

  entity:on("update", callback(node, "update"))
  entity:on("late_update", callback(node, "late_update"))
  entity:every(1, callback(node, "timer"))
  entity:run(ms.loop { ms.by { y = 1, duration = 1, on_finish = callback(node, "modifier") } })
  local resume = callback(node, "task")
  entity:task(function(self)
    while true do
      resume(self)
      ms.wait()
    end
  end)
  entity:on("destroy", function()
    node.farewells = node.farewells + 1
    if math.random() < 0.3 then
      change_at_random(node)
    end
  end)
end

local function any_parent()
  return (#living == 0 or math.random() < 0.4) and root or pick(living)
end

local changes = {}

function changes.move(node)
  local parent = any_parent()
  if is_within(parent, node) then
    assert(not pcall(parent.entity.add, parent.entity, node.entity), "a cycle was allowed")
  else
    parent.entity:add(node.entity)
    relink(node, parent)
  end
end

function changes.detach(node)
  node.entity:detach()
  relink(node, nil)
end

function changes.destroy(node)
  relink(node, nil)
  for _, member in ipairs(subtree(node, {})) do
    member.alive = false
    remove(living, member)
  end
  node.entity:destroy()
end

function change_at_random(caller)
  local kind = pick { "spawn", "spawn", "spawn", "move", "move", "move", "detach", "destroy" }
  if kind == "spawn" and #living < MOST_LIVING or #living == 0 then
    spawn(any_parent())
  else
    (changes[kind] or changes.destroy)(caller.alive and math.random() < 0.3 and caller or pick(living))
  end
end

local function check_calls()
  for _, phase in ipairs(PHASES) do
    local counts, last_turn = {}, 0
    for _, node in ipairs(calls[phase]) do
      assert(not counts[node], phase .. " ran twice for node " .. node.id)
      counts[node] = true
      if phase == "update" or phase == "late_update" then
        assert(turns[node] > last_turn, phase .. " ran out of order for node " .. node.id)
        last_turn = turns[node]
      end
    end
    for _, node in ipairs(nodes) do
      assert(counts[node] or departed[node] or not turns[node], phase .. " skipped node " .. node.id)
    end
  end
end

local function check_node(node)
  local entity = node.entity
  assert(entity.alive == node.alive and entity.name == "node " .. node.id, "wrong identity")
  assert(node.farewells == (node.alive and 0 or 1), "wrong number of destroy events")
  if node.alive then
    assert(entity.x == node.id, "another entity's number")
    assert(entity.parent == (node.parent and node.parent.entity), "wrong parent")
  else
    entity:destroy()
    assert(not pcall(function()
      entity.x = -1
    end), "a stale handle was written through")
  end
end

local function check_children(node)
  local children = node.entity:children()
  assert(#children == #node.children and node.entity.child_count == #children, "wrong child count")
  for index, child in ipairs(node.children) do
    assert(children[index] == child.entity, "wrong children")
  end
end

describe("random changes from callbacks match the model", function()
  for seed = 1, 12 do
    it("with seed " .. seed, { seed = seed }, function(t)
      root, nodes, living, departed = { entity = t.scene, children = {} }, {}, {}, {}
      local updates = 0
      for _ = 1, TICKS do
        while #subtree(root, {}) < 12 do
          spawn(pick(subtree(root, {})))
        end
        turns, departed, calls = {}, {}, {}
        for turn, node in ipairs(subtree(root, {})) do
          turns[node] = turn
        end
        for _, phase in ipairs(PHASES) do
          calls[phase] = {}
        end

        t:step(1, 1)

        check_calls()
        check_children(root)
        for _, node in ipairs(nodes) do
          check_node(node)
        end
        for _, node in ipairs(living) do
          check_children(node)
        end
        updates = updates + #calls.update
      end
      expect(updates).to_be_greater_than(TICKS * 5)
      expect(#nodes - #living).to_be_greater_than(20)
    end)
  end
end)
