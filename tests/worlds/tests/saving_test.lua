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
  end).to_fail('cannot save rect "stranger" in entity "world": its class has no name')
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

it("saves tables and trees of any depth", function(t)
  local world, deep = t.scene:add(ms.entity {}), {}
  for _ = 2, 90 do
    deep = { [true] = deep, ["$"] = 1 }
  end
  local leaf = world
  for _ = 1, 500 do
    leaf = leaf:add(ms.entity {})
  end
  leaf.name, leaf.data = "leaf", deep
  expect(restored(t, world):find("leaf").data).to_equal(deep)
end)

it("saves a long ring of tables", function(t)
  local world, ring = t.scene:add(ms.entity {}), {}
  for index = 1, 20000 do
    ring[index] = { number = index, previous = ring[index - 1] }
  end
  ring[1].previous, world.data.last = ring[#ring], ring[#ring]
  local node, sum = restored(t, world).data.last, 0
  for _ = 1, 20001 do
    node, sum = node.previous, sum + node.number
  end
  expect(sum).to_be(20000 * 20001 / 2 + 20000)
end)

it("saves what init has made and what play has added to it, and a detached item", function(t)
  local Chest, Glint = ms.entity:extend { items = {} }, ms.circle:extend {}
  function Chest:init()
    self:add(ms.rect { name = "lid" })
    self:add(ms.text { name = "label", text = "0" })
    self:add(Glint {})
  end
  ms.save.register { Chest = Chest }
  local world = t.scene:add(ms.entity {})
  local chest = world:add(Chest {})
  chest:find("lid"):destroy()
  chest:find("label").text = "4"
  chest.items = { chest:add(ms.rect { width = 7 }), print, ms.circle { radius = 3 } }
  local copy = restored(t, world):children()[1]
  expect({ copy:find("lid"), copy:find("label").text, copy.child_count }).to_equal { nil, "4", 3 }
  expect({ copy.items[1].parent == copy, copy.items[2], copy.items[3].radius, copy.items[3].parent }).to_equal {
    true,
    false,
    3,
  }
  chest:add(Glint {})
  expect(function()
    ms.save.capture(world)
  end).to_fail("cannot save circle in entity in entity: its class has no name")
end)

it("gives an older save the parts of a newer init, and doubles nothing that init adds elsewhere", function(t)
  local Lamp, world, shapes = ms.entity:extend {}, t.scene:add(ms.entity {}), { "rect" }
  function Lamp:init()
    for _, shape in ipairs(shapes) do
      self:add(ms[shape] { name = shape })
    end
  end
  local Twin = ms.entity:extend {}
  function Twin.init()
    world:add(ms.rect {})
  end
  ms.save.register { Lamp = Lamp, Twin = Twin }
  world:add(Lamp {})
  world:add(Twin {})
  local data = stored(world)
  shapes = { "circle", "light" }
  ms.save.restore(world, data)
  local lamp = world:children()[1]
  expect({ world.child_count, lamp.child_count, lamp:find("rect"), lamp:find("light").name }).to_equal {
    3,
    2,
    nil,
    "light",
  }
end)

it("takes back a later tween, and keeps the table data", function(t)
  local world = t.scene:add(ms.entity {})
  local hero, own = world:add(ms.rect { name = "hero" }), world.data
  local bobbing = hero:run(ms.loop { ms.by { rotation = 9, duration = 1 } })
  own.gold = 1
  local data = stored(world)
  own.gold, own.key = 5, true
  hero:run(ms.to { alpha = 0, duration = 0.1, on_finish = hero.destroy })
  t:step(2)
  ms.save.restore(world, data)
  t:step(30)
  expect({ hero.alive, hero.alpha, bobbing.done, own, own == world.data }).to_equal {
    true,
    1,
    false,
    { gold = 1 },
    true,
  }
end)

it("keeps a joint's rest pose", function(t)
  local world = t.scene:add(ms.entity {})
  local door = world:add(ms.rect { name = "door", x = 20, width = 40, height = 4, body = "dynamic" })
  world:add(ms.joint { a = door, lower = -40, upper = 40 })
  local weight = world:add(ms.circle { x = 200, y = 100, radius = 4, body = "dynamic" })
  world:add(ms.joint { name = "spring", type = "spring", a = weight, x = 200, frequency = 1 })
  for _ = 1, 3 do
    t:step(120)
    expect(world:find("door").rotation).to_be_near(40, 0.5)
    expect(world:find("spring").length).to_be_near(100, 1e-6)
    local old = world
    world = restored(t, old)
    old:destroy()
  end
end)

describe("continuing in a scene that has just been built", function()
  local GAME = [[
    local ms = require "moonstage"
    return { scene = function(_, data)
      local scene = ms.scene {}
      local world = scene:add(ms.entity { name = "world" })
      %s
      for index, kind in ipairs { "coin", "trap", "door" } do
        world:add(ms.rect { x = index * 10, width = 8, height = 8 }):on("ask", function(_, found) found[#found + 1] = kind end)
      end
      world:add(ms.rect { name = "key" })
      if data.format then ms.save.restore(world, data) end
      return scene
    end }
  ]]

  local function continue(t, before, after)
    t:edit { ["scripts/old.lua"] = GAME:format(before), ["scripts/new.lua"] = GAME:format(after) }
    ms.director.replace("old")
    t:step()
    local world = t.scene:find("world")
    world:children()[world.child_count - 3]:destroy()
    world:find("key"):destroy()
    world:add(ms.circle {})
    for _ = 1, 2 do
      ms.director.replace("new", stored(t.scene:find("world")))
      t:step()
    end
    local found = {}
    for _, child in ipairs(t.scene:find("world"):children()) do
      child:emit("ask", found)
      found[#found + 1] = child.name
    end
    return found
  end

  it("leaves each handler on its entity", function(t)
    expect(continue(t, "", "")).to_equal { "trap", "door" }
  end)

  it("keeps a named entity that the build has gained", function(t)
    expect(continue(t, "", 'world:add(ms.entity { name = "shots" })')).to_equal { "shots", "trap", "door" }
  end)

  it("keeps nothing of another level's build", function(t)
    expect(continue(t, 'world:add(ms.entity { name = "cave" })', 'world:add(ms.entity { name = "town" })')).to_equal {
      "cave",
      "trap",
      "door",
    }
  end)
end)
