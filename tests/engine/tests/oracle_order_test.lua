local ms = require "moonstage"
local new_journal = require "support.journal"
local oracle = require "support.oracle"
local stage = require "support.stage"

local DT = 0.125

-- One run of a case. Every node covers the same pixel, in a shade of red that names it.
local Replay = {}
Replay.__index = Replay

function Replay:shade(label)
  table.insert(self.labels, label)
  return { #self.labels * 10 / 255, 0, 0 }
end

function Replay:act(action)
  local target, verb = self.entities[action.target], action["do"]
  if verb == "attach" then
    self:attach(target, action.node)
  elseif verb == "detach" then
    target:detach()
  elseif verb == "add_modifier" then
    self:add_modifier(target, action.label)
  else
    self.handlers[action.label]:cancel()
  end
end

function Replay:callback(label)
  local note, actions = self.journal:note(label), self.actions
  return function()
    note()
    local action = actions[label]
    actions[label] = nil
    if action then
      self:act(action)
    end
  end
end

function Replay:add_modifier(entity, label)
  entity:run(ms.loop { ms.delay(DT), ms.call(self:callback(label)) })
end

function Replay:attach(parent, node)
  local block = parent:add(stage.block(0, 0, 10, 10, self:shade(node.id)))
  block.z = node.z or 0
  self:fill(block, node)
end

function Replay:fill(entity, node)
  self.entities[node.id] = entity
  entity.visible, entity.children_visible = not node.hidden, not node.children_hidden
  entity.paused, entity.children_paused = node.ignore_update == true, node.children_ignore_update == true
  if node.background then
    entity.background = self:shade(node.background)
  end
  for _, label in ipairs(node.posted or {}) do
    entity:after(0, self:callback(label))
  end
  for _, label in ipairs(node.modifiers or {}) do
    self:add_modifier(entity, label)
  end
  for _, label in ipairs(node.handlers or {}) do
    self.handlers[label] = entity:on("update", self:callback(label))
  end
  for _, child in ipairs(node.children or {}) do
    self:attach(entity, child)
  end
  for _, change in ipairs(node.then_set_z or {}) do
    self.entities[change.id].z = change.z
  end
end

---Reads the draw order by moving whatever is on top out of the way, until only a background is left.
function Replay:drawn(t)
  local order, peeled = {}, {}
  repeat
    local label = self.labels[t:pixel(5, 5) / 10]
    local block = self.entities[label]
    if label then
      assert(order[1] ~= label, label .. " is drawn with no width")
      table.insert(order, 1, label)
    end
    if block then
      block.width, peeled[#peeled + 1] = 0, block
    end
  until not block
  for _, block in ipairs(peeled) do
    block.width = 10
  end
  return table.concat(order, " ")
end

local function play(t, case)
  local replay = { journal = new_journal(), labels = {}, entities = {}, handlers = {}, actions = {} }
  setmetatable(replay, Replay)
  for _, action in ipairs(case.actions or {}) do
    replay.actions[action.when] = action
  end

  -- Pushing takes a tick, so the scenes are stacked while they are still empty.
  stage.define("child")
  local scenes, nodes = { t.scene }, { case.scene }
  while nodes[#nodes].child_scene do
    local node = nodes[#nodes]
    ms.director.push("child", nil, { update_below = not node.modal_update, draw_below = not node.modal_draw })
    t:step()
    scenes[#scenes + 1], nodes[#nodes + 1] = t.scene, node.child_scene
  end
  for _, label in ipairs(case.engine_posted or {}) do
    replay.actions[label] = { ["do"] = "remove_handler", label = label }
    replay.handlers[label] = ms.on("update", replay:callback(label))
  end
  for _, label in ipairs(case.engine_handlers or {}) do
    ms.on("update", replay:callback(label))
  end
  replay:fill(scenes[1].camera, { id = "camera", handlers = case.camera_handlers })
  replay:fill(scenes[1].hud, case.hud or { id = "hud" })
  for index, scene in ipairs(scenes) do
    replay:fill(scene, nodes[index])
  end

  local got = { update = {}, draw = {} }
  for tick = 1, case.ticks or 1 do
    t:step(1, DT)
    got.update[tick], got.draw[tick] = replay.journal:take(), replay:drawn(t)
  end
  return got
end

local function recorded(case)
  local wanted = { update = {}, draw = {} }
  for tick, labels in ipairs(case.expect.update) do
    wanted.update[tick] = table.concat(labels, " "):gsub("scene%.background ", "")
    wanted.draw[tick] = case.expect.draw and table.concat(case.expect.draw[tick], " ")
  end
  return wanted
end

---A check against the recording, with one or both of its lists replaced.
local function answer(own)
  return function(t, case)
    local theirs = recorded(case)
    local wanted = { update = own.update or theirs.update, draw = own.draw or theirs.draw }
    expect(wanted).never.to_equal(theirs)
    expect(play(t, case)).to_equal(wanted)
  end
end

local HANDLERS = "engine.handler scene.handler a.handler camera.handler hud.handler score.handler"
  .. " menu.handler item.handler"

local overruled = {
  -- Each phase ends for all entities before the next begins.
  modifiers_handlers_children = answer {
    update = {
      "scene.modifier a.modifier a1.modifier a1x.modifier a2.modifier b.modifier"
        .. " scene.handler a.handler a1.handler a1x.handler a2.handler b.handler",
    },
  },
  children_ignore_update = answer { update = { "a.modifier scene.handler a.handler b.handler" } },
  hidden_still_updates = answer {
    update = { "a.modifier scene.handler a.handler a1.handler b.handler b1.handler" },
  },

  -- Timers follow modifiers. The camera and the HUD follow their scene's children, and stop with it.
  whole_tick = answer {
    update = {
      "scene.modifier a.modifier scene.posted engine.posted " .. HANDLERS,
      "scene.modifier a.modifier " .. HANDLERS,
    },
    draw = { "scene.background a score item", "scene.background a score item" },
  },
  modal_leaves_engine_and_hud_running = answer {
    update = { "engine.handler menu.handler item.handler" },
    draw = { "item" },
  },

  -- A scene that stops the one below stops its timers too, and all further down. A paused one stops only itself.
  child_scene_modal_update = answer { update = { "menu.handler item.handler" } },
  child_scene_modal_both = answer { update = { "menu.handler item.handler" } },
  child_scene_two_deep = answer { update = { "submenu.handler subitem.handler" } },
  scene_ignore_update_stops_child_scene = answer { update = { "menu.handler item.handler" } },

  -- Siblings update as added, whatever their z, and those of equal z draw as added.
  z_sort_is_stable = answer {
    update = { "a.handler b.handler c.handler d.handler e.handler f.handler g.handler h.handler" },
  },
  z_negative_behind_parent = answer {
    update = { "parent.handler a.handler b.handler c.handler d.handler e.handler" },
  },
  z_resort_keeps_current_order = answer { update = { "a.handler b.handler c.handler" }, draw = { "a b c" } },
  z_deferred_sort = answer { update = { "a.handler b.handler c.handler", "a.handler b.handler c.handler" } },

  -- Newcomers update from the next tick.
  attach_child_during_update = answer {
    update = { "a.handler b.handler", "a.handler new.handler b.handler" },
  },
}

local cases = fixture("oracle/order.json").cases

oracle.define(cases, function(t, case)
  if overruled[case.name] then
    return overruled[case.name](t, case)
  end
  expect(play(t, case)).to_equal(recorded(case))
end, {
  several_handlers = answer { update = { "first second third" } },
  several_modifiers = answer { update = { "first second third" } },
  several_posted = answer { update = { "first second third" } },
  z_without_sort = answer { draw = { "c a parent d b" } },
  detach_self_during_update = answer { update = { "a.handler b.handler c.handler" }, draw = { "b c" } },
  handler_removes_older_handler = answer { update = { "first second third" } },
})

it("has a sound case for each answer that differs by design", function()
  local sound = {}
  for _, case in ipairs(cases) do
    sound[case.name] = not case.quirk
  end
  for name in pairs(overruled) do
    assert(sound[name], name .. " is answered, but is not a sound case")
  end
end)
