local Player = require "player"
local ms = require "moonstage"
local routes = require "routes"

local function press(t, ...)
  for _, key in ipairs { ... } do
    t:press(key)
    t:step()
  end
end

local function click(t, name)
  t:click(t.scene.hud.camera:scene_to_window(t.scene:find(name):to_scene(0, 0)))
  t:step()
end

local function pad(t, button)
  t:pad_down(button)
  t:step()
  t:pad_up(button)
  t:step()
end

describe("the title", function()
  it("plays music, and shows the best score", { save = { best = 1230 } }, function(t)
    t:step()
    expect(t:sounds()).to_equal { "sounds/theme.ogg" }
    expect(t.scene:find("best").text).to_be("Best score 1230")
  end)

  for device, start in pairs {
    keyboard = function(t)
      press(t, "enter")
    end,
    mouse = function(t)
      click(t, "Play")
    end,
    pad = function(t)
      pad(t, "pad_south")
    end,
  } do
    it("starts a game from the " .. device, function(t)
      start(t)
      expect(t.scene:find("banner").text).to_be("Dewdrop Meadow")
    end)
  end
end)

describe("a game", function()
  it("is won through all three levels, and sets the best score", { save = { best = 100 } }, function(t)
    press(t, "enter")
    local hero
    for _, route in ipairs(routes) do
      local player = Player.new(t)
      expect(player.hero.score).to_be(hero and hero.score or 0)
      hero = player.hero
      route(player, t.scene)
    end
    expect(t.scene:find("heading").text).to_be("Home at last!")
    expect(t.scene:find("record").text).to_be("A new best score!")
    expect(t:sounds()).never.to_contain("sounds/hurt.ogg")
    expect(hero.score).to_be_greater_than(900)
    press(t, "down", "enter")
    t:step()
    expect(t.scene:find("best").text).to_be("Best score " .. hero.score)
  end)

  it("is lost with the last heart, and can be played again", { save = { best = 5000 } }, function(t)
    press(t, "enter")
    local player = Player.new(t)
    while player.hero.hearts > 0 do
      player:run_to(25)
      player:jump_to(27.5)
      player:run_into_water()
    end
    player:wait_until(function()
      return t.scene:find("heading")
    end)
    expect(t.scene:find("heading").text).to_be("Out of hearts")
    expect(t.scene:find("record").text).to_be("Best score 5000")
    expect(ms.save.get("best")).to_be(5000)
    click(t, "Play again")
    t:step()
    expect(ms.director.stack()).to_equal { "level" }
    expect({ t.scene:find("hero").hearts, t.scene:find("hero").score }).to_equal { 3, 0 }
  end)
end)

describe("the pause menu", function()
  before_each(function(t)
    press(t, "enter")
  end)

  it("freezes the level until it is closed", function(t)
    local beetle = t.scene:find("first_beetle")
    press(t, "escape")
    local x = beetle.x
    t:step(30)
    expect(beetle.x).to_be(x)
    press(t, "escape")
    t:step(30)
    expect(beetle.x).to_be_less_than(x)
  end)

  it("is worked by a pad, whose press is not a jump", function(t)
    local hero = t.scene:find("hero")
    t:step(5)
    pad(t, "pad_start")
    expect(t.scene:find("heading").text).to_be("Paused")
    pad(t, "pad_south")
    t:step(5)
    expect(ms.director.stack()).to_equal { "level" }
    expect(hero.body.on_floor).to_be_true()
  end)

  it("opens when the window loses the focus", function(t)
    t:focus(false)
    t:step()
    expect(ms.director.stack()).to_equal { "level", "screens.pause" }
  end)

  it("leads to the settings, and to the title", function(t)
    press(t, "escape", "down", "enter")
    expect(t.scene:find("heading").text).to_be("Settings")
    press(t, "escape", "down", "enter")
    t:step()
    expect(ms.director.stack()).to_equal { "main" }
  end)
end)

describe("the settings", function()
  it("act at once, and are saved", function(t)
    press(t, "down", "enter", "left", "down", "right")
    click(t, "fullscreen")
    expect(ms.audio.volume("music")).to_be_near(0.5)
    expect(ms.audio.volume("sound")).to_be_near(0.9)
    expect(ms.window.fullscreen).to_be_true()
    expect(ms.save.keys()).to_equal { "fullscreen", "music", "sound" }
  end)

  it("come back at the next launch", { save = { music = 0.2, shake = false } }, function(t)
    expect(ms.audio.volume("music")).to_be(0.2)
    click(t, "Settings")
    expect(t.scene:find("music").value).to_be_near(0.2)
    expect(t.scene:find("shake").value).to_be_false()
  end)
end)
