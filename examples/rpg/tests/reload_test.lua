local Player = require "player"
local ms = require "moonstage"
local props = require "things.props"

local function state(hero)
  return { hero.x, hero.y, hero.health, hero.coins, hero.goal }
end

it("takes an edit of world.ldtk in mid-play, and keeps the gate open", Player.start_in("Pass"), function(t)
  local player = Player.new(t)
  local lever, chest = player:all(props.Lever)[1], player:all(props.Chest)[1]
  player:skip_to(lever)
  player:use(lever)
  t:step(70)
  local before = state(player:hero())
  player:edit("assets/maps/world.ldtk", '"px":%s*%[456,%s*160%]', '"px": [424, 160]')
  expect(chest.x).to_be(424)
  expect(state(player:hero())).to_equal(before)
  expect(lever.gate.frame).to_be(4)
  player:walk { x = 360, y = 150 }
end)

it(
  "takes an edit of the cave's digger in mid-play, and keeps the fallen",
  Player.start_in("Cave"),
  function(t)
    local player = Player.new(t)
    local land, slime = player:land(), t.scene:find("monster 2.1")
    local function count_open_cells()
      local count = 0
      for cell = 0, land.columns * land.rows - 1 do
        local id = land:get_tile("walls", cell % land.columns, math.floor(cell / land.columns))
        count = count + (id == 0 and 1 or 0)
      end
      return count
    end
    player:hero().goal = "ember"
    player:defeat(slime)
    local before, open = state(player:hero()), count_open_cells()
    player:edit("scripts/world/digger.lua", "TUNNEL_RADIUS = 1.7", "TUNNEL_RADIUS = 2.7")
    expect(count_open_cells()).to_be_greater_than(open + 50)
    expect(state(player:hero())).to_equal(before)
    expect(t.scene:find("monster 2.1")).to_be(nil)
    player:use(t.scene:find("chest 4"))
  end
)

it("is not changed by a comment, in a place that was restored", Player.start_in("Cave"), function(t)
  local player = Player.new(t)
  player:hero().goal = "ember"
  player:leave(player:all(props.Stairs)[1], "Pass")
  player:leave(player:all(props.Door)[1], "Cave")
  t:step(60)
  local before = t:hash()
  expect(t:edit("scripts/world/cave.lua", "-- A comment.\n" .. t:read("scripts/world/cave.lua"))).to_equal {}
  expect(t:hash()).to_be(before)
end)

it("rewinds a fight, which then goes the same way", Player.start_in("Cave"), function(t)
  local player = Player.new(t)
  local slime = t.scene:find("monster 2.1")
  player:skip_to(slime, 0, 0)
  local tick, before = ms.time.tick, t:hash()
  player:defeat(slime)
  local after = t:hash()
  t:rewind(ms.time.tick - tick)
  expect({ t:hash(), slime.alive, slime.health }).to_equal { before, true, 3 }
  player:defeat(slime)
  expect(t:hash()).to_be(after)
end)
