local ms = require "moonstage"
local new_journal = require "support.journal"

local journal, parent, a, b, c

local function member(name)
  local entity = ms.entity { name = name }
  entity:on("update", journal:note(name))
  return entity
end

local function names_of(entities)
  local names = {}
  for index, entity in ipairs(entities) do
    names[index] = entity.name
  end
  return table.concat(names, " ")
end

before_each(function(t)
  journal = new_journal()
  parent = t.scene:add(ms.entity { name = "parent" })
  a, b, c = parent:add(member("a")), parent:add(member("b")), parent:add(member("c"))
end)

describe("when b's update", function()
  local function expect_ticks(t, change, first, second)
    local handle
    handle = b:on("update", function()
      handle:cancel()
      change()
    end)
    t:step()
    expect(journal:take()).to_be(first)
    t:step()
    expect(journal:take()).to_be(second)
  end

  for _, method in ipairs { "destroy", "detach" } do
    for name, ticks in pairs {
      a = { "a b c", "b c" },
      b = { "a b c", "a c" },
      c = { "a b", "a b" },
      parent = { "a b", "" },
    } do
      it("calls " .. method .. " on " .. name .. ", the survivors update once", function(t)
        local target = t.scene:find(name)
        expect_ticks(t, function()
          target[method](target)
        end, ticks[1], ticks[2])
      end)
    end
  end

  it("adds d, d updates from the next tick", function(t)
    expect_ticks(t, function()
      parent:add(member("d"))
    end, "a b c", "a b c d")
  end)

  it("moves a to the end, a does not update twice", function(t)
    expect_ticks(t, function()
      parent:add(a)
    end, "a b c", "b c a")
  end)

  it("moves c under a, c does not miss its update", function(t)
    expect_ticks(t, function()
      a:add(c)
    end, "a b c", "a c b")
  end)

  it("replaces c with d, d does not take c's turn", function(t)
    expect_ticks(t, function()
      c:destroy()
      parent:add(member("d"))
    end, "a b", "a b d")
  end)

  it("adds a moving entity, it moves from the next tick", function(t)
    local bullet
    b:on("update", function()
      bullet = bullet or parent:add(ms.entity { velocity_x = 10 })
    end)
    t:step(1, 1)
    expect(bullet.x).to_be(0)
    t:step(1, 1)
    expect(bullet.x).to_be(10)
  end)
end)

describe("the tree", function()
  it("takes a child from its old parent", function()
    expect(a:add(c)).to_be(c)
    expect(c.parent).to_be(a)
    expect({ names_of(parent:children()), parent.child_count, a.child_count }).to_equal { "a b", 2, 1 }
  end)

  it("leaves a detached entity alive, with its children", function()
    parent:detach()
    parent:detach()
    expect(parent.parent).to_be_nil()
    expect({ parent.alive, names_of(parent:children()) }).to_equal { true, "a b c" }
  end)

  it("gives out a copy of the children", function()
    local copy = parent:children()
    table.remove(copy)
    a:destroy()
    expect({ names_of(copy), names_of(parent:children()) }).to_equal { "a b", "b c" }
  end)

  it("finds the first name depth first, below the entity only", function(t)
    local deep = a:add(ms.entity {}):add(ms.entity { name = "c" })
    expect(t.scene:find("c")).to_be(deep)
    expect(b:find("c")).to_be_nil()
    expect(parent:find("parent")).to_be_nil()
    deep.name = "renamed"
    expect(t.scene:find("c")).to_be(c)
  end)

  it("searches the hud, which is not among the scene's children", function(t)
    local score = t.scene.hud:add(ms.entity { name = "score" })
    expect(t.scene:find("score")).to_be(score)
    expect({ t.scene:children(), t.scene.child_count }).to_equal { { parent }, 1 }
  end)

  it("refuses a cycle, and stays as it was", function(t)
    for _, inner in ipairs { parent, a } do
      expect(function()
        inner:add(parent)
      end).to_fail("cycle")
    end
    expect(parent.parent).to_be(t.scene)
  end)

  it("keeps the playing scene and its parts in place", function(t)
    for _, fixed in ipairs { t.scene, t.scene.hud, t.scene.camera } do
      expect(function()
        fixed:destroy()
      end).to_fail("cannot be destroyed")
      expect(function()
        ms.entity({}):add(fixed)
      end).to_fail("cannot be added")
    end
  end)

  it("may be 20000 deep", function(t)
    local leaf = c
    for _ = 1, 20000 do
      leaf = leaf:add(ms.entity { x = 1 })
    end
    leaf.name = "leaf"
    leaf:on("update", journal:note("leaf"))
    t:step()
    expect({ journal:take(), leaf:to_scene(0, 0) }).to_equal { "a b c leaf", 20000, 0 }
    expect(t.scene:find("leaf")).to_be(leaf)
    parent:destroy()
    expect(leaf.alive).to_be_false()
  end)

  it("keeps values and turns when it grows in the middle of a tick", function(t)
    a:on("update", function(self)
      for index = 1, 20000 do
        self.x = self:add(ms.entity { x = index }).x
      end
    end)
    c.velocity_y = 3
    t:step(1, 1)
    expect({ journal:take(), a.x, a:children()[777].x, c.y }).to_equal { "a b c", 20000, 777, 3 }
  end)
end)

describe("a destroyed entity", function()
  it("hears destroy once, at once, already dead, and so do its children", function()
    local heard = {}
    for _, entity in ipairs { parent, a, c } do
      entity.x = 5
      entity:on("destroy", function(self)
        table.insert(heard, { self.name, self.alive, self.x })
        self:destroy()
      end)
    end
    parent:destroy()
    parent:destroy()
    expect(heard).to_have_length(3)
    for _, name in ipairs { "parent", "a", "c" } do
      expect(heard).to_contain { name, false, 5 }
    end
  end)

  it("has numbers until the tick ends, and its name, data and fields always", function(t)
    local enemy = t.scene:add(ms.entity:extend { hp = 3, armor = 1 } { name = "orc", x = 7, hp = 2 })
    local late_x
    enemy.data.loot = "gold"
    enemy:on("update", enemy.destroy)
    t.scene:on("late_update", function()
      late_x = enemy.x
    end)
    t:step()
    expect(late_x).to_be(7)
    expect(function()
      return enemy.x
    end).to_fail("destroyed")
    expect({ enemy.name, enemy.data.loot, enemy.hp, enemy.armor }).to_equal { "orc", "gold", 2, 1 }
  end)

  it("ends everything that it ran", function(t)
    local handles = {
      a:run(ms.to { x = 1, duration = 0.1, on_finish = journal:note("finish") }),
      a:after(0.1, journal:note("after")),
      a:every(0.1, journal:note("every")),
      a:task(journal:note("task")),
      a:on("late_update", journal:note("late")),
    }
    parent:destroy()
    for _, handle in ipairs(handles) do
      expect(handle.done).to_be_true()
    end
    t:step(2, 1)
    expect(journal:take()).to_be("")
  end)

  for _, use in ipairs {
    "dead.x = 1",
    "dead.name = 'new'",
    "dead:add(living)",
    "living:add(dead)",
    "dead:detach()",
    "dead:children()",
    "dead:on('update', print)",
    "dead:emit('hit')",
    "dead:after(1, print)",
    "dead:to_scene(0, 0)",
    "living:collides_with(dead)",
  } do
    it("refuses " .. use .. ", in that tick and later", function(t)
      local attempt = assert(load(use, "=use", "t", { dead = a, living = b, print = print }))
      a:destroy()
      expect(attempt).to_fail('entity "a" has been destroyed')
      t:step()
      expect(attempt).to_fail('entity "a" has been destroyed')
    end)
  end

  it("never reaches a newer entity, which inherits nothing", function(t)
    a.x, a.visible, a.blend, a.data.mark = 5, false, "add", true
    a:destroy()
    t:step(2)
    local newer = parent:add(ms.entity {})
    a:destroy()
    expect(a).never.to_be(newer)
    expect({ a.alive, newer.alive, newer.x, newer.visible }).to_equal { false, true, 0, true }
    expect({ newer.blend, newer.data, newer.name }).to_equal { "alpha", {} }
    journal:take()
    t:step()
    expect(journal:take()).to_be("b c")
  end)
end)
