local Player = require "player"
local fires = require "things.fires"
local ms = require "moonstage"
local props = require "things.props"

local player

before_each(function(t)
  player = Player.new(t)
end)

local function rest(campfire)
  player:skip_to(campfire)
  player:use(campfire)
end

local function go_to_title(t)
  player:press("pad_start")
  player:choose("to-title")
  expect(ms.director.stack()).to_equal { "main" }
  expect(t.scene:find("continue").focused).to_be_true()
end

local function walls()
  local land, ids = player:land(), {}
  for cell = 0, land.columns * land.rows - 1 do
    ids[cell + 1] = land:get_tile("walls", cell % land.columns, math.floor(cell / land.columns))
  end
  return table.concat(ids, " ")
end

it("offers no Continue without a save", function(t)
  expect(t.scene:find("continue")).to_be(nil)
  expect(t.scene:find("new-game").focused).to_be_true()
end)

it("continues with the gate and the chest open", Player.start_in("Pass"), function(t)
  local lever, chest = player:all(props.Lever)[1], player:all(props.Chest)[1]
  expect(player:land():find_path(360, 230, 360, 150)).to_be(nil)
  player:skip_to(lever)
  player:use(lever)
  player:use(chest)
  t:step(90)
  player:use(t.scene:find("campfire"))
  local hero = player:hero()
  local before = { hero.x, hero.y, hero.coins, hero.goal }
  expect(hero.coins).to_be_greater_than(9)

  go_to_title(t)
  player:press("pad_south")
  hero, lever, chest = player:hero(), player:all(props.Lever)[1], player:all(props.Chest)[1]
  expect({ hero.x, hero.y, hero.coins, hero.goal }).to_equal(before)
  expect({ chest.frame, chest.verb, lever.verb, lever.gate.frame }).to_equal { 3, false, false, 4 }
  player:walk { x = 360, y = 230 }
end)

it("wakes by the cave's campfire after a fall, with all as it was then", Player.start_in("Cave"), function(t)
  local slime = t.scene:find("monster 2.1")
  player:skip_to(slime, 0, 0)
  player:defeat(slime)
  rest(player:all(fires.Campfire)[2])
  local hero, cave = player:hero(), walls()
  local x, y, coins = hero.x, hero.y, hero.coins

  hero.coins = 99
  player:skip_to(t.scene:find("guardian"), 0, 30)
  t:step_until(function()
    return hero.health == 0
  end)
  t:step_until(function()
    return player:hero() ~= hero
  end)
  hero = player:hero()
  expect({ hero.x, hero.y, hero.coins, hero.health }).to_equal { x, y, coins, 6 }
  expect(walls()).to_be(cave)
  expect(t.scene:find("monster 2.1")).to_be(nil)
  expect(t.scene:find("guardian").is_hunting).to_be(false)
end)

it("keeps the way out once the ember is taken", Player.start_in("Cave"), function(t)
  local ember = t.scene:find("ember")
  t.scene:find("guardian"):destroy()
  player:skip_to(ember)
  player:use(ember)
  go_to_title(t)
  player:press("pad_south")
  expect({ t.scene:find("ember"), (t.scene:find("guardian")) }).to_equal {}
  player:leave(player:all(props.Stairs)[2], "Pass")
  expect(player:hero().goal).to_be("beacon")
end)

it("loads a save from before a class was changed", Player.start_in("Cave"), function(t)
  t.scene:find("monster 2.1").health = 1
  rest(t.scene:find("campfire"))
  go_to_title(t)
  player:edit("scripts/monsters/slime.lua", "health = 3,", "health = 5, armour = 2,")
  player:press("pad_south")
  local wounded, whole = t.scene:find("monster 2.1"), t.scene:find("monster 2.2")
  expect({ wounded.health, whole.health, wounded.armour }).to_equal { 1, 5, 2 }
end)
