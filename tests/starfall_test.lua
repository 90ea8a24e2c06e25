local ms = require "moonstage"

---Drops a star straight down from just above the spirit's height.
local function drop_star(t, x, tint)
  local Star = require "star"
  local res = t.scene:find("spirit").res
  return t.scene:find("stars"):add(Star { res = res, tint = tint, x = x, y = 340, velocity_y = 300 })
end

describe("Starfall", function()
  before_each(function(t)
    t:press("enter")
    t:step()
  end)

  it("plays by itself until it is steered", function(t)
    t:step(180)
    local spirit = t.scene:find("spirit")
    expect(spirit.steered).to_be_false()
    expect(spirit.caught).to_be_greater_than(0)
    expect(t.scene:find("score").text).to_be(tostring(spirit.caught))
  end)

  for key, direction in pairs { left = -1, a = -1, right = 1, d = 1 } do
    it("steers with the " .. key .. " key, and stops when it is let go", function(t)
      local spirit = t.scene:find("spirit")
      local start = spirit.x
      t:key_down(key)
      t:step(20)
      t:key_up(key)
      t:step(60)
      expect((spirit.x - start) * direction).to_be_greater_than(150)
      expect(spirit.velocity_x).to_be_near(0, 1)
    end)
  end

  it("stays in view", function(t)
    t:key_down("left")
    t:step(120)
    expect(t.scene:find("spirit").x).to_be_near(40, 0.5)
  end)

  it("follows the pointer and a tap", function(t)
    local spirit = t.scene:find("spirit")
    t:pointer_move(700, 100)
    t:step(80)
    expect(spirit.x).to_be_near(700, 1)
    t:click(300, 300)
    t:step(90)
    expect(spirit.x).to_be_near(300, 1)
  end)

  it("scores a caught star, smiles, and clears the burst away", function(t)
    local spirit = t.scene:find("spirit")
    t:pointer_move(spirit.x, 400)
    local star = drop_star(t, spirit.x, "white")
    t:step_until(function()
      return not star.alive
    end, 20)
    expect(t.scene:find("score").text).to_be("1")
    local burst = t.scene:find("burst")
    t:step()
    expect(spirit.frame).to_be_greater_than(8)
    t:step(55)
    expect(spirit.frame).to_be_at_most(8)
    expect(burst.alive).to_be_false()
  end)

  it("scores nothing for a star that reaches the ground", function(t)
    t:pointer_move(100, 400)
    local star = drop_star(t, 800, "white")
    t:step(40)
    expect(star.alive).to_be_false()
    expect(t.scene:find("score").text).to_be("0")
  end)

  it("starts the next wave once the sky is nearly clear", function(t)
    local banner, stars = t.scene:find("banner"), t.scene:find("stars")
    t:step_until(function()
      return banner.text:find("Wave 2")
    end)
    expect(ms.time.seconds).to_be_greater_than(2)
    expect(stars.child_count).to_be_at_most(3)
  end)

  it("draws a bright moon in a dark sky, and stars in their tint", function(t)
    t:step(20)
    local moon = t.scene:find("moon")
    drop_star(t, 150, "#00ff00")
    local moon_red = t:pixel(moon.x, moon.y)
    local sky_red, _, sky_blue = t:pixel(300, 10)
    local star_red, star_green = t:pixel(150, 340)
    expect(moon_red).to_be_greater_than(200)
    expect(sky_blue).to_be_less_than(90)
    expect(sky_red).to_be_less_than(sky_blue)
    expect(star_green - star_red).to_be_greater_than(200)
  end)
end)
