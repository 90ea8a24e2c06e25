local ms = require("moonstage")
local physics = require("physics")

describe("a character", function()
  it("walks over a bridge of hinged planks, which sags", function(t)
    local last
    for index = 1, 10 do
      local plank = physics.crate(t, index * 32 - 16, 0, {}, { height = 8 })
      t.scene:add(ms.joint { a = plank, b = last, x = index * 32 - 32 })
      last = plank
    end
    t.scene:add(ms.joint { a = last, x = 320 })
    local hero = physics.hero(t, 40, -5)
    hero.data.speed = 80
    local _, lowest = physics.range_of(t, 180, hero, "y")
    expect(lowest).to_be_near(10, 14)
    expect(hero.x).to_be_near(280, 15)
  end)

  it("tips a seesaw, and stays on it", function(t)
    physics.floor(t)
    local plank = physics.crate(t, 0, 470, {}, { width = 200, height = 8 })
    t.scene:add(ms.joint { a = plank, y = 470 })
    local hero = physics.hero(t, 70, 465)
    t:step(120)
    expect(plank.rotation).to_be_near(15, 2)
    expect(hero.body.floor).to_be(plank)
  end)

  it("hears the crates that it pushes and stands on", function(t)
    physics.floor(t)
    physics.crate(t, 100, 484, {}, { name = "pushed" })
    physics.crate(t, 0, 484, {}, { name = "step" })
    local hero = physics.hero(t, 0, 460)
    local log = physics.log(hero, "contact")
    t:step(30)
    expect(log).to_equal { "contact step" }
    hero.data.speed = 100
    t:step(90)
    expect(table.concat(log)).to_contain("pushed")
  end)
end)
