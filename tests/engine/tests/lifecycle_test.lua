local ms = require "moonstage"

describe("a scene module", function()
  it(
    "is loaded, built, populated and shown before it ticks",
    { scene = "staged", params = { level = 3 } },
    function(t)
      t:step(2)
      expect(t.scene.name).to_be("staged")
      expect(require("staged").calls).to_equal {
        "resources",
        "scene(12 frames, level 3)",
        "populate(staged, 12 frames)",
        "show",
        "resize(200, 150)",
        "update",
        "update",
      }
    end
  )
end)

describe("each test gets a fresh game", function()
  for _, turn in ipairs { "first", "second" } do
    it("the " .. turn .. " time", function(t)
      expect({ ms.time.tick, t.scene.child_count, rawget(_G, "leftover") }).to_equal { 0, 0 }
      expect(ms.input.down("a")).to_be_false()
      rawset(_G, "leftover", t.scene:add(ms.entity {}))
      t:key_down("a")
      t:step()
    end)
  end
end)

describe("an endless loop", function()
  it("is stopped and named, even when it catches every error", function(t)
    t.scene:on(
      "update",
      assert(load("while true do pcall(function() while true do end end) end", "@stuck.lua"))
    )
    expect(function()
      t:step()
    end).to_fail("stuck.lua:1:")
  end)
end)
