local ms = require "moonstage"

local function press(t, ...)
  for _, key in ipairs { ... } do
    t:press(key)
    t:step(30)
  end
end

describe("menus", function()
  it("skips the disabled button, and changes the options with keys", function(t)
    press(t, "down", "enter")
    expect(ms.director.stack()).to_equal { "main", "options" }
    press(t, "left", "left", "down", "space")
    expect(ms.audio.volume("master")).to_be_near(0.8)
    expect(ms.window.fullscreen).to_be_true()
    press(t, "down", "down")
    t:type("Zed")
    press(t, "escape")
    expect(ms.save.get("name")).to_be("Zed")
    expect(ms.director.stack()).to_equal { "main" }
  end)

  it("scrolls to the last moon with a pad, and brings it back to the title", function(t)
    for _, button in ipairs { "pad_south", "pad_up", "pad_south" } do
      t:pad_down(button)
      t:pad_up(button)
      t:step(30)
      if button == "pad_up" then
        expect(t.scene:find("list").scroll).to_be_greater_than(100)
        expect(t.scene:find("trip").value).to_be(10)
      end
    end
    expect(t.scene:find("status").text).to_be("A pilot is off to Triton")
  end)

  it("scrolls down with the wheel", function(t)
    press(t, "enter")
    t:pointer_move(400, 300)
    t:wheel(0, 1)
    t:step()
    expect(t.scene:find("list").scroll).to_be_greater_than(0)
  end)

  it("shows the gear as held, and opens the options when it is let go", function(t)
    local gear = t.scene:find("gear")
    t:pointer_down(gear.x, gear.y)
    t:step()
    expect(gear.frame).to_be(3)
    t:pointer_up(gear.x, gear.y)
    t:step()
    expect(ms.director.stack()).to_equal { "main", "options" }
  end)

  it("forgets the choice when it starts over", function(t)
    press(t, "enter", "enter")
    expect(t.scene:find("status").text).to_contain("Io")
    press(t, "up", "enter")
    expect(t.scene:find("status").text).to_be("Pick a moon")
  end)
end)
