local ms = require "moonstage"
local new_journal = require "support.journal"

describe("a class", function()
  it("makes entities with its defaults, its own fields and its methods", function(t)
    local Enemy = ms.rect:extend { hp = 3, width = 20 }
    function Enemy:hurt(damage)
      self.hp = self.hp - damage
    end
    local strong, plain = t.scene:add(Enemy { x = 5, hp = 9 }), Enemy {}
    strong:hurt(2)
    expect({ strong.x, strong.hp, strong.width, plain.hp, Enemy.hp }).to_equal { 5, 7, 20, 3, 3 }
    expect(ms.rect({}).hp).to_be_nil()
  end)

  it("calls init once, after the properties are set", function()
    local Enemy, seen = ms.entity:extend { hp = 3 }, {}
    function Enemy:init(properties)
      table.insert(seen, { self.x, self.hp, properties })
    end
    Enemy { x = 5 }
    expect(seen).to_equal { { 5, 3, { x = 5 } } }
  end)

  it("calls update every tick, before the entity's handlers", function(t)
    local Clock, seen = ms.entity:extend { age = 0 }, {}
    function Clock:update(dt)
      self.age = self.age + dt
    end
    t.scene:add(Clock {}):on("update", function(self)
      table.insert(seen, self.age)
    end)
    t:step(2, 0.5)
    expect(seen).to_equal { 0.5, 1 }
  end)

  for ticks = 0, 1 do
    it("has update as a handler like any other, after " .. ticks .. " ticks", function(t)
      local journal = new_journal()
      local Clock = ms.entity:extend { update = journal:note("class") }
      local emitted, joined = t.scene:add(Clock {}), t.scene:add(Clock {})
      t:step(ticks)
      journal:take()
      emitted:emit("update", 0)
      expect(journal:take()).to_be(ticks == 0 and "" or "class")
      local own = joined:on("update", journal:note("own"))
      t:step()
      expect(journal:take()).to_be("class class own")
      own:cancel()
      emitted:destroy()
      t:step()
      expect(journal:take()).to_be("class")
    end)
  end

  it("leaves no update to the entities that come after its own", function(t)
    local journal = new_journal()
    local Clock = ms.entity:extend { update = journal:note("class") }
    t.scene:after(0, function()
      t.scene:add(Clock {}):destroy()
    end)
    t.scene:add(Clock {}):on("late_update", ms.entity.destroy)
    t:step()
    expect(journal:take()).to_be("class")
    for _ = 1, 10 do
      t.scene:add(ms.entity {}):on("update", function() end)
    end
    t:step(2)
    expect(journal:take()).to_be("")
  end)

  it("gives each entity its own copy of a table default", function()
    local Hero = ms.entity:extend { bag = { coins = { 1 } } }
    local rich, poor = Hero {}, Hero {}
    table.insert(rich.bag.coins, 2)
    expect({ rich.bag, poor.bag }).to_equal { { coins = { 1, 2 } }, { coins = { 1 } } }
  end)

  it("inherits and overrides", function(t)
    local Enemy, journal = ms.rect:extend { hp = 3, speed = 1, width = 8 }, new_journal()
    Enemy.update = journal:note("enemy")
    local Boss = Enemy:extend { hp = 50 }
    function Boss:update(dt)
      Enemy.update(self, dt)
      journal:note("boss")()
    end
    local boss = t.scene:add(Boss {})
    t:step()
    expect({ boss.hp, boss.speed, boss.width, journal:take() }).to_equal { 50, 1, 8, "enemy boss" }
    expect({ boss:is(Boss), boss:is(Enemy), boss:is(ms.rect) }).to_equal { true, true, true }
    expect({ Enemy({}):is(Boss), boss:is(ms.sprite) }).to_equal { false, false }
  end)

  it("passes a changed method on to living entities", function(t)
    local Enemy, journal = ms.entity:extend {}, new_journal()
    Enemy.update = journal:note("old")
    t.scene:add(Enemy {})
    t:step()
    Enemy.update = journal:note("new")
    t:step()
    expect(journal:take()).to_be("old new")
  end)

  it("wins over the engine's names for what it declares", function()
    local Camera = ms.entity:extend { snap = 3, zoom = "far" }
    function Camera.find()
      return "mine"
    end
    local camera = Camera { snap = 4 }
    expect({ camera.snap, camera.zoom, camera:find("x") }).to_equal { 4, "far", "mine" }
  end)

  it("lets a field hold false and nil in place of its default", function()
    local enemy = ms.entity:extend { target = "player" } {}
    enemy.target = false
    expect(enemy.target).to_be_false()
    enemy.target = nil
    expect(enemy.target).to_be_nil()
  end)

  it("checks its fields like properties", function()
    local enemy = ms.entity:extend { health = 3 } {}
    expect(function()
      enemy.helth = 2
    end).to_fail('did you mean "health"')
    expect(function()
      enemy.health = "full"
    end).to_fail('health must be a number, not "full"')
    expect(function()
      enemy.health = 0 / 0
    end).to_fail("NaN")
  end)

  it("keeps the tree's order across long and short runs of one update", function(t)
    local order, classes = {}, {}
    for index = 1, 3 do
      classes[index] = ms.entity:extend { place = 0 }
      classes[index].update = function(self)
        table.insert(order, self.place)
      end
    end
    local wanted = {}
    for run, length in ipairs { 300, 1, 2, 500, 1, 70 } do
      for _ = 1, length do
        table.insert(wanted, #wanted + 1)
        t.scene:add(classes[run % 3 + 1]({ place = #wanted }))
      end
    end
    t:step()
    expect(order).to_equal(wanted)
    order = {}
    t.scene:children()[table.remove(wanted, 400)]:destroy()
    t.scene:children()[table.remove(wanted, 100)].paused = true
    t:step()
    expect(order).to_equal(wanted)
  end)
end)

it("keeps a field that has the name of some of the engine's own state", function(t)
  local list = t.scene.hud:add(
    ms.list:extend { overflow = "none" } { height = 50, ms.button {}, ms.button {}, ms.button {} }
  )
  local coin = t.scene:add(ms.circle:extend { points = "ten" } { radius = 5, stroke = "red" })
  t:step()
  expect({ list.overflow, coin.points, ms.button({}).is_widget }).to_equal { "none", "ten" }
end)
