local Player = require "player"
local hands = require "hands"
local items = require "items"
local ms = require "moonstage"
local props = require "things.props"

local PASS = Player.start_in("Pass")

local player, hero

before_each(function(t)
  player = Player.new(t)
  hero = player:hero()
end)

local function give(id, count)
  for _ = 1, count or 1 do
    items.add(hero.bag, id)
  end
end

local press = hands.press

it("stacks potions, and drinks one only when he is hurt", PASS, function(t)
  give("potion", 6)
  press(t, "i", "right", "enter")
  expect(hero.bag).to_equal { { id = "potion", count = 5 }, { id = "potion", count = 1 } }
  hero.health = 1
  press(t, "enter", "i")
  expect({ hero.health, hero.bag[2] }).to_equal { 5 }
  expect(ms.director.stack()).to_equal { "scenes.play" }
end)

it("wears what is dragged to the slot, if that is a jewel", PASS, function(t)
  give("jelly")
  give("ring")
  press(t, "i")
  t:step(12)
  for key = 1, 2 do
    local x, y = t.scene:find("worn"):to_scene(0, 0)
    t:pointer_down(t.scene:find("items"):children()[key]:to_scene(0, 0))
    t:pointer_move(x, y)
    t:step()
    t:pointer_up(x, y)
    t:step()
  end
  expect({ hero.bag, hero.worn.jewel.id }).to_equal { { { id = "jelly", count = 1 } }, "ring" }
  press(t, "escape")
  expect(hero.speed).to_be(110)
end)

it("the charm stops every other blow, and the others rumble", PASS, function(t)
  t:pad_connect()
  give("charm")
  press(t, "i", "enter", "escape")
  for _ = 1, 4 do
    hero:hurt(1, hero)
    t:step(80)
  end
  expect({ hero.health, #t:rumbles() }).to_equal { 4, 2 }
end)

it("leaves an item on the ground while the bag is full", PASS, function(t)
  give("sword", items.BAG_SIZE)
  local chest = player:all(props.Chest)[1]
  player:skip_to(chest)
  player:use(chest)
  t:step(90)
  expect(t.scene:find("news").text).to_be("Your bag is full")
  hero.bag[7] = nil
  t:step(90)
  expect(hero.bag[7].id).to_be("ring")
end)

it("is saved with the journey, gaps and all", PASS, function(t)
  hero.bag[9], hero.worn.jewel = { id = "wing", count = 3 }, { id = "charm", count = 1 }
  hero:emit("checkpoint")
  press(t, "escape")
  player:choose("to-title")
  expect(t.scene:find("postcard")).never.to_be(nil)
  player:choose("continue")
  expect(player:hero().bag).to_equal { [9] = { id = "wing", count = 3 } }
  expect(player:hero():jewel().wards).to_be_true()
end)
