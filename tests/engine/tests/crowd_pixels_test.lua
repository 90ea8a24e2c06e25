-- Large scenes are painted by other code than small ones: in segments, and from the static index.
local ms = require "moonstage"

local COLUMNS, ROWS = 200, 150

---Covers the view with squares, each of a colour that says where it belongs.
local function crowd(t, parent, is_shuffled)
  local cells = {}
  for index = 0, COLUMNS * ROWS - 1 do
    local column, row = index % COLUMNS, math.floor(index / COLUMNS)
    cells[index + 1] = ms.rect { x = column, y = row, width = 1, height = 1 }
    local cell = cells[index + 1]
    cell.anchor_x, cell.anchor_y, cell.red, cell.green, cell.blue = 0, 0, column / 255, row / 255, 1
  end
  local order = table.move(cells, 1, #cells, 1, {})
  for index = is_shuffled and #order or 0, 2, -1 do
    local other = math.random(index)
    order[index], order[other] = order[other], order[index]
  end
  for _, cell in ipairs(order) do
    parent:add(cell)
  end
  t:step()
  return cells
end

local function shows_cells(t)
  for _ = 1, 200 do
    local column, row = math.random(20, COLUMNS - 21), math.random(20, ROWS - 1)
    expect({ t:pixel(column, row) }).to_equal { column, row, 255, 255 }
  end
end

for name, is_shuffled in pairs { ["in order"] = false, shuffled = true } do
  it("a crowd that is " .. name .. " is drawn whole, around what is not a plain box", function(t)
    local cells = crowd(t, t.scene, is_shuffled)
    ms.entity {}:add(ms.rect { x = 400, y = 300, width = 800, height = 600 })
    cells[1].corner_radius, cells[2].blend, cells[3].visible = 0.1, "multiply", false
    cells[4]:destroy()
    t.scene.background = "#000000"
    t:step()
    shows_cells(t)
    expect(select(3, t:pixel(0, 0))).to_be_greater_than(100)
    for column = 1, 3 do
      expect((select(3, t:pixel(column, 0)))).to_be(0)
    end
  end)
end

it("a crowd that has fallen asleep shows every change", function(t)
  local group = t.scene:add(ms.entity {})
  local cells = crowd(t, group)
  t.scene.camera.zoom = 4
  local function rest()
    for _ = 1, 40 do
      t:step()
      t:pixel(0, 0)
    end
  end
  local function in_the_middle()
    t:step()
    local red, green = t:pixel(101, 76)
    return { red, green }
  end
  rest()
  expect(in_the_middle()).to_equal { 100, 75 }
  t.scene.camera.x = 50
  expect(in_the_middle()).to_equal { 50, 75 }
  local last = cells[#cells]
  last.x, last.y = 50, 75
  expect(in_the_middle()).to_equal { 199, 149 }
  last:destroy()
  rest()
  group.x = -100
  expect(in_the_middle()).to_equal { 150, 75 }
  rest()
  cells[#cells - 1].scale = -200
  expect(in_the_middle()).to_equal { 198, 149 }
end)

it("a crowd that is sorted by y shows the lowest in front, whatever else is in it", function(t)
  local SIDE, boxes = 6, {}
  local function add_box(parent)
    local index = #boxes + 1
    boxes[index] = parent:add(ms.rect {
      x = math.random(-10, COLUMNS),
      y = math.random(-10, ROWS),
      width = SIDE,
      height = SIDE,
      anchor_x = 0,
      anchor_y = 0,
      red = index % 256 / 255,
      green = math.floor(index / 256) / 255,
      blend = index % 50 == 0 and "replace" or "alpha",
      visible = index % 7 ~= 0,
    })
  end
  t.scene.sort = "y"
  local window =
    t.scene:add(ms.entity { y = 60, width = 100, height = 10, anchor_x = 0, anchor_y = 0, clip = true })
  window:add(ms.rect { width = 1000, height = 1000, color = "#ffff00" })
  for _ = 1, 20000 do
    add_box(t.scene)
  end

  local function expected_at(x, y)
    local front, color = -math.huge, nil
    if x < 100 and y >= 60 and y < 70 then
      front, color = 60, { 255, 255, 0, 255 }
    end
    for index, box in ipairs(boxes) do
      local covers = box.alive and x >= box.x and x < box.x + SIDE and y >= box.y and y < box.y + SIDE
      if covers and box.visible and box.y >= front then
        front, color = box.y, { index % 256, math.floor(index / 256), 255, 255 }
      end
    end
    return color
  end

  for _ = 1, 3 do
    for _ = 1, 500 do
      boxes[math.random(#boxes)]:destroy()
    end
    t:step()
    for _ = 1, 500 do
      add_box(t.scene)
    end
    t:step()
    for _ = 1, 60 do
      local x, y =
        math.random(0, COLUMNS - 1), math.random() < 0.5 and math.random(58, 71) or math.random(ROWS - 1)
      expect({ t:pixel(x, y) }).to_equal(expected_at(x, y))
    end
  end
end)

it("those that never had a colour or an anchor do not take the scene's, or none", function(t)
  local boxes = {}
  t.scene.background = "#102030"
  for index = 1, COLUMNS do
    boxes[index] = ms.rect { x = index - 0.5, y = 10, width = 1, height = 4 }
  end
  while #boxes > 0 do
    t.scene:add(table.remove(boxes, math.random(#boxes)))
  end
  t:step()
  for column = 0, COLUMNS - 1 do
    expect({ t:pixel(column, 8) }).to_equal { 255, 255, 255, 255 }
    expect({ t:pixel(column, 12) }).to_equal { 16, 32, 48, 255 }
  end
end)
