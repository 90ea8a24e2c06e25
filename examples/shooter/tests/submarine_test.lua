local Bullet = require("world.bullet")
local Pearl = require("world.pearl")
local support = require("support")

local PLAY = support.PLAY
local dive, submarine

before_each(function(t)
  dive, submarine = t.scene:find("dive"), t.scene:find("submarine")
end)

local function bullet_at(dx)
  return dive.bullets:add(Bullet { image = Bullet.PINK, x = submarine.x + dx, y = submarine.y })
end

it("steers and fires with a pad, and stops at the edge", PLAY, function(t)
  t:pad_axis("pad_left_y", -1)
  t:pad_down("pad_south")
  t:step(60)
  expect({ submarine.x, submarine.y }).to_equal { 150, 30 }
  expect(dive.shots.child_count).to_be_greater_than(0)
end)

it("copies a finger's drag, and fires while it is down", PLAY, function(t)
  t:touch_down(1, 600, 400)
  t:step()
  t:touch_move(1, 660, 320)
  t:step(30)
  expect(submarine.x).to_be_near(210)
  expect(submarine.y).to_be_near(190)
  expect(dive.shots.child_count).to_be_greater_than(0)
  t:touch_up(1, 660, 320)
  t:step(60)
  expect(dive.shots.child_count).to_be(0)
end)

it("is hit only at its porthole, and is then shielded for a while", PLAY, function(t)
  bullet_at(20)
  t:step(2)
  expect(submarine.hull).to_be(5)
  bullet_at(4)
  bullet_at(-4)
  t:step(2)
  expect(submarine.hull).to_be(4)
  t:step(120)
  bullet_at(0)
  t:step(2)
  expect(submarine.hull).to_be(3)
end)

it("clears the water with a flare, while it has any", PLAY, function(t)
  bullet_at(200)
  support.click(t, "flare")
  expect({ dive.bullets.child_count, submarine.flares }).to_equal { 0, 2 }
  support.press(t, "x", "x")
  bullet_at(200)
  support.press(t, "x")
  expect({ dive.bullets.child_count, submarine.flares }).to_equal { 1, 0 }
end)

it("draws pearls in, and gains a gun for eight", PLAY, function(t)
  for _ = 1, 8 do
    dive.pearls:add(Pearl { dive = dive, x = 260, y = 180 })
  end
  t:step(30)
  t:key_down("z")
  t:step()
  expect(dive.shots.child_count).to_be(2)
  expect(t.scene:find("score").text).to_be("200")
end)

it("lights the water ahead, and not once it has gone by", PLAY, function(t)
  t:step()
  local _, lit = t:pixel(330, 270)
  t:key_down("up")
  t:step(50)
  local _, dark = t:pixel(330, 270)
  expect(lit).to_be_greater_than(dark * 2)
end)
