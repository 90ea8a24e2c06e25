local ms = require("moonstage")
local ui = require("ui")

local color = ui.color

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
