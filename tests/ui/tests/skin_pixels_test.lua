local ms = require("moonstage")
local ui = require("ui")

---A nine-slice whose border is 2 pixels wide.
local function frame(border, middle)
  local image = ms.load.blank(border .. middle, { width = 8, height = 8, borders = 2, filter = "nearest" })
  image:clear(border)
  local brush = image:brush()
  brush.color = middle
  brush:rect(2, 2, 4, 4)
  return image
end

local function edge_and_middle(t, widget, inset)
  return ui.color(t, widget.x - widget.width / 2 + (inset or 1), widget.y)
    .. " "
    .. ui.color(t, widget.x, widget.y)
end

it("draws a nine-slice for each state", function(t)
  ms.theme.surface, ms.theme.hover =
    frame("red", "blue"), { image = frame("white", "white"), color = "#00ff00" }
  ms.theme.pressed, ms.theme.disabled = "yellow", frame("blue", "red")
  local button, seen = t.scene.hud:add(ms.button { x = 400, y = 300, width = 100, height = 40 }), {}
  for index, deed in ipairs { "step", "pointer_move", "pointer_down" } do
    t[deed](t, unpack(deed == "step" and {} or { 400, 300 }))
    t:step()
    seen[index] = edge_and_middle(t, button)
  end
  button.enabled = false
  t:step()
  seen[4] = edge_and_middle(t, button)
  expect(seen).to_equal { "ff0000 0000ff", "00ff00 00ff00", "ffff00 ffff00", "0000ff ff0000" }
end)

it("enlarges borders and icons by art_scale", function(t)
  local theme = { surface = frame("red", "blue") }
  local button = t.scene.hud:add(
    ms.button { x = 400, y = 300, width = 100, height = 40, theme = theme, icon = frame("#00ff00", "white") }
  )
  t:step()
  expect({ edge_and_middle(t, button, 5), ui.color(t, 410, 300) }).to_equal { "0000ff ffffff", "0000ff" }
  ms.theme.art_scale = 3
  t:step()
  expect({ edge_and_middle(t, button, 5), ui.color(t, 410, 300) }).to_equal { "ff0000 ffffff", "00ff00" }
end)

it("chooses icons by state and by value", function(t)
  ms.theme.check_off, ms.theme.check_on =
    frame("red", "red"), { normal = frame("blue", "blue"), hover = frame("white", "white") }
  local toggle, seen = t.scene.hud:add(ms.toggle { x = 400, y = 300, width = 100 }), {}
  for index, key in ipairs { "enabled", "value", "focused" } do
    toggle[key] = true
    t:step()
    seen[index] = ui.color(t, 434, 300)
  end
  expect(seen).to_equal { "ff0000", "0000ff", "ffffff" }
end)

it("mirrors a bar and a button's icon", function(t)
  ms.theme.direction, ms.theme.accent, ms.theme.track = "rtl", "red", "blue"
  t.scene.hud:add(ms.progress_bar { x = 400, y = 100, width = 200, value = 0.25 })
  local button =
    t.scene.hud:add(ms.button { x = 400, y = 300, text = "        ", icon = frame("white", "white") })
  t:step()
  expect({ ui.color(t, 480, 100), ui.color(t, 320, 100), ui.color(t, 400 + button.width / 2 - 25, 300) }).to_equal {
    "ff0000",
    "0000ff",
    "ffffff",
  }
end)

it("names what is wrong in a look", function()
  for problem, look in pairs {
    ["load it in resources"] = "button.png",
    ["needs a look for the state normal"] = { hover = "red" },
    ['did you mean "frame"'] = { image = frame("red", "red"), fram = 1 },
    ["frame must be a whole number from 1 to 1"] = { image = frame("red", "red"), frame = 2 },
  } do
    ui.refuses(problem, function()
      ms.theme.surface = look
    end)
  end
end)

it("draws a label in a colour of its own", function(t)
  t.scene.hud:add(ms.label { text = "█", color = "red", pin = "center", theme = { font_size = 60 } })
  t:step()
  expect({ t:pixel(400, 300) }).to_equal { 255, 0, 0, 255 }
end)
