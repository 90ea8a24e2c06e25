local ms = require("moonstage")
local ui = require("ui")

local function box(width, height, more)
  local made = ms.rect(more or {})
  made.width, made.height = width, height
  return made
end

---Left, top, width and height in its layer.
local function bounds(entity)
  local left, top = entity:to_scene(-entity.width * entity.anchor_x, -entity.height * entity.anchor_y)
  return { left, top, entity.width, entity.height }
end

local function at_origin(t, container)
  container.anchor_x, container.anchor_y = 0, 0
  t.scene:add(container)
  t:step()
  return container
end

describe("a container", function()
  it("as a row, is as large as its children, gaps and padding", function(t)
    local a, b = box(30, 10), box(50, 40, { anchor_x = 1, anchor_y = 0 })
    local row = at_origin(t, ms.row { gap = 4, padding = 7, a, b })
    expect({ bounds(row), bounds(a), bounds(b) }).to_equal {
      { 0, 0, 98, 54 },
      { 7, 22, 30, 10 },
      { 41, 7, 50, 40 },
    }
  end)

  for align, left in pairs { start = 0, center = 35, ["end"] = 70, stretch = 35 } do
    it("as a column, aligns to " .. align, function(t)
      local narrow = box(30, 10)
      at_origin(t, ms.column { align = align, box(100, 20), narrow })
      expect(bounds(narrow)).to_equal { left, 30, 30, 10 }
    end)
  end

  it("stretches only widgets with no width of their own, and lets them shrink again", function(t)
    local free, set, wide = ms.button { text = "a" }, ms.button { text = "b", width = 90 }, box(300, 10)
    local alone = t.scene:add(ms.button { text = "a" })
    local column = at_origin(t, ms.column { free, set, wide })
    expect({ free.width, set.width }).to_equal { 300, 90 }
    wide:destroy()
    set:destroy()
    t:step()
    expect({ free.width, column.width }).to_equal { alone.width, alone.width }
  end)

  it("keeps a width that a script sets", function(t)
    local button = at_origin(t, ms.button { text = "A long label" })
    local width = button.width + 1
    button.width, button.text = width, "A"
    t:step()
    expect(button.width).to_be(width)
  end)

  it("closes up for what is hidden, and makes room for what is added", function(t)
    local a, b = box(10, 10), box(10, 20)
    local column = at_origin(t, ms.column { gap = 5, a, b })
    a.visible = false
    local c = column:add(box(10, 30))
    t:step()
    expect({ bounds(b)[2], bounds(c)[2], column.height }).to_equal { 0, 25, 55 }
  end)

  it("settles when nested, within one tick", function(t)
    local inner, last = box(10, 10), box(10, 10)
    local outer =
      at_origin(t, ms.column { gap = 0, ms.row { gap = 0, ms.column { inner }, box(5, 5) }, last })
    inner.width, inner.height = 95, 60
    t:step()
    expect({ bounds(outer), bounds(inner), bounds(last) }).to_equal {
      { 0, 0, 100, 70 },
      { 0, 0, 95, 60 },
      { 45, 60, 10, 10 },
    }
  end)

  it("skips a child that is false, and may be empty", function(t)
    expect(at_origin(t, ms.row { gap = 1, box(10, 10), false, box(10, 10) }).width).to_be(21)
    expect(bounds(at_origin(t, ms.column { padding = 3 }))).to_equal { 0, 0, 6, 6 }
  end)

  it("grows with a label, by that label's width", function(t)
    local button = ms.button { text = "i" }
    local row = at_origin(t, ms.row { button })
    local before = row.width
    button.text = "i wide label"
    t:step()
    local gain = ms.text { text = "i wide label", font_size = 18 }.width
      - ms.text { text = "i", font_size = 18 }.width
    expect(row.width - before).to_be_near(gain, 1)
  end)
end)

describe("a pin", function()
  for pin, corner in pairs {
    top_left = { 8, 8 },
    top = { 350, 8 },
    top_right = { 692, 8 },
    left = { 8, 280 },
    center = { 350, 280 },
    right = { 692, 280 },
    bottom_left = { 8, 552 },
    bottom = { 350, 552 },
    bottom_right = { 692, 552 },
  } do
    it("keeps a box at " .. pin .. ", whatever its anchor", function(t)
      local pinned = t.scene.hud:add(box(100, 40, { pin = pin, margin = 8, anchor_x = 0.25, anchor_y = 1 }))
      t:step()
      ui.near(bounds(pinned), corner)
    end)
  end

  it("follows the window and its own size, until it is taken off", function(t)
    t.scene.hud.scaling = "none"
    local pinned = t.scene.hud:add(box(100, 40, { pin = "bottom_right" }))
    t:resize(1000, 700)
    pinned.width = 200
    t:step()
    ui.near(bounds(pinned), { 800, 660 })
    pinned.pin = nil
    t:resize(500, 500)
    t:step()
    ui.near(bounds(pinned), { 800, 660 })
  end)

  it("is in its new place as soon as the window is resized", function(t)
    t.scene.hud.scaling = "none"
    local pinned = t.scene.hud:add(box(100, 40, { pin = "bottom_right" }))
    t:step()
    t:resize(1000, 700)
    ui.near(bounds(pinned), { 900, 660 })
  end)

  it("keeps a scaled entity inside the edge", function(t)
    local pinned = t.scene.hud:add(box(16, 16, { pin = "top_left", scale_x = 4, scale_y = 4 }))
    t:step()
    ui.near(bounds(pinned), { 0, 0 })
  end)

  it("keeps to a container's box, outside its flow", function(t)
    local badge = box(10, 10, { pin = "top_right", margin = 2 })
    local panel = t.scene.hud:add(ms.column { pin = "bottom", badge, box(200, 100) })
    t:step()
    expect({ bounds(panel), bounds(badge) }).to_equal { { 300, 500, 200, 100 }, { 488, 502, 10, 10 } }
  end)

  it("keeps to the view of a scene whose camera has moved", function(t)
    local pinned = t.scene:add(box(100, 40, { pin = "top_left" }))
    t.scene.camera.x = 1400
    t:step()
    ui.near(bounds(pinned), { 1000, 0 })
  end)
end)

describe("the theme", function()
  it("resizes widgets that are already there", function(t)
    local button = ms.button { text = "Play" }
    local column = at_origin(t, ms.column { button, box(1, 1) })
    local width = button.width
    ms.theme.padding, ms.theme.gap = 22, 30
    t:step()
    expect({ button.width, column.height }).to_equal { width + 20, button.height + 31 }
  end)

  it("is overridden by the nearest container that says so, and no further", function(t)
    local function pair(theme)
      return ms.row { theme = theme, box(10, 10), box(10, 10) }
    end
    local inherits, own, outside = pair(), pair { gap = 1 }, at_origin(t, pair())
    local column = at_origin(t, ms.column { align = "start", theme = { gap = 50 }, inherits, own })
    expect({ inherits.width, own.width, outside.width }).to_equal { 70, 21, 30 }
    column.theme.gap = 0
    t:step()
    expect(inherits.width).to_be(70)
    column.theme = nil
    t:step()
    expect(inherits.width).to_be(30)
  end)
end)

it("a width that is set to what the content gave stays", function(t)
  local button = t.scene:add(ms.button { text = "Go" })
  t:step()
  local width = button.width
  button.width, button.text = width, "A far longer label"
  t:step()
  expect(button.width).to_be(width)
end)
