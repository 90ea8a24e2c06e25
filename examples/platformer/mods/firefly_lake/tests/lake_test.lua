local Player = require "game:player"
local ms = require "moonstage"

local TILE = 16
local PEAK = { scene = "level", params = { number = 3 } }
local LAKE = { scene = "level", params = { number = 4 } }

-- Drops the hero at the flag, and waits for what comes next.
local function skip_level(t)
  local scene = t.scene
  local hero, flag = scene:find("hero"), scene:find("flag")
  hero.x, hero.y = flag.x, flag.y
  t:step_until(function()
    return t.scene ~= scene
  end)
end

local function switch_off(t)
  ms.mod.disable("firefly_lake")
  t:step()
end

local function expect_title_and_a_new_game(t)
  expect(ms.director.stack()).to_equal { "main" }
  t:press("enter")
  t:step()
  expect(t.scene:find("banner").text).to_be("Dewdrop Meadow")
  Player.new(t):run_to(18)
  expect(t.scene:find("hero").score).to_be(50)
end

it("comes after the game's last level", PEAK, function(t)
  skip_level(t)
  expect(t.scene:find("banner").text).to_be("Firefly Lake")
  expect(t.scene:find("hero").score).to_be(300)
end)

it("is won by keys alone, without a scratch", LAKE, function(t)
  local player, scene = Player.new(t), t.scene
  local bee, beetle, raft = scene:find("watcher"), scene:find("beetle"), scene:find("raft")
  player:run_to(19.5)
  player:jump_to(23.5)
  player:walk_to(24.5)
  player:wait_for(beetle, 33, 15.5)
  player:jump_to(28)
  player:jump_to(player:await_walker(40))
  player:run_to(35.5)
  player:jump_to(39)
  player:wait_until(function()
    return bee.y > 11.9 * TILE
  end)
  player:wait_until(function()
    return bee.y < 9 * TILE
  end)
  player:jump_to(42.7)
  player:run_to(43.5)
  player:jump_to(47.5)
  player:bounce(51.5, 55)
  player:walk_to(67.5)
  player:jump_to(70.5)
  player:run_to(71.5)
  player:jump_to(76)
  player:run_to(77.5)
  player:jump_to(81.5)
  player:run_to(82.5)
  player:jump_to(87)
  player:wait_for(raft, 89.5, 16.25)
  player:jump_to(raft)
  player:wait_for(raft, 97.5, 16.25)
  player:jump_to(100)
  player:run_to(101.5)
  player:jump_to(105.5)
  player:finish()
  expect(t.scene:find("heading").text).to_be("Home at last!")
  expect(player.hero.hearts).to_be(3)
  expect(t:sounds()).never.to_contain("sounds/hurt.ogg")
end)

describe("switched off", function()
  it("during its level, it leads to the title", LAKE, function(t)
    Player.new(t):walk_to(14)
    switch_off(t)
    expect_title_and_a_new_game(t)
  end)

  it("under the pause menu, it closes that too", LAKE, function(t)
    Player.new(t):walk_to(14)
    t:press("escape")
    t:step()
    expect(ms.director.stack()).to_equal { "level", "screens.pause" }
    switch_off(t)
    expect_title_and_a_new_game(t)
  end)

  it("during the fade into its level, it leads to the title", PEAK, function(t)
    skip_level(t)
    switch_off(t)
    expect_title_and_a_new_game(t)
  end)

  it("during the level before, it lets the game end there", PEAK, function(t)
    t:step(10)
    switch_off(t)
    skip_level(t)
    expect(t.scene:find("heading").text).to_be("Home at last!")
  end)

  it("and on again, it is back in the same game", PEAK, function(t)
    switch_off(t)
    ms.mod.enable("firefly_lake")
    t:step()
    skip_level(t)
    expect(t.scene:find("banner").text).to_be("Firefly Lake")
  end)
end)
