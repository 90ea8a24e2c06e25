local ms = require("moonstage")
local ui = require("ui")

describe("a drop-down", function()
  local drop_down, below, log

  before_each(function(t)
    drop_down = ms.drop_down {
      options = { "Easy", { text = "Normal", value = false }, ms.markup("[b]Hard"), 4 },
      focused = true,
    }
    below = ms.button { text = "Below", height = 150 }
    t.scene.hud:add(ms.list { pin = "center", height = 100, drop_down, below })
    log = ui.log(drop_down, "change")
    below:on("click", function()
      log[#log + 1] = "clicked through"
    end)
    t.scene:on("key_down", function(_, e)
      log[#log + 1] = e.key
    end)
    t:step()
  end)

  local function row(index)
    return drop_down:to_scene(0, drop_down.height / 2 + 6 + 28.5 * (index - 0.5))
  end

  it("is worked by keys and by a pad", function(t)
    expect(drop_down.value).to_be("Easy")
    ui.press(
      t,
      "enter",
      "down",
      "enter",
      "pad_south",
      "pad_down",
      "pad_south",
      "space",
      "end",
      "escape",
      "escape"
    )
    expect(log).to_equal { "change false", "change 3", "escape" }
    ui.press(t, "enter", "e", "enter")
    expect({ drop_down.value, drop_down.is_open, drop_down.focused }).to_equal { "Easy", false, true }
  end)

  it("is worked by the pointer, beyond the list that clips it", function(t)
    ui.click(t, drop_down)
    t:click(row(4))
    t:step()
    ui.click(t, drop_down)
    t:click(row(2))
    t:step()
    expect(log).to_equal { "change 4", "change false" }
  end)

  it("closes at a click outside, which does nothing else", function(t)
    local count = #t.scene.hud:children()
    local outside = t.scene.hud:add(ms.button { pin = "top_left", on_click = error })
    ui.click(t, drop_down)
    ui.click(t, outside)
    expect({ drop_down.is_open, log, #t.scene.hud:children() }).to_equal { false, {}, count + 1 }
  end)

  it("closes when it leaves play", function(t)
    for _, leave in ipairs {
      { "visible", false, true },
      { "enabled", false, true },
      { "options", {}, { "a" } },
    } do
      drop_down.focused = true
      ui.press(t, "enter")
      expect(drop_down.is_open).to_be_true()
      drop_down[leave[1]] = leave[2]
      t:step()
      expect(drop_down.is_open).to_be(false)
      drop_down[leave[1]] = leave[3]
    end
  end)

  it("scrolls through many options, and opens upward at the bottom", function(t)
    local options = {}
    for index = 1, 500 do
      options[index] = index
    end
    local long = t.scene.hud:add(ms.drop_down { options = options, value = 250, pin = "bottom" })
    t:step()
    ui.click(t, long)
    t:wheel(0, 3)
    t:step()
    t:click(long:to_scene(0, -long.height / 2 - 20))
    t:step()
    expect(long.value).to_be(257)
  end)

  it("refuses options that are no list", function()
    ui.refuses("options is a list", function()
      drop_down.options = { easy = "Easy" }
    end)
    ui.refuses("options[1].text", function()
      drop_down.options = { { value = 1 } }
    end)
  end)
end)

describe("tabs", function()
  local tabs, pages

  before_each(function(t)
    pages = {
      ms.column { ms.button { name = "a" } },
      ms.column { ms.slider { name = "b" }, ms.button {} },
      ms.text { text = "c" },
    }
    tabs =
      t.scene.hud:add(ms.tabs { titles = { "A", "B", "C" }, pin = "center", focused = true, unpack(pages) })
    t:step()
  end)

  it("show one page, and keep their size", function(t)
    local log, width, height = ui.log(tabs, "change"), tabs.width, tabs.height
    ui.press(t, "right")
    expect({ pages[1].visible, pages[2].visible, tabs.width, tabs.height }).to_equal {
      false,
      true,
      width,
      height,
    }
    ui.press(t, "left", "left")
    t:click(tabs:to_scene(0, 10 - height / 2))
    t:step()
    expect(log).to_equal { "change 2", "change 1", "change 3", "change 2" }
  end)

  it("turn from inside a page, and take the focus along", function(t)
    ui.press(t, "down")
    expect(tabs:find("a").focused).to_be_true()
    ui.press(t, "pad_right_shoulder")
    expect(tabs:find("b").focused).to_be_true()
    t:key_down("left_ctrl")
    ui.press(t, "tab")
    expect({ tabs.value, tabs.focused }).to_equal { 3, true }
  end)
end)

describe("a tooltip", function()
  local function shown(t)
    local tooltip = t.scene.hud:find("tooltip")
    return tooltip and tooltip.data.text or false
  end

  it("comes after half a second under the pointer, even on a bar or a disabled button", function(t)
    local bar, button = ms.progress_bar { tooltip = ms.markup("[b]Fuel") }, ms.button { enabled = false }
    t.scene.hud:add(ms.column { pin = "center", tooltip = "Ship", bar, button })
    t:step()
    t:pointer_move(bar:to_scene(0, 0))
    t:step(29)
    expect(shown(t)).to_be(false)
    t:step()
    expect(shown(t)).to_be("Fuel")
    t:pointer_move(button:to_scene(0, 0))
    t:step()
    expect(shown(t)).to_be("Ship")
    button.parent:destroy()
    t:step(2)
    expect(shown(t)).to_be(false)
  end)

  it("follows the focus while the keys are in use", function(t)
    t.scene.hud:add(
      ms.column { pin = "center", ms.button { focused = true, tooltip = "One" }, ms.button { tooltip = "Two" } }
    )
    t:step(40)
    expect(shown(t)).to_be(false)
    ui.press(t, "pad_down")
    t:step(30)
    expect(shown(t)).to_be("Two")
  end)
end)
