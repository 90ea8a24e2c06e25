local ms = require("moonstage")
local ui = require("ui")

local function box(width, height, more)
  more = more or {}
  more.width, more.height = width, height
  return ms.button(more)
end

local function show(t, container)
  container.x, container.y, container.anchor_x, container.anchor_y = 0, 0, 0, 0
  t.scene.hud:add(container)
  t:step()
  return container
end

---The left, top, width and height of each child.
local function boxes(container)
  local all = {}
  for index, child in ipairs(container:children()) do
    all[index] =
      table.concat({ child.x - child.width / 2, child.y - child.height / 2, child.width, child.height }, " ")
  end
  return all
end

it("lines up the cells of a grid", function(t)
  local grid =
    show(t, ms.column { columns = 2, gap = 2, align = "start", box(10, 10), box(30, 20), box(20, 10) })
  expect(boxes(grid)).to_equal { "0 5 10 10", "22 0 30 20", "0 22 20 10" }
  expect({ grid.width, grid.height }).to_equal { 52, 32 }
end)

it("gives a grid's spare room to the column that grows", function(t)
  local grid =
    show(t, ms.column { columns = 2, gap = 0, width = 100, box(10, 10), ms.row { grow = 1, height = 10 } })
  expect(boxes(grid)).to_equal { "0 0 10 10", "10 0 90 10" }
end)

it("wraps at the width that its parent gives it", function(t)
  local row = ms.row { wrap = true, gap = 5, box(40, 10), box(40, 20), box(40, 10) }
  local column = show(t, ms.column { width = 90, gap = 0, row, box(10, 10) })
  expect(boxes(row)).to_equal { "-45 -12.5 40 10", "0 -17.5 40 20", "-45 7.5 40 10" }
  expect(column.height).to_be(45)
  column.width = 200
  t:step()
  expect(column.height).to_be(30)
end)

it("shares spare room by `grow`, on either axis", function(t)
  local row = show(
    t,
    ms.row {
      width = 100,
      gap = 0,
      box(20, 10),
      ms.row { grow = 1, height = 10 },
      ms.row { grow = 3, height = 10 },
    }
  )
  expect(boxes(row)).to_equal { "0 0 20 10", "20 0 20 10", "40 0 60 10" }
  local column = show(t, ms.column { height = 100, gap = 0, box(20, 10), ms.list { grow = 1, width = 20 } })
  expect(boxes(column)).to_equal { "0 0 20 10", "0 10 20 90" }
end)

it("wraps a label that has to give up room", function(t)
  local label = ms.label { text = "one two three four", grow = 1 }
  local row = show(t, ms.row { width = 120, gap = 0, box(20, 10), label })
  expect({ label.width, row.height }).to_equal { 100, 45 }
end)

it("justifies", function(t)
  local row = show(t, ms.row { width = 100, gap = 0, box(20, 10), box(20, 10) })
  for justify, lefts in pairs {
    start = { 0, 20 },
    center = { 30, 50 },
    ["end"] = { 60, 80 },
    space_between = { 0, 80 },
  } do
    row.justify = justify
    t:step()
    expect(boxes(row)).to_equal { lefts[1] .. " 0 20 10", lefts[2] .. " 0 20 10" }
  end
end)

it("mirrors any tree exactly, keeps siblings apart, and settles at once", function(t)
  local function build(depth)
    local choice = math.random(depth > 2 and 3 or 7)
    if choice <= 3 then
      return choice == 1 and ms.label { text = ("ab "):rep(math.random(6)) .. "c", grow = math.random(0, 1) }
        or box(math.random(5, 60), math.random(5, 30))
    end
    local properties =
      { columns = choice == 6 and math.random(3) or nil, wrap = choice == 7, grow = math.random(0, 1) }
    properties.align = ({ "start", "center", "end", "stretch" })[math.random(4)]
    for index = 1, math.random(0, 4) do
      properties[index] = build(depth + 1)
    end
    return ms[({ "row", "column", "list" })[math.random(3)]](properties)
  end
  local function compare(a, b)
    local children = a:children()
    for index, child in ipairs(children) do
      ui.near(b:children()[index], { x = -child.x, y = child.y, width = child.width, height = child.height })
      local before = children[index - 1]
      if before and a.width > 0 and not a.columns then
        local is_apart = math.abs(child.x - before.x) >= (child.width + before.width) / 2 - 1e-6
          or math.abs(child.y - before.y) >= (child.height + before.height) / 2 - 1e-6
        expect(is_apart).to_be_true()
      end
      compare(child, b:children()[index])
    end
  end
  for seed = 1, 60 do
    local roots = {}
    for index, direction in ipairs { "ltr", "rtl" } do
      math.randomseed(seed)
      roots[index] =
        t.scene.hud:add(ms.column { width = 300, theme = { direction = direction }, build(0), build(0) })
    end
    t:step()
    roots[1].gap = nil
    t:step()
    compare(roots[1], roots[2])
    roots[1]:destroy()
    roots[2]:destroy()
  end
end)

it("mirrors a slider, its keys and the pins at start and end", function(t)
  ms.theme.direction = "rtl"
  local slider = t.scene.hud:add(ms.slider { pin = "top_start", value = 0.5, step = 0.1, focused = true })
  t:step()
  expect(slider.x).to_be(800 - slider.width / 2)
  ui.press(t, "left")
  expect(slider.value).to_be(0.6)
  t:click(799, slider.y)
  t:step()
  expect(slider.value).to_be(0)
end)

it("lays out every container while it is empty", function(t)
  for _, kind in ipairs { "row", "column", "list", "inventory", "tabs" } do
    for _, options in ipairs {
      {},
      kind ~= "tabs" and { columns = 4 } or {},
      kind == "list" and { horizontal = true, columns = 2 } or {},
    } do
      local container = t.scene.hud:add(ms[kind](options))
      t:step()
      expect(container.width >= 0 and container.height >= 0).to_be(true)
    end
  end
end)

it("gives the height of tabs to what grows in a page", function(t)
  local list, last = ms.list { grow = 1 }, box(50, 20)
  local tabs = ms.tabs { titles = { "a" }, height = 300, ms.column { list, last } }
  show(t, tabs)
  expect(select(2, last:to_scene(0, 10))).to_be(300)
end)

it("goes right to what lies that way in another row, before it wraps", function(t)
  local last, beyond = box(20, 20, { focused = true }), box(20, 20)
  show(
    t,
    ms.row {
      ms.column { columns = 2, box(20, 20), last, box(20, 20), box(20, 20), box(20, 20), box(20, 20) },
      beyond,
    }
  )
  ui.press(t, "right")
  expect(beyond.focused).to_be(true)
end)

it("wraps a label that its row has no room for", function(t)
  local label = ms.label { text = ("long words "):rep(12) }
  show(t, ms.column { width = 400, ms.row { gap = 0, label, box(100, 20) } })
  expect(label.width).to_be_near(300)
end)

it("gives the focus to a widget that is made again under its name", function(t)
  local menu = ms.column { box(20, 20), box(20, 20, { name = "second", focused = true }) }
  show(t, menu)
  menu:find("second"):destroy()
  local again = menu:add(box(20, 20, { name = "second" }))
  t:step()
  expect(again.focused).to_be(true)
end)

it("names the property that was meant", function()
  ui.refuses("theme = { font_size", function()
    ms.label { font_size = 30 }
  end)
  ui.refuses("use options", function()
    ms.drop_down { items = {} }
  end)
end)
