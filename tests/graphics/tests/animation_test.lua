local graphics = require("graphics")
local ms = require("moonstage")

for _, file in ipairs { "images/hero.aseprite", "atlases/lights.json" } do
  describe(file, function()
    for tag, order in pairs { walk = { 1, 2, 3 }, back = { 3, 2, 1 }, bounce = { 1, 2, 3, 2 } } do
      it("plays the tag " .. tag, function(t)
        local seen = {}
        graphics.sprite(t, ms.load.sheet(file)):animate {
          tag = tag,
          count = 1,
          on_frame = function(_, frame)
            seen[#seen + 1] = frame
          end,
        }
        t:step(90)
        expect(seen).to_equal(order)
      end)
    end

    for name, case in pairs { ["its durations"] = { ticks = 27 }, ["a given fps"] = { fps = 30, ticks = 6 } } do
      it("keeps to " .. name, function(t)
        local done = false
        graphics.sprite(t, ms.load.sheet(file)):animate {
          tag = "walk",
          count = 1,
          fps = case.fps,
          on_finish = function()
            done = true
          end,
        }
        expect(t:step_until(function()
          return done
        end)).to_be(case.ticks)
      end)
    end

    it("announces each frame of a long tick", function(t)
      local seen = {}
      graphics.sprite(t, ms.load.sheet(file)):animate {
        fps = 240,
        count = 1,
        on_frame = function(_, frame)
          seen[#seen + 1] = frame
        end,
      }
      t:step(2)
      expect(seen).to_equal { 1, 2, 3 }
    end)

    it("suggests a tag", function(t)
      expect(ms.load.sheet(file):tags()).to_contain("bounce")
      expect(function()
        graphics.sprite(t, ms.load.sheet(file)):animate { tag = "wlak" }
      end).to_fail("walk")
    end)
  end)
end
