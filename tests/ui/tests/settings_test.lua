local ms = require("moonstage")
local ui = require("ui")

describe("a capture", function()
  local heard

  local function capture()
    return ms.input.capture(function(control, details)
      heard[#heard + 1] = control .. " " .. tostring(details.pad or details.label)
    end)
  end

  before_each(function(t)
    heard = {}
    for event in ("key_down key_repeat action_down pad_down pointer_down text_input"):gmatch("%S+") do
      t.scene:on(event, function()
        heard[#heard + 1] = event
      end)
    end
  end)

  it("hears Space and Enter, though a button has the focus", function(t)
    t.scene.hud:add(ms.button { focused = true, on_click = capture })
    t:step()
    t:key_down("enter")
    t:key_repeat("enter")
    t:key_up("enter")
    ui.press(t, "space", "space", "enter")
    expect(heard).to_equal { "space space", "enter enter" }
  end)

  it("hides the press from events, polling and typing", function(t)
    capture()
    t:key_down("q", "a")
    t:type("a")
    t:key_repeat("q", "a")
    t:type("a")
    t:step()
    expect({ heard, ms.input.down("q") }).to_equal { { "q a" }, false }
    t:key_up("q")
    t:type("b")
    t:step()
    expect(heard).to_equal { "q a", "text_input" }
  end)

  it("hears the mouse, and a stick once however it wobbles", function(t)
    capture()
    t:click(5, 5, "right")
    t:step()
    capture()
    for _, value in ipairs { 0.3, 0.6, 0.45, 1, 0 } do
      t:pad_axis("pad_left_x", value)
    end
    t:step()
    expect(heard).to_equal { "mouse_right nil", "pad_stick_right 1" }
  end)

  it("can decline, be awaited and be cancelled", function(t)
    t.scene:task(function()
      heard[1] = ms.wait(ms.input.capture(function(control)
        return control ~= "a"
      end))
    end)
    t:step()
    ui.press(t, "a", "b")
    capture():cancel()
    ui.press(t, "c")
    expect(heard).to_equal { "b", "key_down" }
  end)

  it("ends with its scene", function(t)
    local listening = capture()
    ms.director.replace("other")
    t:step()
    ui.press(t, "a")
    expect({ heard, listening.done }).to_equal { {}, true }
  end)
end)

describe("a name", function()
  it("is fit to show", function()
    local names = {}
    for index, control in ipairs {
      "w",
      "left_shift",
      "f11",
      "comma",
      "equal",
      "backslash",
      "numpad_7",
      "mouse_right",
      "pad_stick_up",
      "label:é",
    } do
      names[index] = ms.input.name_of(control)
    end
    expect(names).to_equal {
      "W",
      "Left Shift",
      "F11",
      ",",
      "=",
      "\\",
      "Numpad 7",
      "Right Click",
      "Stick Up",
      "É",
    }
  end)

  it("follows the player's layout, device and gamepad", function(t)
    t:press("w", "z")
    t:step()
    expect({ ms.input.name_of("w"), ms.input.name_of("jump"), ms.input.name_of("jump", "pad") }).to_equal {
      "Z",
      "Space",
      "A",
    }
    t:pad_connect(1, "PS5 Controller")
    ui.press(t, "pad_north")
    expect({ ms.input.last_device(), ms.input.name_of("jump") }).to_equal { "pad", "Cross" }
    ms.input.bind("jump", "j")
    expect({ ms.input.name_of("jump"), ms.input.name_of("jump", "pad"), ms.input.bindings() }).to_equal {
      "J",
      nil,
      { jump = { "j" } },
    }
  end)

  it("is kept up to date in a prompt", function(t)
    local label =
      t.scene.hud:add(ms.text { text = ms.markup("Press {key}", { key = ms.input.prompt("jump") }) })
    local function shown()
      t:step()
      return label.text
    end
    expect(shown()).to_be("Press Space")
    ms.input.bind("jump", { "left_bracket", "pad_east" })
    expect({ tostring(ms.input.prompt("jump")), shown() }).to_equal { "[", "Press [" }
    t:press("left_bracket", "ü")
    expect(shown()).to_be("Press Ü")
    t:pad_connect(1)
    ui.press(t, "pad_north")
    expect(shown()).to_be("Press B")
    ms.input.bind("jump", {})
    expect(shown()).to_be("Press -")
    t:rewind(1)
    expect(shown()).to_be("Press B")
  end)

  it("has the bindings of runtime.toml from the first line of main.lua", function(t)
    local prefix = 'local ms = require "moonstage"; first = ms.input.bindings("jump")[1]\n'
    t:edit("scripts/main.lua", prefix .. t:read("scripts/main.lua"))
    expect(_G.first).to_be("space")
  end)
end)

it("rumbles the gamepads that are asked for", function(t)
  t:pad_connect(1)
  t:pad_connect(2)
  t:step()
  ms.input.rumble { heavy = 0.5, duration = 1, pad = 2 }
  expect(t:rumbles()).to_equal { { pad = 2, heavy = 0.5, light = 0, duration = 1 } }
  ms.input.rumble()
  t:step()
  expect(t:rumbles()).to_have_length(2)
end)

it("sums a locked pointer's motion for each tick", function(t)
  local seen = {}
  t.scene:on("update", function()
    seen[#seen + 1] = table.concat({ ms.input.motion() }, " ")
  end)
  t:pointer_motion(3, 1)
  t:pointer_motion(2, -4)
  t:step(2)
  expect(seen).to_equal { "5 -3", "0 0" }
end)

it("opens only web links, and one a second", function(t)
  expect({ ms.open_link("https://example.com/a b"), ms.open_link("https://example.com/2") }).to_equal {
    true,
    false,
  }
  t:step(60)
  ms.open_link("HTTP://example.com/#top")
  expect(t:links()).to_equal { "https://example.com/a%20b", "http://example.com/#top" }
  for _, link in ipairs { "file:///etc/passwd", "javascript:alert(1)", "--help", "example.com" } do
    ui.refuses("https://", function()
      ms.open_link(link)
    end)
  end
end)

it("checks a cursor, a size and a monitor", function()
  local image = ms.load.blank("cursor", { width = 16, height = 16 })
  ms.window.cursor = { image = image, x = 8, scale = 2 }
  expect(ms.window.cursor).to_equal { image = image, frame = 1, x = 8, y = 0, scale = 2 }
  ms.window.cursor = "text"
  expect({ ms.window.cursor, ms.window.monitor, #ms.window.monitors }).to_equal { "text", 1, 1 }
  ui.refuses("256 pixels a side", function()
    ms.window.cursor = { image = image, scale = 17 }
  end)
  ui.refuses("the height", function()
    ms.window:resize(100, 0)
  end)
end)

it("gives a locked pointer's click to the game, whatever it was over", function(t)
  local button = t.scene.hud:add(ms.button { text = "Quit", pin = "center" })
  local clicks, heard = ui.log(button, "click"), ui.log(t.scene, "pointer_down")
  t:step()
  ms.window.pointer_locked = true
  t:click(t:position_of(button))
  t:step()
  expect({ #clicks, #heard }).to_equal { 0, 1 }
end)
