local ms = require("moonstage")
local play = require("play")

local color = play.color

describe("show_shapes", function()
  ---Whether anything is drawn within a pixel of a point.
  local function is_marked(t, x, y)
    for dx = -1, 1 do
      if color(t, x + dx, y + dx) ~= "000000" or color(t, x + dx, y - dx) ~= "000000" then
        return true
      end
    end
    return false
  end

  before_each(function(t)
    play.weightless(t)
    t.scene.show_shapes = true
  end)

  it("outlines bodies, hit boxes and joints, until it is off", function(t)
    play.block(t, 100, 100, 100, 50, {}, { visible = false })
    local ball = play.ball(t, 400, 100, { radius = 40 }, { alpha = 0 })
    t.scene:add(ms.entity { x = 600, y = 100, rotation = 90, hit_box = { width = 100, height = 20 } })
    t.scene:add(ms.joint { type = "distance", a = ball, x = 400, y = 300 })
    t:step()
    for _, point in ipairs { { 150, 100 }, { 200, 125 }, { 440, 100 }, { 610, 140 }, { 400, 220 } } do
      expect({ point, is_marked(t, unpack(point)) }).to_equal { point, true }
    end
    for _, point in ipairs { { 150, 125 }, { 438, 138 }, { 650, 100 } } do
      expect({ point, is_marked(t, unpack(point)) }).to_equal { point, false }
    end
    t.scene.show_shapes = false
    expect(is_marked(t, 150, 100)).to_be_false()
  end)

  it("follows the camera, and forgets what is destroyed", function(t)
    local block = play.block(t, 0, 0, 50, 50, {}, { visible = false })
    t.scene.camera.x, t.scene.camera.y, t.scene.camera.zoom = 0, 0, 2
    t:step()
    expect({ is_marked(t, 500, 350), is_marked(t, 450, 350) }).to_equal { true, false }
    block:destroy()
    t:step()
    expect(is_marked(t, 500, 350)).to_be_false()
  end)

  it("draws over the scene's own pictures", function(t)
    play.block(t, 100, 100, 100, 50)
    t.scene:add(ms.rect { width = 900, height = 900, color = "#000000", z = 5 })
    t:step()
    expect(is_marked(t, 150, 100)).to_be_true()
  end)
end)

describe("a widget", function()
  local RED, GREEN, BLUE, YELLOW, WHITE = "ff0000", "00ff00", "0000ff", "ffff00", "ffffff"

  before_each(function()
    local theme = ms.theme
    theme.surface, theme.hover, theme.pressed, theme.focus = "#ff0000", "#00ff00", "#0000ff", "#ffff00"
    theme.track, theme.accent, theme.text, theme.panel = "#0000ff", "#00ff00", "#ffffff", "#ffff00"
  end)

  local function place(t, kind, properties)
    local widget = t.scene:add(ms[kind](properties or {}))
    widget.x, widget.y, widget.width, widget.height = 250, 100, 300, 40
    t:step()
    return widget
  end

  it("shows rest, hover, press and focus in the theme's colours", function(t)
    local button, seen = place(t, "button"), {}
    for index, call in ipairs { "pointer_leave", "pointer_move", "pointer_down", "pointer_up", "pointer_leave" } do
      t[call](t, 250, 100)
      t:step()
      seen[index] = color(t, 120, 100)
    end
    expect(seen).to_equal { RED, GREEN, BLUE, GREEN, RED }
    button.focused = true
    t:step()
    expect({ color(t, 250, 81), color(t, 250, 78) }).to_equal { YELLOW, "000000" }
  end)

  it("is at rest again after a finger's tap", function(t)
    place(t, "button")
    t:touch_down(1, 250, 100)
    t:step()
    t:touch_up(1, 250, 100)
    t:step(2)
    expect(color(t, 120, 100)).to_be(RED)
  end)

  it("takes a new theme, and is dim inside a disabled container", function(t)
    local column = place(t, "column", { ms.button {} })
    ms.theme.surface = "#ffffff"
    t:step()
    expect(color(t, 120, 100)).to_be(WHITE)
    column.enabled = false
    t:step()
    expect((t:pixel(120, 100))).to_be_near(128, 70)
  end)

  it("fills a progress bar by its share", function(t)
    place(t, "progress_bar", { min = 10, max = 40, value = 20 })
    expect({ color(t, 197, 100), color(t, 203, 100) }).to_equal { GREEN, BLUE }
  end)

  it("puts a slider's knob under the pointer", function(t)
    place(t, "slider", { text = "Volume" })
    t:pointer_down(330, 100)
    t:step()
    expect({ color(t, 300, 100), color(t, 324, 100), color(t, 335, 100) }).to_equal { GREEN, WHITE, WHITE }
  end)

  it("moves a toggle's knob to the right when it is on", function(t)
    local toggle = place(t, "toggle")
    expect(color(t, 378, 100)).to_be(BLUE)
    toggle.value = true
    t:step()
    expect({ color(t, 360, 100), color(t, 378, 100) }).to_equal { GREEN, WHITE }
  end)

  it("clips a list's items to its box", function(t)
    place(t, "list", { scroll = 30, ms.button { height = 200 } })
    expect({ color(t, 250, 78), color(t, 250, 82), color(t, 250, 118), color(t, 250, 122) }).to_equal {
      "000000",
      RED,
      RED,
      "000000",
    }
  end)

  it("keeps a long text inside its field", function(t)
    place(t, "text_field", { value = ("\u{2588}"):rep(80) })
    expect({ color(t, 380, 100), color(t, 405, 100) }).to_equal { WHITE, "000000" }
  end)
end)
