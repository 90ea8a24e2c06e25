-- A tree of widgets is laid out only when something in it changes. No change may be missed.

local ms = require "moonstage"

local random = math.random

local CHANGES = {
  function(item)
    item.visible = not item.visible
  end,
  function(item)
    item.height = random(10, 70)
  end,
  function(item)
    item.anchor_y = random()
  end,
  function(item)
    item.x = 5
  end,
  function(item)
    item.pin = random(3) == 1 and "top" or nil
  end,
  function(item)
    item.parent.gap = random(0, 20)
  end,
  function(item)
    item.parent:add(item)
  end,
  function(item)
    item.parent:add(ms.rect { width = 30, height = random(9, 40) })
  end,
  function(item)
    item.parent.theme = { font_size = random(10, 30) }
  end,
  function(item)
    if item:is(ms.button) then
      item.text = ("a"):rep(random(20))
    end
  end,
  function(item)
    item.parent:add(ms.button { text = "new" })
    item:destroy()
  end,
  function()
    ms.theme.padding = random(4, 20)
  end,
}

local function boxes(parent, list)
  for _, child in ipairs(parent:children()) do
    list[#list + 1] = { child.x, child.y, child.width, child.height }
    boxes(child, list)
  end
  return list
end

it("is as a forced layout would leave it, after any change", function(t)
  math.randomseed(4)
  local inner =
    ms.row { ms.button { text = "a" }, ms.rect { width = 9, height = 9 }, ms.button { text = "b" } }
  local holder = ms.column { ms.button { text = "c" }, ms.button { text = "d" } }
  local root = t.scene:add(ms.column { x = 400, y = 300, inner, holder })
  for _ = 1, 300 do
    t:step(3)
    local items = (random(2) == 1 and inner or holder):children()
    CHANGES[random(#CHANGES)](items[random(#items)])
    t:step(2)
    local settled = boxes(root, {})
    root.panel = false
    t:step()
    expect(boxes(root, {})).to_equal(settled)
  end
end)

it("puts back a child that a script moves in every tick", function(t)
  local button = ms.button { text = "a" }
  t.scene:add(ms.column { button })
  button:on("update", function()
    button.x = 50
  end)
  t:step(5)
  expect(button.x).to_be(0)
end)

it("paints the rows of a long list as they scroll into view", function(t)
  ms.theme.surface = "#ff0000"
  local list = t.scene:add(ms.list { x = 400, y = 300, height = 200, gap = 0 })
  for _ = 1, 200 do
    list:add(ms.button { height = 50, width = 100 })
  end
  t:step(3)
  local at_top = { t:pixel(390, 325) }
  list.scroll = 5000
  t:step()
  expect({ t:pixel(390, 325) }).to_equal(at_top)
  expect(at_top).never.to_equal { t:pixel(10, 10) }
end)
