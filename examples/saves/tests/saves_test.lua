-- Each test has saves of its own, in memory.
local ms = require "moonstage"

local function press(t, key)
  t:press(key)
  t:step()
end

local function hit(t)
  t:step_until(function()
    return math.abs(t.scene:find("needle").x) < 30
  end)
  press(t, "space")
end

describe("saves", function()
  it("keep the best score after a miss", function(t)
    hit(t)
    hit(t)
    press(t, "space")
    expect(t.scene:find("score").text).to_be("0")
    expect(ms.save.slot("player 1").get("record")).to_equal { best = 2, rounds = 1 }
  end)

  it("go to the slot of the player who played last", { save = { player = 2 } }, function(t)
    hit(t)
    expect(t.scene:find("record 1").text).to_contain("Best 0")
    expect(t.scene:find("record 2").text).to_contain("Best 1")
  end)

  it("can be erased", function(t)
    hit(t)
    expect(ms.save.slots()).to_contain("player 1")
    press(t, "delete")
    expect(ms.save.slots()).never.to_contain("player 1")
  end)

  -- The option `save` fills the default slot, as data of version 1.
  it("of version 1 are migrated", { save = { highscore = 7 } }, function()
    expect(ms.save.get("record")).to_equal { best = 7, rounds = 1 }
    expect(ms.save.keys()).to_equal { "record" }
  end)
end)
