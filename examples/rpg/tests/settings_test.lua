local Player = require "player"
local hands = require "hands"
local ms = require "moonstage"

local press = hands.press

-- Opens the settings at a page, and gives one of its widgets the focus.
local function open(t, page, name)
  if not t.scene:find("tabs") then
    Player.new(t, "keys"):choose("settings")
  end
  t.scene:find("tabs").value = page
  t:step()
  local widget = t.scene:find(name)
  widget.focused = true
  return widget
end

it("changes the language at once, and saves it", { mods = {} }, function(t)
  open(t, 1, "language")
  press(t, "enter", "end", "enter")
  expect({ ms.save.get("language"), t.scene:find("back").text }).to_equal { "ja", "戻る" }
  press(t, "escape")
  expect(t.scene:find("hint").text).to_contain("スペース")
end)

it("saves the window's size and a volume", function(t)
  open(t, 1, "zoom")
  press(t, "enter", "up", "enter")
  expect(require("main").engine_options().window_width).to_be(960)
  open(t, 2, "effects")
  press(t, "left")
  expect(ms.audio.volume("speech")).to_be_near(0.9)
  expect(ms.save.get("effects")).to_be_near(0.9)
end)

local SAVE = { language = "ar", music = 0.5, fullscreen = true, bindings = { dash = { "q" } } }
it("starts with the saved choices", { save = SAVE }, function()
  expect({ ms.language.current, ms.audio.volume("music"), ms.window.fullscreen }).to_equal { "ar", 0.5, true }
  expect(ms.input.bindings("dash")).to_equal { "q" }
end)

it("does not rumble once that is off", Player.start_in("Village"), function(t)
  local hero = t.scene:find("hero")
  t:pad_connect()
  press(t, "escape")
  open(t, 1, "rumble")
  press(t, "enter", "escape", "escape")
  hero:hurt(1, hero)
  t:step()
  expect({ hero.health, t:rumbles() }).to_equal { 5, {} }
end)

it("rebinds from the pause menu, and the hero and his prompt follow", Player.start_in("Village"), function(t)
  local player = Player.new(t)
  local hero = player:hero()
  press(t, "escape")
  local button = open(t, 3, "use keyboard")
  press(t, "enter")
  expect(button.text).to_be("Press a key")
  press(t, "f")
  open(t, 3, "walk_right keyboard")
  press(t, "enter", "l", "escape", "escape")
  local x = hero.x
  press(t, "right")
  expect(hero.x).to_be(x)
  t:key_down("l")
  t:step(5)
  expect(hero.x).to_be_greater_than(x)
  player:skip_to(t.scene:find("wren-name"))
  expect(t.scene:find("prompt").text).to_be("F: Talk")
end)

it("takes a button from another action, and restores the defaults", function(t)
  local before = ms.input.bindings()
  open(t, 3, "dash pad")
  press(t, "enter", "escape")
  expect(ms.input.bindings()).to_equal(before)
  press(t, "enter")
  Player.new(t):press("pad_west")
  expect(ms.save.get("bindings").dash).to_equal { "left_shift", "c", "pad_west" }
  expect(t.scene:find("attack pad").text).to_be("None")
  t:edit("scripts/controls.lua", "-- A comment.\n" .. t:read("scripts/controls.lua"))
  open(t, 3, "restore-defaults")
  press(t, "enter")
  expect({ ms.input.bindings(), ms.save.get("bindings") }).to_equal { before }
end)

it("scrolls the credits by keys, and opens the fonts' licence", function(t)
  local credits = open(t, 4, "credits")
  press(t, "down")
  expect(credits.scroll).to_be_greater_than(0)
  Player.new(t, "keys"):choose("font-licence")
  expect(t:links()[1]).to_contain("https://openfontlicense.org")
end)
