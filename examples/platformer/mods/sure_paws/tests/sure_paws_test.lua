local ms = require "moonstage"

local LEVEL = { scene = "level" }

local function top_speed(t)
  t:key_down("right")
  t:step(15)
  local speed = t.scene:find("hero").velocity_x
  t:key_up("right")
  t:step(15)
  return speed
end

local function height_of_jump(t)
  local hero = t.scene:find("hero")
  t:step(5)
  local floor, top = hero.y, hero.y
  t:key_down("space")
  t:step(2)
  t:step_until(function()
    top = math.min(top, hero.y)
    return hero.body.on_floor
  end)
  t:key_up("space")
  return floor - top
end

it("runs as fast as its setting says, also when that changes in mid-play", LEVEL, function(t)
  expect(top_speed(t)).to_be_near(132)
  ms.mod.configure("sure_paws", "speed", 150)
  t:step()
  expect(top_speed(t)).to_be_near(165)
end)

for choice, pixels in pairs { usual = 53, high = 65, huge = 83 } do
  it("makes a " .. choice .. " jump", LEVEL, function(t)
    ms.mod.configure("sure_paws", "jump", choice)
    expect(height_of_jump(t)).to_be_near(pixels, 4)
  end)
end

it("gives more hearts, and the hud shows them", LEVEL, function(t)
  t:step()
  expect(t.scene:find("hero").hearts).to_be(5)
  expect(t.scene:find("hud_heart_5").visible).to_be_true()
end)

it(
  "does not refill the hearts between levels",
  { scene = "level", params = { number = 2, hearts = 4 } },
  function(t)
    local hero = t.scene:find("hero")
    expect({ hero.hearts, hero.max_hearts }).to_equal { 4, 5 }
  end
)

it("gives the game its own numbers back when it is switched off", LEVEL, function(t)
  local hero = t.scene:find("hero")
  top_speed(t)
  local x = hero.x
  ms.mod.disable("sure_paws")
  t:step()
  expect({ hero.x, hero.hearts, hero.max_hearts }).to_equal { x, 3, 3 }
  expect(t.scene:find("hud_heart_4")).to_be_nil()
  expect(top_speed(t)).to_be(110)
end)
