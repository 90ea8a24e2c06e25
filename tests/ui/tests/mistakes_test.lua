local ms = require("moonstage")
local ui = require("ui")

for name, case in pairs {
  ["a misspelt property"] = { "on_click", "button", { onclick = print } },
  ["a handler that is no function"] = { "on_click", "button", { on_click = "start" } },
  ["a toggle's value"] = { "value", "toggle", { value = 1 } },
  ["a step of 0"] = { "step", "slider", { step = 0 } },
  ["a misspelt alignment"] = { "center", "row", { align = "centre" } },
  ["a child that is no entity"] = { "entity", "column", { "Play" } },
  ["a misspelt pin"] = { "top_left", "rect", { pin = "topleft" } },
  ["a misspelt key of a theme"] = { "accent", "button", { theme = { acent = "red" } } },
  ["a theme's colour"] = { "surface", "button", { theme = { surface = "#12" } } },
  ["a misspelt control"] = { "pad_south", "touch_button", { control = "pad_suoth" } },
  ["a stick's tilt"] = { "tilt_x", "stick", { tilt_x = 1 } },
} do
  it("refuses " .. name .. " of a widget", function()
    ui.refuses(case[1], function()
      ms[case[2]](case[3])
    end)
  end)
end

it("refuses a misspelt key of ms.theme", function()
  ui.refuses("accent", function()
    ms.theme.acent = "red"
  end)
end)

describe("a bad value in the theme", function()
  for _, case in ipairs {
    { "gap", 4, -4 },
    { "padding", 4, 0 / 0 },
    { "radius", 4, math.huge },
    { "font_size", 20, "large" },
    { "font", "mono", "serif" },
    { "accent", "red", "reddish" },
  } do
    local key, good, bad = case[1], case[2], case[3]
    it("is refused as " .. key .. " where it is set, and the old one stays", function(t)
      t.scene:add(ms.column { ms.button { text = "Play" }, ms.slider {} })
      ms.theme[key] = good
      ui.refuses(key, function()
        ms.theme[key] = bad
      end)
      t:step()
      expect(ms.theme[key]).to_be(good)
    end)
  end

  it("names the very line that set it", function(t)
    t:edit("scripts/look.lua", 'local ms = require "moonstage"\nms.theme.gap = 2\nms.theme.gap = -2\n')
    expect(function()
      require("look")
    end).to_fail("scripts/look.lua:3: ")
  end)
end)

it("the theme keeps a colour as it was given", function(t)
  local color = { 1, 0, 0 }
  ms.theme.accent = color
  color[1] = "red"
  t.scene:add(ms.slider {})
  t:step()
  expect(ms.theme.accent).to_equal { 1, 0, 0 }
end)
