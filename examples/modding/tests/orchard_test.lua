local game = require "main"
local ms = require "moonstage"
local rules = require "rules"

local function press(t, ...)
  for _, key in ipairs { ... } do
    t:press(key)
    t:step()
  end
end

describe("the orchard", function()
  it("scores a catch, and takes a point for a miss", { mods = {} }, function(t)
    game.drop(t.scene, rules.fruits[2], 400)
    game.drop(t.scene, rules.fruits[1], 100)
    t:step(110)
    expect(game.score).to_be(2)
    t:step(50)
    expect(game.score).to_be(1)
  end)

  it("moves the basket as far as the edge", function(t)
    t:key_down("right")
    t:step(60)
    expect(t.scene:find("basket").x).to_be(740)
  end)
end)

describe("the menu", function()
  it("switches a mod on, and keeps the game as it stands", function(t)
    t:step(90)
    local fruit, before = t.scene:find("fruit"), t:pixel(10, 200)
    press(t, "m", "down", "enter", "m")
    expect(ms.mod.is_active("dusk")).to_be_true()
    expect((t:pixel(10, 200))).never.to_be(before)
    expect(t.scene:find("fruit")).to_be(fruit)
  end)

  it("says why a mod is left out", { mods = { "golden_pear" } }, function(t)
    press(t, "m", "enter")
    expect(t.scene:find("golden_pear"):find("note").text).to_be("it depends on combo, which is disabled")
    expect(#rules.fruits).to_be(2)
  end)
end)
