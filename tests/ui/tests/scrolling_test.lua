local ms = require("moonstage")
local ui = require("ui")

local function filled(properties, count, make)
  local list = ms.list(properties)
  for index = 1, count do
    list:add(make(index))
  end
  return list
end

local function button(index)
  return ms.button { name = tostring(index), text = index, width = 60, height = 40 }
end

local function line(index)
  return ms.text { text = "Line " .. index }
end

local function swipe(t, x, y, dx, dy)
  t:touch_down(1, x, y)
  for step = 1, 8 do
    t:step()
    t:touch_move(1, x + dx * step / 8, y + dy * step / 8)
  end
  t:touch_up(1, x + dx, y + dy)
  t:step()
end

local function is_in_view(entity, list)
  return list:contains(entity:to_scene(0, 0))
end

describe("a list of sliders", function()
  local list, slider

  before_each(function(t)
    list = t.scene.hud:add(filled({ width = 400, height = 200, pin = "center" }, 20, function(index)
      return ms.slider { text = index, value = 0.1 }
    end))
    slider = list:children()[3]
    t:step()
  end)

  it("wins a swipe along it", function(t)
    local x, y = slider:to_scene(120, 0)
    swipe(t, x, y, 5, -80)
    expect({ slider.value, list.scroll }).to_equal { 0.1, 80 }
  end)

  it("leaves a swipe across it, and a tap, to the slider", function(t)
    local x, y = slider:to_scene(0, 0)
    swipe(t, x, y, 200, -30)
    expect({ slider.value, list.scroll }).to_equal { 1, 0 }
    swipe(t, x - 100, y, 0, 0)
    expect(slider.value).to_be(0)
  end)

  it("is dragged by its scroll bar", function(t)
    t:pointer_down(598, 210)
    t:pointer_move(598, 500)
    t:step()
    expect(is_in_view(list:children()[20], list)).to_be_true()
  end)
end)

describe("keys", function()
  it("scroll a list of text, which the focus then leaves", function(t)
    local list, back = filled({ width = 300, height = 200 }, 40, line), ms.button { focused = true }
    t.scene.hud:add(ms.column { pin = "center", back, list })
    t:step()
    ui.press(t, "down", "down", "pad_down")
    expect({ list.focused, list.scroll }).to_equal { true, 108 }
    ui.press(t, "page_down")
    expect(list.scroll).to_be(288)
    ui.press(t, "end")
    expect(is_in_view(list:children()[40], list)).to_be_true()
    ui.press(t, "home", "up")
    expect({ back.focused, list.scroll }).to_equal { true, 0 }
  end)

  it("scroll through the text between two widgets", function(t)
    local list = t.scene.hud:add(filled({ width = 300, height = 200, pin = "center" }, 30, function(index)
      return (index == 1 or index == 30) and button(index) or line(index)
    end))
    list.focused = true
    t:step()
    local seen = {}
    while not list:find("30").focused do
      ui.press(t, "down")
      for index, child in ipairs(list:children()) do
        seen[index] = seen[index] or is_in_view(child, list) or nil
      end
    end
    expect(seen).to_have_length(30)
  end)

  it("move the focus by pages", function(t)
    local list = t.scene.hud:add(filled({ height = 200, pin = "center", focused = true }, 30, button))
    t:step()
    ui.press(t, "page_down")
    expect(list:find("5").focused).to_be_true()
    ui.press(t, "end")
    expect({ list:find("30").focused, is_in_view(list:find("30"), list) }).to_equal { true, true }
  end)
end)

for direction, forward in pairs { ltr = "right", rtl = "left" } do
  describe("sideways lists in a list, " .. direction .. ",", function()
    local outer, sign = nil, direction == "ltr" and 1 or -1

    before_each(function(t)
      ms.theme.direction = direction
      outer =
        t.scene.hud:add(filled({ width = 300, height = 200, pin = "center", focused = true }, 8, function()
          return filled({ horizontal = true }, 12, button)
        end))
      t:step()
    end)

    it("all show the focus", function(t)
      ui.press(t, "down", "down", "down", "down", "down")
      local shelf = outer:children()[6]
      for _ = 1, 9 do
        ui.press(t, forward)
      end
      local held = shelf:find("10")
      expect({ held.focused, is_in_view(held, shelf), is_in_view(held, outer) }).to_equal { true, true, true }
    end)

    it("each take the swipes along them", function(t)
      local shelf = outer:children()[2]
      local x, y = shelf:to_scene(0, 0)
      swipe(t, x, y, -80 * sign, -20)
      expect({ shelf.scroll, outer.scroll }).to_equal { 80, 0 }
      swipe(t, x, y, -20 * sign, -80)
      expect({ shelf.scroll, outer.scroll }).to_equal { 80, 80 }
    end)

    it("each take the wheel along them", function(t)
      local shelf = outer:children()[2]
      t:pointer_move(shelf:to_scene(0, 0))
      t:wheel(sign, 0)
      t:wheel(0, 1)
      t:step()
      expect({ shelf.scroll, outer.scroll }).to_equal { 54, 54 }
    end)
  end)
end

it("passes the wheel and a swipe outward at an inner list's end", function(t)
  local inner = filled({ height = 100 }, 3, button)
  local outer = t.scene.hud:add(ms.list { height = 200, pin = "center", inner, filled({}, 9, button) })
  t:step()
  t:pointer_move(inner:to_scene(0, 0))
  t:wheel(0, 1)
  t:step()
  expect({ inner.scroll, outer.scroll }).to_equal { 40, 0 }
  local x, y = inner:to_scene(0, 40)
  swipe(t, x, y, 0, -16)
  expect(outer.scroll).to_be(16)
  t:wheel(0, 1)
  t:step()
  expect(outer.scroll).to_be(70)
end)

it("leaves nested lists only at their ends", function(t)
  local outer =
    ms.list { height = 150, filled({ height = 100 }, 4, button), filled({ height = 100 }, 4, button) }
  local last, order = ms.button { name = "last" }, {}
  t.scene.hud:add(ms.column { pin = "center", focused = true, outer, last })
  ms.on("widget", function(widget)
    order[#order + 1] = widget.name
  end)
  t:step()
  for _ = 1, 9 do
    ui.press(t, "down")
  end
  expect(table.concat(order, " ")).to_be("2 3 4 1 2 3 4 last 1")
end)
