local ms = require("moonstage")
local ui = require("ui")

local CATALOG = { potion = { stack = 5, tooltip = "Heals" }, ring = { kind = "jewel" } }

local bag, worn, inventory, finger, bin, slots

before_each(function(t)
  bag, worn = { "ring", { id = "potion", count = 3 }, { id = "potion", count = 4 } }, {}
  inventory = ms.inventory { items = bag, catalog = CATALOG, size = 6, columns = 3 }
  finger, bin =
    ms.slot { items = worn, key = "finger", catalog = CATALOG, accepts = "jewel" }, ms.button { text = "Bin" }
  t.scene.hud:add(ms.row { pin = "center", focused = true, inventory, finger, bin })
  slots = inventory:children()
  t:step()
end)

local function drag(t, from, to)
  t:pointer_down(from:to_scene(0, 0))
  t:pointer_move(to:to_scene(0, 0))
  t:step()
  t:pointer_up(to:to_scene(0, 0))
  t:step()
end

it("moves and swaps the entries of the game's own table", function(t)
  local changes = {}
  inventory.on_change = function(_, item, key)
    changes[#changes + 1] = key .. "=" .. tostring(item and (item.id or item))
  end
  drag(t, slots[1], slots[6])
  drag(t, slots[6], slots[2])
  expect(bag).to_equal { [2] = "ring", [3] = { id = "potion", count = 4 }, [6] = { id = "potion", count = 3 } }
  expect(changes).to_equal { "1=nil", "6=ring", "6=potion", "2=ring" }
end)

it("stacks as far as the stack allows", function(t)
  drag(t, slots[2], slots[3])
  expect({ bag[2].count, bag[3].count }).to_equal { 2, 5 }
  bag[3].count = 1
  drag(t, slots[2], slots[3])
  expect({ bag[2], bag[3].count }).to_equal { nil, 3 }
end)

it("lets nothing into a slot that does not accept it, by a swap either", function(t)
  drag(t, slots[2], finger)
  drag(t, slots[1], finger)
  drag(t, finger, slots[2])
  expect({ worn.finger, bag[1], bag[2].count }).to_equal { "ring", nil, 3 }
end)

for device, keys in pairs {
  keys = { "space", "right", "right", "right", "enter" },
  ["a pad"] = { "pad_west", "pad_right", "pad_right", "pad_right", "pad_south" },
} do
  it("carries by " .. device, function(t)
    ui.press(t, unpack(keys))
    expect({ worn.finger, bag[1] }).to_equal { "ring" }
  end)
end

it("keeps Enter for a click if there is a handler, and Escape for putting back", function(t)
  local log = ui.log(inventory, "click")
  t.scene:on("key_down", error)
  ui.press(t, "enter", "space", "down", "escape", "enter")
  ui.click(t, slots[1])
  expect({ log, bag[1] }).to_equal { { "click ring", "click ring" }, "ring" }
end)

it("drops on any widget that has a handler", function(t)
  local dropped = {}
  bin.accepts = { "jewel", "coin" }
  bin.on_drop = function(_, payload, source)
    dropped[#dropped + 1] = payload .. " " .. tostring(source.key)
  end
  local coin = t.scene.hud:add(ms.button { pin = "top", payload = "coin", on_click = error })
  t:step()
  for _, source in ipairs { slots[1], slots[2], coin } do
    drag(t, source, bin)
  end
  drag(t, coin, slots[5])
  expect({ dropped, bag[1], bag[5] }).to_equal { { "ring 1", "coin nil" }, "ring" }
end)

it("does nothing if the item has gone meanwhile, or the window has lost the focus", function(t)
  for _, interrupt in ipairs {
    function()
      bag[1] = "rock"
    end,
    function()
      t:focus(false)
    end,
  } do
    t:pointer_down(slots[1]:to_scene(0, 0))
    t:pointer_move(slots[5]:to_scene(0, 0))
    t:step()
    interrupt()
    t:pointer_up(slots[5]:to_scene(0, 0))
    t:step()
    expect({ bag[1], bag[5] }).to_equal { "rock" }
  end
end)

it("shows what a script puts in the table", function(t)
  ms.theme.text = "#ff0000"
  bag[5] = "█"
  t:step()
  expect(ui.color(t, slots[5]:to_scene(0, 0))).to_be("ff0000")
  t:pointer_move(slots[2]:to_scene(0, 0))
  t:step(30)
  expect(t.scene.hud:find("tooltip").data.text).to_be("Heals")
end)

it("scrolls under a swipe, drags after a hold, and scrolls at the edge", function(t)
  inventory.size = 60
  local list = t.scene.hud:add(ms.list { x = 150, y = 300, height = 200, inventory })
  t:step()
  local x, y = slots[2]:to_scene(0, 0)
  t:touch_down(1, x, y)
  t:touch_move(1, x, y - 20)
  t:touch_up(1, x, y - 20)
  t:step()
  expect(list.scroll).to_be(20)
  t:touch_down(1, x, y - 20)
  t:step(20)
  t:touch_move(1, x, 395)
  t:step(200)
  t:touch_up(1, x, 395)
  t:step()
  expect({ bag[2], bag[59].count }).to_equal { nil, 3 }
end)

it("never loses or doubles an item, whatever the player does", function(t)
  math.randomseed(4)
  local keys, targets =
    { "space", "enter", "left", "right", "up", "down", "escape" }, { finger, bin, unpack(slots) }
  local moves = 0
  ms.on("widget", function(_, event)
    moves = moves + (event == "change" and 1 or 0)
  end)
  for _ = 1, 1500 do
    local x, y = targets[math.random(#targets)]:to_scene(0, 0)
    local deed = ({ "press", "press", "pointer_down", "pointer_move", "pointer_up", "step" })[math.random(6)]
    t[deed](t, unpack(deed == "press" and { keys[math.random(#keys)] } or deed == "step" and {} or { x, y }))
    local counts = { ring = worn.finger and 1 or 0, potion = 0 }
    for _, item in pairs(bag) do
      counts[item.id or item] = counts[item.id or item] + (item.count or 1)
    end
    expect({ counts, worn.finger or "ring" }).to_equal { { ring = 1, potion = 7 }, "ring" }
  end
  expect(moves).to_be_greater_than(20)
end)

it("keeps the total when stacks are strings, or tables that are used twice", function(t)
  local potion = { id = "potion" }
  bag[1], bag[2], bag[3], bag[4], bag[5] = potion, potion, { id = "potion", count = 2 }, "potion", "potion"
  drag(t, slots[3], slots[1])
  drag(t, slots[4], slots[5])
  expect(bag).to_equal { { id = "potion", count = 3 }, { id = "potion" }, [5] = { id = "potion", count = 2 } }
end)

it("drops nothing through a widget or a panel that covers a slot", function(t)
  local x, y = t:position_of(slots[6])
  for _, cover in ipairs { ms.button { enabled = false }, ms.column { panel = true } } do
    cover.x, cover.y, cover.width, cover.height = x, y, 30, 30
    t.scene.hud:add(cover)
    drag(t, slots[1], slots[6])
    expect(bag[1]).to_be("ring")
    cover:destroy()
  end
end)

it("tells an inventory of a button's payload", function(t)
  bin.payload = "coin"
  inventory.on_drop = function(_, payload)
    bag[6] = payload
  end
  drag(t, bin, slots[5])
  expect(bag[6]).to_be("coin")
end)

it("has whole rows for its items unless it is given a size", function()
  expect({ ms.inventory({ items = { [7] = "a" } }).size, ms.inventory({ items = {}, columns = 2 }).size }).to_equal {
    10,
    2,
  }
end)

it("stays on its table, and keeps its catalog, when a game is restored", function(t)
  local world, catalog, chest = t.scene:add(ms.entity { data = { bag = bag } }), { gem = {} }, { "gem" }
  local in_world = world:add(ms.inventory { name = "chest", items = chest, catalog = catalog })
  local saved = ms.save.capture(world)
  bag[1], chest[1], catalog.gem.stack = nil, nil, 9
  expect(ms.save.restore(world, saved)).to_equal {}
  expect({ bag[1], chest[1], in_world.catalog.gem.stack }).to_equal { "ring", "gem", 9 }
  expect({ world.data.bag == bag, in_world.items == chest }).to_equal { true, true }
end)

it("is told of a handler that a restore could not bring back", function(t)
  local world = t.scene:add(ms.entity {})
  world:add(ms.button { on_click = function() end })
  local saved = ms.save.capture(world)
  world:children()[1]:destroy()
  expect(ms.save.restore(world, saved)[1]).to_contain("on_click was left out")
end)
