local ms = require("moonstage")
local worlds = require("worlds")

---Through a real save, so that the data is known to be plain.
local function stored(root)
  ms.save.set("game", ms.save.capture(root))
  return ms.save.get("game")
end

local function restored(t, root)
  local copy = t.scene:add(ms.entity {})
  expect(ms.save.restore(copy, stored(root))).to_equal {}
  return copy
end

it("brings back classes, fields, properties and references", function(t)
  local Slime = ms.circle:extend { radius = 4, hp = 3, friends = {}, target = false, mood = "calm" }
  ms.save.register { Slime = Slime }
  local world = t.scene:add(ms.entity {})
  local a = world:add(
    Slime { x = 5, hp = 1, velocity_y = 7, color = "red", body = { type = "character", top_down = true } }
  )
  local b = world:add(ms.entity { name = "den" }):add(Slime { name = "b", target = a, visible = false })
  a.target, a.friends, a.mood, b.data.seen = b, { b, { a } }, nil, { [a] = true }

  local copy = restored(t, world)
  local new_a, new_b = copy:children()[1], copy:find("b")
  expect({
    new_a:is(Slime),
    new_a.x,
    new_a.hp,
    new_a.velocity_y,
    new_a.color,
    new_a.body.top_down,
    new_a.mood,
  }).to_equal { true, 5, 1, 7, "#ff0000", true }
  expect({ new_b.parent.name, new_b.hp, new_b.visible }).to_equal { "den", 3, false }
  expect({
    new_a.target == new_b,
    new_b.target == new_a,
    new_a.friends[2][1] == new_a,
    new_b.data.seen[new_a],
  }).to_equal { true, true, true, true }
  expect(ms.save.capture(copy)).to_equal(ms.save.capture(world))
end)

it("keeps shared tables, cycles, metatables, assets and registered constants", function(t)
  local Bag, KINDS = {}, { gold = { worth = 5 } }
  ms.save.register { Bag = Bag, gold = KINDS.gold }
  local world, loop = t.scene:add(ms.entity {}), { ["$"] = "text" }
  loop.again = loop
  world.data = { a = loop, b = loop, bag = setmetatable({ kind = KINDS.gold }, Bag), sheet = worlds.sheet() }
  local data = restored(t, world).data
  expect({ data.a == data.b, data.a.again == data.a, data.a["$"], data.a == loop }).to_equal {
    true,
    true,
    "text",
    false,
  }
  expect({ getmetatable(data.bag) == Bag, data.bag.kind == KINDS.gold, data.sheet == worlds.sheet() }).to_equal {
    true,
    true,
    true,
  }
end)

it("runs init with the saved fields, doubles none of its parts, and then sends restored", function(t)
  local Sword, log = ms.rect:extend { sharp = 1 }, {}
  local Hero = ms.rect:extend { hp = 0, bag = {}, shadow = false, sword = false, timer = false }
  function Hero:init()
    log[#log + 1] = self.hp
    self.hp, self.shadow, self.sword, self.timer =
      10, self:add(ms.circle {}), self:add(Sword {}), self:after(5, print)
    table.insert(self.bag, "rope")
    self:on("restored", function()
      log[#log + 1] = self.hp .. " " .. self.sword.sharp
    end)
  end
  ms.save.register { Hero = Hero, Sword = Sword }
  local world = t.scene:add(ms.entity {})
  local hero = world:add(Hero {})
  hero.hp, hero.sword.sharp = 4, 2
  local copy = restored(t, world):children()[1]
  expect({ log, copy.child_count, copy.bag, copy.shadow.parent == copy, copy.timer.remaining }).to_equal {
    { 0, 4, "4 2" },
    2,
    { "rope" },
    true,
    5,
  }
end)

it("goes back in place: named entities stay, the dead return and the new go", function(t)
  local Coin, Hero, drops = ms.circle:extend {}, ms.rect:extend { gold = 0 }, 0
  ms.save.register { Coin = Coin, Hero = Hero }
  local world = t.scene:add(ms.entity {})
  local hero, coin, sky =
    world:add(Hero { name = "hero" }), world:add(Coin { x = 9 }), world:add(ms.rect { transient = true })
  local gate = world:add(ms.rect { name = "gate", width = 5, height = 5, body = "fixed" })
  gate.body = nil
  local data = stored(world)

  hero.gold, hero.x, hero.alpha, hero.data.key, gate.body, sky.x = 50, 30, 0.5, true, "fixed", 3
  coin:destroy()
  world:add(Coin { x = 77 }):on("destroy", function()
    drops = drops + 1
  end)
  ms.save.restore(world, data)
  expect({ hero.gold, hero.x, hero.alpha, hero.data, gate.body, sky.x, drops }).to_equal {
    0,
    0,
    1,
    {},
    nil,
    3,
    0,
  }
  expect(ms.save.capture(world)).to_equal(data)
end)

it("saves a map's changed cells, and joints", function(t)
  local world = t.scene:add(ms.entity {})
  world
    :add(ms.tilemap {
      name = "map",
      tiles = worlds.sheet("blob.svg"),
      terrains = { rock = 1 },
      columns = 300,
      rows = 200,
      cells = "rock",
      body = { tiles = "tiles" },
    })
    :fill("tiles", 0, 3, 3, 9, 9)
  local a, b =
    ms.rect { width = 4, height = 4, body = "dynamic" },
    ms.rect { x = 9, width = 4, height = 4, body = "fixed" }
  world:add(ms.joint { name = "hinge", a = a, b = b })
  world:add(a)
  world:add(b)
  local copy = restored(t, world)
  expect(worlds.ids(copy:find("map"))).to_equal(worlds.ids(world:find("map")))
  expect({ copy:find("hinge").b.x, copy:find("hinge").b.parent == copy }).to_equal { 9, true }
  expect(#ms.json.encode(stored(world))).to_be_less_than(4000)
end)

it("loads after the classes have changed, and says what it left out", function(t)
  local Old, Gone = ms.sprite:extend { hp = 3, speed = 1, luck = 0, title = "" }, ms.entity:extend {}
  ms.save.register { Hero = Old, Gone = Gone }
  local world = t.scene:add(ms.entity {})
  world
    :add(Old { hp = 2, luck = 7, title = "Sir", x = 4, image = worlds.sheet("blob.svg"), frame = 90 })
    :add(Gone {})
  local data = stored(world)
  data.entities[2].properties.image.path, data.entities[3].class = "tiles.svg", "Lost"

  local New, Pet = ms.sprite:extend { hp = 9, speed = 2, mana = 5, title = 0 }, ms.entity:extend {}
  function New:init()
    self.mana = 6
    self:add(Pet {})
  end
  ms.save.register { Hero = New, Knight = New, Pet = Pet }
  local copy = t.scene:add(ms.entity {})
  local problems = ms.save.restore(copy, data)
  local hero = copy:children()[1]
  expect({ hero:is(New), hero.hp, hero.speed, hero.mana, hero.title, hero.x, hero.child_count }).to_equal {
    true,
    2,
    2,
    6,
    0,
    4,
    1,
  }
  expect(problems).to_equal {
    "Lost: no class has this name now, so its entities were left out",
    "Hero: frame was left out: frame must be a whole number from 1 to 4, not 90",
    "Hero: luck was left out: the class has no such field now",
    'Hero: title was left out: title must be a number, not "Sir"',
  }
end)

it("refuses what it would lose, and data that is not its own", function(t)
  local world = t.scene:add(ms.entity { name = "world" })
  local stranger = world:add(ms.rect:extend {} { name = "stranger" })
  expect(function()
    ms.save.capture(world)
  end).to_fail('cannot save rect "stranger": its class has no name')
  stranger.transient, world.data.items = true, { setmetatable({}, {}) }
  expect(function()
    ms.save.capture(world)
  end).to_fail('cannot save entity "world".data.items[1]: its metatable has no name')
  for message, data in pairs {
    ["what ms.save.capture returned"] = {},
    ["this data has format 2"] = { format = 2 },
    ["entities[2].parent must be"] = {
      format = 1,
      classes = {},
      entities = { { properties = {}, fields = {} }, { properties = {}, fields = {}, parent = 2 } },
    },
  } do
    expect(function()
      ms.save.restore(world, data)
    end).to_fail(message)
  end
  expect(stranger.alive).to_be_true()
end)

it("saves tables as deep as the manual says, and trees of any depth", function(t)
  local world, deep = t.scene:add(ms.entity {}), {}
  for _ = 2, 26 do
    deep = { [true] = deep, ["$"] = 1 }
  end
  local leaf = world
  for _ = 1, 500 do
    leaf = leaf:add(ms.entity {})
  end
  leaf.name, leaf.data = "leaf", deep
  expect(restored(t, world):find("leaf").data).to_equal(deep)
end)
