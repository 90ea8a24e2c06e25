local ms = require("moonstage")
local ui = require("ui")

---A widget from 100 to 400 across, and from 80 to 120 down.
local function place(t, kind, properties)
  local widget = t.scene:add(ms[kind](properties or {}))
  widget.x, widget.y, widget.width, widget.height = 250, 100, 300, 40
  t:step()
  return widget, ui.log(widget, "click", "change", "submit")
end

describe("a button", function()
  local button, log
  before_each(function(t)
    button, log = place(t, "button", { text = "Play" })
  end)

  it("clicks on release, telling its property, its handlers and the game", function(t)
    button.on_click = function(self)
      log[#log + 1] = self.text
    end
    ms.on("widget", function(widget, event)
      log[#log + 1] = widget.text .. " " .. event
    end)
    t:pointer_down(101, 81)
    t:step()
    expect(log).to_equal {}
    t:pointer_up(399, 119)
    t:step()
    expect(log).to_equal { "Play", "click", "Play click" }
  end)

  it("clicks for a finger, on a dense screen", function(t)
    t:resize(1600, 1200, 2)
    t:touch_down(1, 780, 200)
    t:touch_up(1, 780, 200)
    t:step()
    expect(log).to_equal { "click" }
  end)

  for _, control in ipairs { "enter", "space", "numpad_enter", "pad_south" } do
    it("clicks for " .. control .. " only with the focus", function(t)
      ui.press(t, control)
      expect(log).to_equal {}
      button.focused = true
      ui.press(t, control)
      expect(log).to_equal { "click" }
    end)
  end

  it("clicks once for a key that repeats", function(t)
    button.focused = true
    t:key_down("enter")
    t:key_repeat("enter")
    t:step(60)
    expect(log).to_equal { "click" }
  end)

  local function ignores(name, act)
    it("does not click for " .. name, function(t)
      act(t)
      t:step()
      expect(log).to_equal {}
      button.enabled, button.visible = true, true
      t:focus(true)
      ui.click(t, button)
      expect(log).to_equal { "click" }
    end)
  end
  ignores("a release outside", function(t)
    t:pointer_down(250, 100)
    t:pointer_up(250, 125)
  end)
  ignores("a press that began outside", function(t)
    t:pointer_down(250, 125)
    t:pointer_up(250, 100)
  end)
  ignores("the right button", function(t)
    t:click(250, 100, "right")
  end)
  ignores("a cancelled finger", function(t)
    t:touch_down(1, 250, 100)
    t:touch_cancel(1)
  end)
  ignores("a press that the window's blur ends", function(t)
    t:pointer_down(250, 100)
    t:focus(false)
  end)
  ignores("a press during which it is disabled", function(t)
    t:pointer_down(250, 100)
    t:step()
    button.enabled = false
    t:pointer_up(250, 100)
  end)
  for _, key in ipairs { "enabled", "visible" } do
    ignores("anything while it is not " .. key, function(t)
      button.focused, button[key] = true, false
      t:click(250, 100)
      ui.press(t, "enter", "pad_south")
    end)
  end

  it("keeps its press from what is beneath, and from the scene", function(t)
    local below = ui.log(t.scene:add(ms.rect { width = 900, height = 900, z = -1 }), "pointer_down", "tap")
    local scene = ui.log(t.scene, "pointer_down")
    ui.click(t, button)
    expect({ log, below, scene }).to_equal { { "click" }, {}, {} }
  end)

  it("is hit where it is drawn, turned and through a camera", function(t)
    button.rotation, t.scene.camera.x = 90, 300
    t:step()
    t:click(450, 100)
    t:step()
    expect(log).to_equal {}
    t:click(350, 240)
    t:step()
    expect(log).to_equal { "click" }
  end)

  it("may destroy itself when clicked", function(t)
    button.on_click, button.focused = button.destroy, true
    t:click(250, 100)
    t:click(250, 100)
    ui.press(t, "enter", "down", "tab")
    expect({ button.alive, log }).to_equal { false, {} }
  end)

  it("may be extended", function(t)
    local Counter = ms.button:extend { text = "More", count = 0 }
    function Counter:on_click()
      self.count = self.count + 1
    end
    local counter = t.scene:add(Counter { x = 400, y = 400 })
    t:step()
    ui.click(t, counter)
    expect(counter.count).to_be(1)
  end)
end)

it("flips a toggle by pointer, key and pad, and says nothing of a script's change", function(t)
  local toggle, log = place(t, "toggle", { text = "Music", focused = true })
  ui.click(t, toggle)
  ui.press(t, "space", "pad_south", "left", "right")
  expect(toggle.value).to_be_true()
  toggle.value = false
  t:step()
  expect(log).to_equal { "change true", "change false", "change true" }
end)

describe("a slider", function()
  it("follows a drag, also outside itself, until the release", function(t)
    local slider, log = place(t, "slider", { min = -10, max = 30 })
    t:pointer_down(250, 100)
    t:pointer_move(900, 400)
    t:pointer_move(950, 400)
    t:pointer_move(-50, 0)
    t:pointer_up(-50, 0)
    t:pointer_move(250, 100)
    t:step()
    expect({ log, slider.value }).to_equal { { "change 10", "change 30", "change -10" }, -10 }
  end)

  it("keeps to whole steps from its least value", function(t)
    local slider, seen = place(t, "slider", { min = 1, max = 10, step = 3 }), {}
    for x = 101, 399, 2 do
      t:click(x, 100)
      t:step()
      seen[#seen + 1] = seen[#seen] ~= slider.value and slider.value or nil
    end
    expect(seen).to_equal { 1, 4, 7, 10 }
  end)

  it("moves a twentieth for a key or the pad, and is silent at its end", function(t)
    local _, log = place(t, "slider", { max = 100, value = 90, focused = true })
    ui.press(t, "right", "pad_right", "right", "pad_left", "left", "enter")
    expect(log).to_equal { "change 95", "change 100", "change 95", "change 90" }
  end)

  it("comes to exact tenths", function(t)
    local slider = place(t, "slider", { min = -0.3, step = 0.1, focused = true })
    for tenth = -2, 10 do
      ui.press(t, "right")
      expect(slider.value).to_be(tenth / 10)
    end
  end)

  it("runs on while the pad's stick is held, and stops with it", function(t)
    local slider = place(t, "slider", { max = 100, step = 1, focused = true })
    t:pad_axis("pad_left_x", 1)
    t:step(15)
    expect(slider.value).to_be(1)
    t:step(60)
    t:pad_axis("pad_left_x", 0)
    local value = slider.value
    t:step(60)
    expect(value).to_be_greater_than(5)
    expect(slider.value).to_be(value)
  end)

  it("stops following a drag when it is disabled", function(t)
    local slider = place(t, "slider")
    t:pointer_down(250, 100)
    t:step()
    slider.enabled = false
    t:pointer_move(400, 100)
    t:step()
    expect(slider.value).to_be(0.5)
  end)

  it("stays put with an empty range", function(t)
    local slider, log = place(t, "slider", { min = 5, max = 5, focused = true })
    t:click(390, 100)
    ui.press(t, "right")
    expect({ slider.value, log }).to_equal { 5, {} }
  end)
end)

describe("a progress bar", function()
  it("reads within its range, and ignores the player", function(t)
    local bar, log = place(t, "progress_bar", { min = 10, max = 20 })
    ui.click(t, bar)
    expect({ bar.value, log }).to_equal { 10, {} }
    bar.value = 25
    expect(bar.value).to_be(20)
  end)

  it("is driven by a modifier", function(t)
    local bar = place(t, "progress_bar", { max = 100, value = 20 })
    bar:run(ms.to { value = 80, duration = 1 })
    t:step(30)
    expect(bar.value).to_be_near(50)
  end)
end)

describe("a text field", function()
  local field, log
  before_each(function(t)
    field, log = place(t, "text_field", { focused = true })
  end)

  local function type_in(t, text)
    t:type(text)
    t:step()
    return field.value
  end

  it("takes text only with the focus, which a click gives", function(t)
    field.focused = false
    expect(type_in(t, "a")).to_be("")
    ui.click(t, field)
    expect(type_in(t, "b")).to_be("b")
    ui.press(t, "enter", "pad_south")
    expect(log).to_equal { "change b", "submit b", "submit b" }
  end)

  it("edits at the caret", function(t)
    type_in(t, "moon")
    ui.press(t, "left", "left", "backspace", "delete")
    expect(type_in(t, "a")).to_be("man")
    ui.press(t, "home", "left", "backspace")
    expect(type_in(t, "<")).to_be("<man")
    ui.press(t, "end", "right", "delete")
    expect(type_in(t, ">")).to_be("<man>")
  end)

  it("puts the caret where it is clicked", function(t)
    field.value = "moon"
    t:click(102, 100)
    expect(type_in(t, "<")).to_be("<moon")
    t:click(390, 100)
    expect(type_in(t, ">")).to_be("<moon>")
  end)

  it("erases what a reader counts as one character, also by repeats", function(t)
    type_in(t, "ae\u{301}\u{1f468}\u{200d}\u{1f469}\u{200d}\u{1f467}")
    t:key_down("backspace")
    t:step()
    expect(field.value).to_be("ae\u{301}")
    t:key_repeat("backspace")
    t:step()
    expect(field.value).to_be("a")
  end)

  it("stops at max_length, in characters", function(t)
    field.max_length = 3
    expect(type_in(t, "é月ñx")).to_be("é月ñ")
    local changes = #log
    expect({ type_in(t, "y"), #log }).to_equal { "é月ñ", changes }
  end)

  it("can be shortened when a script has made it too long", function(t)
    field.max_length, field.value = 2, "abcde"
    ui.press(t, "backspace")
    expect(type_in(t, "x")).to_be("abcd")
  end)

  it("takes a composition only when it is committed", function(t)
    t:compose("tsuki")
    t:step()
    expect({ field.value, log }).to_equal { "", {} }
    expect(type_in(t, "月")).to_be("月")
  end)

  it("keeps the keys that type from the scene, and lets escape through", function(t)
    local heard = {}
    t.scene:on("key_down", function(_, event)
      heard[#heard + 1] = event.key
    end)
    t.scene:on("action_down", function(_, event)
      heard[#heard + 1] = event.action
    end)
    ui.press(t, "w", "space", "backspace", "escape")
    expect({ heard, log }).to_equal { { "escape" }, {} }
  end)

  it("may be cleared by its own handler", function(t)
    field.on_submit = function(self)
      self.value = ""
    end
    type_in(t, "hello")
    ui.press(t, "left", "enter")
    expect(type_in(t, "ab")).to_be("ab")
  end)

  it("keeps the caret when its handler corrects what is typed", function(t)
    field.on_change = function(self, value)
      self.value = value:upper()
    end
    type_in(t, "ad")
    ui.press(t, "left")
    type_in(t, "b")
    expect(type_in(t, "c")).to_be("ABCD")
  end)
end)
