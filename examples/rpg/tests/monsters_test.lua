local Player = require "player"

local CAVE = Player.start_in("Cave")

local player, hero, land

before_each(function(t)
  player = Player.new(t)
  hero, land = player:hero(), player:land()
end)

-- Clears a room in the cave's solid north-west, with a wall down most of its middle, and puts a monster in it.
local function arena(t, name)
  land:fill("walls", 0, 2, 2, 13, 8)
  land:fill("walls", "rock", 8, 2, 1, 5)
  local monster = t.scene:find(name)
  monster.x, monster.y = land:from_cell(6, 3)
  player:skip_to(monster, 64, 0)
  land:spread_scent()
  return monster
end

it("a bat does not notice the hero through a wall", CAVE, function(t)
  local bat = arena(t, "monster 3.1")
  t:step(60)
  expect(bat.is_hunting).to_be(false)
  land:fill("walls", 0, 8, 2, 1, 5)
  t:step(15)
  expect(bat.is_hunting).to_be_true()
end)

for _, case in ipairs { { "slime", "monster 2.1" }, { "bat", "monster 3.1" }, { "guardian", "guardian" } } do
  local kind, name = unpack(case)
  it("a " .. kind .. " hunts the hero round a wall", CAVE, function(t)
    arena(t, name).is_hunting = true
    t:step_until(function()
      return hero.health < hero.max_health
    end, 900)
    expect(t.scene:find(name).x).to_be_greater_than(9 * 16)
  end)
end

it("a blow stops the world for an instant, and the last burns the monster away", CAVE, function(t)
  local bat, world = arena(t, "monster 3.1"), t.scene:find("world")
  bat.health = 1
  player:skip_to(bat, 0, -16)
  t:press("space")
  t:step(5)
  expect(world.time_scale).to_be_less_than(0.1)
  t:step(25)
  expect(world.time_scale).to_be(1)
  expect(bat.sprite.effect_burn).to_be_near(0.5, 0.2)
  t:step(60)
  expect({ bat.alive, hero.coins }).to_equal { false, 1 }
end)

it("a dash carries the hero through a blow unharmed", CAVE, function(t)
  local bat = arena(t, "monster 3.1")
  player:skip_to(bat, 0, -16)
  t:press("left_shift")
  t:step(14)
  expect(hero.y).to_be_greater_than(bat.y + 10)
  expect(hero.health).to_be(6)
end)

it("every seed leads from the stairs to each monster and campfire", CAVE, function()
  local Cave = require "world.cave"
  for seed = 1, 12 do
    local cave = Cave { seed = seed }
    for _, thing in ipairs(cave:children()) do
      if thing.health or thing.verb then
        local path =
          cave:find_path(cave.entry_x, cave.entry_y, thing.x, thing.y, { radius = 5, closest = true })
        expect(math.abs(path[#path][1] - thing.x) + math.abs(path[#path][2] - thing.y)).to_be_less_than(24)
      end
    end
    cave:destroy()
  end
end)
