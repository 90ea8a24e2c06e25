local Player = require "player"

local TILE = 16
local MEADOW, WOOD = { scene = "level" }, { scene = "level", params = { number = 2 } }

local player, hero

before_each(function(t)
  player = Player.new(t)
  hero = player.hero
  t:step(2)
end)

-- Stands the hero on top of a row.
local function put(t, column, row)
  hero.x, hero.y = column * TILE, row * TILE - hero.height / 2 - 1
  t:step(10)
end

local function row_underfoot()
  return (hero.y + hero.height / 2) / TILE
end

local function height_of_jump(t)
  local floor = hero.y
  t:step(2)
  t:step_until(function()
    return hero.velocity_y >= 0
  end)
  return floor - hero.y
end

describe("the hero", function()
  it("keeps its feet on the ground, up a slope and down", MEADOW, function(t)
    local highest = math.huge
    t:key_down("right")
    t:step_until(function()
      expect(hero.body.on_floor).to_be_true()
      highest = math.min(highest, row_underfoot())
      return hero.x > 23 * TILE
    end)
    expect(highest).to_be_near(15, 0.01)
    expect(row_underfoot()).to_be_near(17, 0.01)
  end)

  it("jumps higher while the button is held", MEADOW, function(t)
    t:press("space")
    expect(height_of_jump(t)).to_be_less_than(1.5 * TILE)
    t:step(30)
    t:key_down("space")
    expect(height_of_jump(t)).to_be_greater_than(3 * TILE)
  end)

  it("can still jump just after a ledge, and not again in the air", MEADOW, function(t)
    put(t, 61, 16)
    t:key_down("right")
    t:step_until(function()
      return not hero.body.on_floor
    end)
    t:step(2)
    t:press("space")
    t:step(3)
    expect(hero.velocity_y).to_be_less_than(0)
    t:sounds()
    t:press("space")
    t:step(3)
    expect(t:sounds()).never.to_contain("sounds/jump.ogg")
  end)

  it("plays the animation for what it does", MEADOW, function(t)
    expect(hero.pose).to_be("idle")
    t:key_down("left")
    t:step(3)
    local frame = hero.sprite.frame
    t:step(5)
    expect({ hero.pose, hero.sprite.flip_x, hero.sprite.frame }).to_equal { "run", true, frame + 1 }
  end)
end)

describe("the ground", function()
  it("has planks to jump up through, and drop down through", MEADOW, function(t)
    put(t, 42, 16)
    player:jump_to(42)
    expect(row_underfoot()).to_be_near(13, 0.01)
    t:key_down("down")
    t:press("space")
    t:step(30)
    expect(row_underfoot()).to_be_near(16, 0.01)
  end)

  it("has a sagging bridge, from a line in the map", MEADOW, function(t)
    put(t, 50, 16)
    player:walk_to(53)
    expect(row_underfoot()).to_be_near(16.5, 0.1)
  end)

  it("has a lift that carries the hero", MEADOW, function(t)
    local ferry = t.scene:find("ferry")
    put(t, 63.5, 16)
    local offset = hero.x - ferry.x
    player:wait_for(ferry, 70.5, 16.25)
    expect(hero.body.floor).to_be(ferry)
    expect(hero.x - ferry.x).to_be_near(offset, 0.1)
  end)

  it("has water that costs a heart, and a lantern to come back to", MEADOW, function(t)
    put(t, 55, 16)
    t:step(90)
    player:run_into_water()
    expect(hero.hearts).to_be(2)
    expect(hero.x).to_be(56.5 * TILE)
    expect(t.scene:find("hud_heart_3").visible).to_be_false()
  end)
end)

describe("things", function()
  it("scores a gem once", MEADOW, function(t)
    player:walk_to(9.5)
    t:step(10)
    expect(t.scene:find("score").text).to_be("00010")
  end)

  it("shows what a sign says", MEADOW, function(t)
    player:walk_to(6.5)
    expect(t.scene:find("hint").text).to_contain("Hold jump")
  end)

  it("gives a heart back", { scene = "level", params = { hearts = 1 } }, function(t)
    put(t, 85.5, 11)
    player:jump_to(85.5)
    expect(hero.hearts).to_be(2)
  end)

  it("keeps a beetle on its ledge", MEADOW, function(t)
    local beetle = t.scene:find("first_beetle")
    t:step_until(function()
      return beetle.way == 1
    end)
    expect(beetle.x).to_be_near(27.5 * TILE, 2)
  end)

  it("beats a beetle from above", MEADOW, function(t)
    local beetle = t.scene:find("first_beetle")
    put(t, 29, 15)
    player:stomp()
    expect({ beetle.alive, hero.hearts, hero.score }).to_equal { false, 3, 50 }
  end)

  it("takes one heart for a beetle from the side", MEADOW, function(t)
    put(t, 32, 15)
    t:step(80)
    expect(hero.hearts).to_be(2)
  end)

  it("takes a heart for landing on a hedgehog", WOOD, function(t)
    put(t, 33, 16)
    local hedgehog = player:await_walker(32)
    player:jump_to(hedgehog)
    expect({ hedgehog.alive, hero.hearts }).to_equal { true, 2 }
  end)
end)

describe("the view", function()
  it("follows the hero, and stops at the map's ends", MEADOW, function(t)
    local camera = t.scene.camera
    expect((camera:visible_area())).to_be(0)
    put(t, 57, 16)
    t:step(60)
    expect(camera.x).to_be_near(hero.x, 3 * TILE)
    put(t, 106, 16)
    t:step(60)
    expect((camera:visible_area())).to_be_near(hero.parent.width - t.scene.width)
  end)
end)

describe("controls", function()
  local function middle_of(t, name)
    return t.scene.hud.camera:scene_to_window(t.scene:find(name):to_scene(0, 0))
  end

  it("walks at the tilt of a pad's stick", MEADOW, function(t)
    t:pad_axis("pad_left_x", 0.6)
    t:step(20)
    expect(hero.velocity_x).to_be_near(55, 0.01)
  end)

  it("runs, jumps and pauses under fingers, until a key is pressed", { scene = "main" }, function(t)
    t:touch_down(1, middle_of(t, "Play"))
    t:touch_up(1, middle_of(t, "Play"))
    t:step(5)
    hero = t.scene:find("hero")
    local stick = t.scene:find("stick")
    local x, y = middle_of(t, "stick")
    t:touch_down(1, x + 25, y)
    t:touch_down(2, middle_of(t, "jump"))
    expect(height_of_jump(t)).to_be_greater_than(3 * TILE)
    expect(hero.velocity_x).to_be(110)
    t:touch_down(3, middle_of(t, "pause"))
    t:step(5)
    expect(t.scene:find("heading").text).to_be("Paused")
    t:press("escape")
    t:step(2)
    expect(stick.visible).to_be_false()
  end)
end)
