local Player = require "player"
local ms = require "moonstage"

local VILLAGE, CAVE = Player.start_in("Village"), Player.start_in("Cave")

local player, hero

before_each(function(t)
  player = Player.new(t, "pointer")
  hero = player:hero()
  t:step()
end)

it("walks while the button is held", VILLAGE, function(t)
  local x = hero.x
  player:tilt(1, 0)
  t:step(20)
  player:tilt(0, 0)
  t:step()
  expect(hero.x).to_be_greater_than(x + 20)
  expect(hero:is_walking()).to_be(false)
end)

it("dashes on a double click", VILLAGE, function()
  player:click(hero, "left", 60, 0)
  expect(hero.winded.done).to_be_true()
  player:click(hero, "left", 60, 0)
  expect(hero.push_x).to_be_greater_than(200)
end)

it("turns and strikes a monster that is clicked", CAVE, function(t)
  local slime = t.scene:find("monster 2.1")
  player:skip_to(slime, 0, 0)
  slime:cancel_all()
  t:step(40)
  player:skip_to(slime, 20, 0)
  player:click(slime)
  t:step(5)
  expect(slime.health).to_be(2)
end)

it("opens the bag and the pause menu from the hud, without a step", VILLAGE, function(t)
  local x = hero.x
  for name, way_back in pairs { bag = "back", pause = "resume" } do
    player:choose(name)
    expect(ms.director.stack()).to_equal { "scenes.play", "scenes." .. name }
    player:choose(way_back)
  end
  t:step(10)
  expect({ hero.x, hero.is_busy }).to_equal { x, false }
end)
