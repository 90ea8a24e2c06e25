local ms = require "moonstage"
local player = require "player"

describe("the title", function()
  it("shows the best score, and plays music", { save = { best = 1230 } }, function(t)
    t:step(60)
    expect(t.scene:find("best").text).to_be("Best  1230")
    expect(math.max(unpack((t:mix(0.1))))).to_be_greater_than(0.01)
  end)

  it("starts the game from a pad, without serving", function(t)
    t:pad_down("pad_south")
    t:step(5)
    expect(player.screen()).to_be("play")
    expect(t.scene:find("ball").velocity_y).to_be(0)
  end)
end)

describe("the pause", function()
  before_each(function(t)
    player.press(t, "enter")
  end)

  it("holds the ball until Escape is pressed again", function(t)
    local ball = t.scene:find("ball")
    player.press(t, "space", "escape")
    local y = ball.y
    t:step(30)
    expect({ player.screen(), ball.y }).to_equal { "play pause", y }
    player.press(t, "escape")
    t:step()
    expect(ball.y).to_be_less_than(y)
  end)

  it("opens from its button without serving, and leads to the settings and the title", function(t)
    local ball = t.scene:find("ball")
    player.click(t, "pause")
    expect(ball.velocity_y).to_be(0)
    player.click(t, "Settings")
    expect(player.screen()).to_be("play pause settings")
    player.click(t, "Back")
    player.click(t, "Title")
    expect(player.screen()).to_be("main")
  end)

  it("opens when the window loses the focus", function(t)
    t:focus(false)
    t:step()
    expect(player.screen()).to_be("play pause")
  end)
end)

describe("the settings", function()
  local function in_effect()
    return { ms.audio.volume("music"), ms.audio.volume("sound"), ms.window.fullscreen }
  end

  it("act at once, and are saved", function(t)
    player.press(t, "down", "enter", "left", "down", "right", "down", "enter", "escape")
    expect(player.screen()).to_be("main")
    expect(in_effect()).to_equal { 0.5, 0.9, true }
    expect({ ms.save.get("music"), ms.save.get("sound"), ms.save.get("fullscreen") }).to_equal(in_effect())
  end)

  it("are restored at the start", { save = { music = 0, sound = 0.3, fullscreen = true } }, function(t)
    expect(in_effect()).to_equal { 0, 0.3, true }
    player.click(t, "Settings")
    expect(t.scene:find("sound").value).to_be(0.3)
  end)
end)
