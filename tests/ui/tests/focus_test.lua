local ms = require("moonstage")
local ui = require("ui")

local function button(name)
  return ms.button { name = name, text = name }
end

local function holder(root)
  for _, child in ipairs(root:children()) do
    local name = child.focused and child.name or holder(child)
    if name then
      return name
    end
  end
end

---Who has the focus after each press.
local function tour(t, ...)
  local names = {}
  for index, control in ipairs { ... } do
    ui.press(t, control)
    names[index] = holder(t.scene) or "-"
  end
  return table.concat(names, " ")
end

describe("in a column", function()
  local menu, a, b, c
  before_each(function(t)
    a, b, c = button("a"), button("b"), button("c")
    menu = t.scene:add(ms.column { x = 400, y = 300, a, ms.text { text = "or" }, b, ms.progress_bar {}, c })
    a.focused = true
    t:step()
  end)

  for _, prefix in ipairs { "", "pad_" } do
    it("goes round by " .. prefix .. "down and " .. prefix .. "up", function(t)
      local down, up = prefix .. "down", prefix .. "up"
      expect(tour(t, down, down, down, up, up, prefix .. "left", prefix .. "right")).to_be("b c a c b b b")
    end)
  end

  it("goes by tab, and back with shift", function(t)
    expect(tour(t, "tab", "tab", "tab")).to_be("b c a")
    t:key_down("left_shift")
    expect(tour(t, "tab", "tab")).to_be("c b")
  end)

  it("goes one place for a flick of the stick, and on while a pad's button is held", function(t)
    local log = ui.log(a, "focused")
    t:pad_axis("pad_left_y", 1)
    t:step(10)
    t:pad_axis("pad_left_y", 0)
    t:step(60)
    expect(holder(menu)).to_be("b")
    t:pad_down("pad_down")
    t:step(60)
    expect(#log).to_be_at_least(2)
  end)

  it("repeats a held pad's button while time stands still", function(t)
    local log = ui.log(c, "focused")
    ms.time.scale = 0
    t:pad_down("pad_down")
    t:step(60)
    expect(#log).to_be_at_least(1)
  end)

  for _, key in ipairs { "enabled", "visible", "focusable" } do
    it("skips what is not " .. key .. ", and leaves it", function(t)
      b[key] = false
      expect(tour(t, "down", "tab", "up")).to_be("c a c")
      c[key] = false
      t:step()
      expect(holder(menu)).to_be("a")
    end)
  end

  for _, way in ipairs { "destroy", "detach" } do
    it("passes on at " .. way .. ", so that a pad is never stranded", function(t)
      a[way](a)
      t:step()
      expect(tour(t, "pad_down")).to_be("c")
    end)
  end

  it("is one widget's only, and announces only the player's moves", function(t)
    local log = ui.log(c, "focused")
    c.focused = true
    t:step()
    expect({ a.focused, log }).to_equal { false, {} }
    tour(t, "up", "down")
    expect(log).to_equal { "focused" }
  end)

  it("follows the pointer when that moves, and not while it rests", function(t)
    t:pointer_move(c:to_scene(0, 0))
    t:step()
    expect(holder(menu)).to_be("c")
    tour(t, "up")
    t:step(5)
    expect(holder(menu)).to_be("b")
  end)

  it("keeps the keys that it uses from the scene, and all go there without it", function(t)
    local heard = {}
    t.scene:on("key_down", function(_, event)
      heard[#heard + 1] = event.key
    end)
    t.scene:on("action_down", function(_, event)
      heard[#heard + 1] = event.action
    end)
    tour(t, "down", "space", "escape")
    expect(heard).to_equal { "escape" }
    b.focused = false
    ui.click(t, c)
    expect(tour(t, "down", "space")).to_be("- -")
    expect(heard).to_equal { "escape", "down", "space", "jump" }
  end)

  for _, key in ipairs { "enabled", "visible" } do
    it("is deaf while the column is not " .. key, function(t)
      local log = ui.log(a, "click")
      menu[key] = false
      ui.click(t, a)
      tour(t, "enter", "down")
      menu[key] = true
      expect(tour(t, "enter")).to_be("a")
      expect(log).to_equal { "click" }
    end)
  end

  it("is deaf to keys while it is paused, as to the pointer", function(t)
    local log = ui.log(a, "click")
    menu.paused = true
    ui.click(t, a)
    tour(t, "enter")
    expect(log).to_equal {}
  end)

  it("is each scene's own, and the press that opens a scene does not work its button", function(t)
    t:edit(
      "scripts/other.lua",
      [[local ms = require "moonstage"
      return { scene = function()
        local scene = ms.scene {}
        scene:add(ms.button { name = "back", focused = true, on_click = function() ms.director.pop() end })
        return scene
      end }]]
    )
    b.on_click = function()
      ms.director.push("other", nil, { draw_below = true, update_below = true })
    end
    expect(tour(t, "down", "enter", "down", "enter", "down")).to_be("b back back b c")
  end)
end)

it("moves through a grid by what is beside and below", function(t)
  local grid = t.scene:add(ms.column { x = 400, y = 300 })
  for _, names in ipairs { "123", "456", "789" } do
    local row = grid:add(ms.row {})
    for name in names:gmatch(".") do
      row:add(button(name))
    end
  end
  grid:find("1").focused = true
  t:step()
  expect(tour(t, "right", "down", "right", "down", "left", "up", "left", "left", "down", "down")).to_be(
    "2 5 6 9 8 5 4 6 9 3"
  )
end)

it("leaves a slider and a text field by up and down, and not by left and right", function(t)
  local slider, field = ms.slider { name = "slider", focused = true }, ms.text_field { name = "field" }
  t.scene:add(ms.column { x = 400, y = 300, ms.row { slider, button("a") }, ms.row { field, button("b") } })
  t:step()
  expect(tour(t, "right", "down", "right", "tab", "left", "pad_up")).to_be(
    "slider field field b field slider"
  )
end)

describe("a list", function()
  local list, clicked

  -- It shows from 100 to 300. Twenty items of 40 with gaps of 10 are 990 tall, so it scrolls by 790.
  before_each(function(t)
    list, clicked = t.scene:add(ms.list { x = 400, y = 200, width = 200, height = 200, gap = 10 }), {}
    for index = 1, 20 do
      list:add(ms.button { name = tostring(index), height = 40 }):on("click", function()
        clicked[#clicked + 1] = index
      end)
    end
    t:step()
  end)

  local function top_of(name)
    return select(2, list:find(name):to_scene(0, -20))
  end

  it("scrolls down with the wheel, as far as its ends", function(t)
    t:pointer_move(400, 200)
    t:wheel(0, 1)
    t:step()
    expect(list.scroll).to_be_greater_than(0)
    expect(top_of("1")).to_be(100 - list.scroll)
    t:wheel(0, 100)
    t:step()
    expect({ list.scroll, top_of("20") }).to_equal { 790, 260 }
    t:wheel(0, -100)
    t:step()
    expect(list.scroll).to_be(0)
  end)

  it("follows a finger, which then clicks nothing", function(t)
    t:touch_down(1, 400, 270)
    for y = 250, 150, -20 do
      t:touch_move(1, 400, y)
      t:step()
    end
    t:touch_up(1, 400, 150)
    t:step()
    expect({ list.scroll, clicked }).to_equal { 120, {} }
  end)

  it("is clicked where it has scrolled to, and not outside its box", function(t)
    list.scroll = 500
    t:step()
    for _, y in ipairs { 70, 120, 145, 270, 320 } do
      t:click(400, y)
    end
    t:step()
    expect(clicked).to_equal { 11, 14 }
  end)

  it("scrolls as little as keeps the focus in view", function(t)
    list:find("1").focused = true
    for index = 2, 20 do
      ui.press(t, "pad_down")
      expect({ holder(list), list.scroll }).to_equal { tostring(index), math.max(index * 50 - 210, 0) }
    end
    ui.press(t, "down")
    expect({ holder(list), list.scroll }).to_equal { "1", 0 }
  end)

  it("keeps the keys' focus while it scrolls under a resting pointer", function(t)
    list:find("1").focused = true
    t:pointer_move(400, 120)
    t:step()
    for _ = 1, 8 do
      ui.press(t, "down")
      t:step(2)
    end
    expect(holder(list)).to_be("9")
  end)

  it("goes through all its items before a button below it", function(t)
    t.scene:add(button("back"))
    t.scene:find("back").x, t.scene:find("back").y, list:find("3").focused = 400, 330, true
    t:step()
    expect(tour(t, "down", "down", "down", "down")).to_be("4 5 6 7")
  end)

  it("leaves a drag that began on a slider to that slider", function(t)
    list:find("1"):destroy()
    local slider = list:add(ms.slider { height = 40 })
    list.scroll = 790
    t:step()
    t:pointer_down(400, 280)
    t:pointer_move(600, 400)
    t:step()
    expect({ list.scroll, slider.value }).to_equal { 790, 1 }
  end)

  it("scrolls back when its items go", function(t)
    list.scroll = 1e6
    t:step()
    expect(list.scroll).to_be(790)
    for index = 4, 20 do
      list:find(tostring(index)):destroy()
    end
    t:step()
    expect({ list.scroll, top_of("1") }).to_equal { 0, 100 }
  end)

  it("does not scroll while it is disabled", function(t)
    list.enabled = false
    t:pointer_move(400, 200)
    t:wheel(0, 3)
    t:step()
    expect(list.scroll).to_be(0)
  end)
end)

it("does not pass on from a widget that an edit takes away, as a fresh start would not", function(t)
  local source = 'local ms = require "moonstage" return { scene = function() local scene = ms.scene {}\n%s\n'
    .. 'scene:add(ms.button { name = "kept" }) return scene end }'
  t:edit("scripts/main.lua", source:format('scene:add(ms.button { name = "gone", focused = true })'))
  t:step()
  t:edit("scripts/main.lua", source:format(""))
  t:step()
  expect(t.scene:find("kept").focused).to_be_false()
end)

it("stays with a widget that one edit takes out of the scene and the next puts back", function(t)
  local source = 'local ms = require "moonstage" return { scene = function() local scene = ms.scene {}\n'
    .. 'local play = ms.button { name = "play", focused = true } %s return scene end }'
  for _, line in ipairs { "scene:add(play)", "", "scene:add(play)" } do
    t:edit("scripts/main.lua", source:format(line))
    t:step()
  end
  expect(t.scene:find("play").focused).to_be_true()
end)
