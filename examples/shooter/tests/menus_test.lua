local ms = require("moonstage")
local support = require("support")

local press, press_pad, click = support.press, support.press_pad, support.click

describe("the title", function()
  it("starts a dive for a pad", function(t)
    press_pad(t, "pad_south")
    expect(ms.director.stack()).to_equal { "scenes.play" }
  end)

  it("starts a dive for a click", function(t)
    click(t, "Dive")
    expect(ms.director.stack()).to_equal { "scenes.play" }
  end)
end)

describe("the pause menu", function()
  it("freezes the dive until it is closed", support.PLAY, function(t)
    t:step(120)
    local dart = t.scene:find("dart")
    press(t, "escape")
    local x = dart.x
    t:step(30)
    expect({ support.top(), dart.x }).to_equal { "scenes.pause", x }
    press(t, "escape")
    t:step()
    expect(support.top()).to_be("scenes.play")
    expect(dart.x).to_be_less_than(x)
  end)

  it("opens for a pad, for the button on the screen and when the focus goes", support.PLAY, function(t)
    press_pad(t, "pad_start")
    expect(support.top()).to_be("scenes.pause")
    press_pad(t, "pad_east")
    expect(support.top()).to_be("scenes.play")
    click(t, "pause")
    expect(support.top()).to_be("scenes.pause")
    click(t, "Resume")
    expect(support.top()).to_be("scenes.play")
    t:focus(false)
    t:step()
    expect(support.top()).to_be("scenes.pause")
  end)

  it("keeps the score of a dive that is given up", support.PLAY, function(t)
    local dive = t.scene:find("dive")
    t:key_down("z")
    t:step_until(function()
      return dive.score > 0
    end)
    press(t, "escape", "up", "enter")
    expect(ms.director.stack()).to_equal { "main" }
    expect(t.scene:find("best").text).to_be("Best score  " .. dive.score)
  end)
end)

describe("the settings", function()
  it("act at once and are saved", function(t)
    press(t, "down", "enter", "left", "down", "right", "down", "enter", "down", "enter", "escape")
    expect(ms.director.stack()).to_equal { "main" }
    expect(ms.audio.volume("music")).to_be_near(0.55)
    expect(ms.save.get("music")).to_be_near(0.55)
    expect(ms.audio.volume("sound")).to_be_near(0.85)
    expect({ ms.window.fullscreen, ms.save.get("fullscreen"), ms.save.get("shake") }).to_equal {
      true,
      true,
      false,
    }
  end)

  it("are restored at the start", { save = { music = 0.25, fullscreen = true } }, function(t)
    expect({ ms.audio.volume("music"), ms.window.fullscreen }).to_equal { 0.25, true }
    click(t, "Settings")
    expect(t.scene:find("music").value).to_be(0.25)
  end)

  it("switch a mod off", function(t)
    click(t, "Settings")
    click(t, "nautilus")
    expect(ms.mod.is_active("nautilus")).to_be_false()
    expect(require("waves")).to_have_length(4)
  end)
end)
