local ms = require "moonstage"
local new_journal = require "support.journal"

local journal
before_each(function()
  journal = new_journal()
end)

---Notes `name:down` for `pointer_down` and so on, with `#id` for a finger and `!` if cancelled.
local function listen(entity, name, ...)
  for _, phase in ipairs { ... } do
    entity:on("pointer_" .. phase, function(_, e)
      journal:note(name .. ":" .. phase .. (e.id > 0 and "#" .. e.id or "") .. (e.cancelled and "!" or ""))()
    end)
  end
  return entity
end

local function square(parent, x, y)
  return parent:add(ms.rect { x = x, y = y, width = 20, height = 20 })
end

local function step(t)
  t:step()
  return journal:take()
end

local function hits(t, x, y)
  t:click(x, y)
  return step(t) ~= ""
end

describe("hit testing", function()
  ---A bar that covers x 40..60 and y 60..100: its 20 by 10 is doubled, and turned to point down.
  local function add_bar(t)
    local arm = t.scene:add(ms.entity { x = 50, y = 40, rotation = 90 }):add(ms.entity { scale = 2 })
    return listen(arm:add(ms.rect { x = 20, width = 20, height = 10 }), "bar", "down")
  end

  it("goes through rotated and scaled parents", function(t)
    add_bar(t)
    expect({ hits(t, 41, 61), hits(t, 59, 99) }).to_equal { true, true }
    expect({ hits(t, 39, 80), hits(t, 61, 80), hits(t, 50, 59), hits(t, 50, 101) }).never.to_contain(true)
  end)

  it("goes through a zoomed and rotated camera as well", function(t)
    local camera, heard = t.scene.camera, nil
    camera.x, camera.y, camera.zoom, camera.rotation = 50, 70, 2, 90
    add_bar(t):on("pointer_down", function(_, e)
      heard = e
    end)
    -- The view's right is the scene's down, so the bar shows at x 80..160 and y 55..95.
    expect({ hits(t, 79, 75), hits(t, 161, 75), hits(t, 120, 54), hits(t, 120, 96) }).never.to_contain(true)
    expect({ hits(t, 81, 56), hits(t, 158, 93) }).to_equal { true, true }
    expect(heard.x).to_be_near(50 - (93 - 75) / 2, 1e-3)
    expect(heard.y).to_be_near(70 + (158 - 100) / 2, 1e-3)
  end)

  it("follows the shape, and not its bounds", function(t)
    listen(square(t.scene, 50, 50), "diamond", "down").rotation = 45
    expect({ hits(t, 63, 50), hits(t, 59, 59) }).to_equal { true, false }
  end)

  it("finds what is flipped, and not what is scaled to nothing", function(t)
    local parent = t.scene:add(ms.entity { x = 100, y = 50, scale_x = -1 })
    listen(square(parent, 30, 0), "child", "down")
    expect({ hits(t, 70, 50), hits(t, 130, 50) }).to_equal { true, false }
    parent.scale = 0
    expect({ hits(t, 70, 50), hits(t, 100, 50) }).to_equal { false, false }
  end)

  it("allows for the window's scale and bars", function(t)
    listen(square(t.scene, 50, 50), "square", "down")
    -- Twice the view, between bars of 100.
    t:resize(600, 300, 1.5)
    expect({ hits(t, 181, 81), hits(t, 219, 119), hits(t, 179, 100), hits(t, 50, 50) }).to_equal {
      true,
      true,
      false,
      false,
    }
  end)
end)

describe("pointer capture", function()
  local first
  before_each(function(t)
    first = listen(square(t.scene, 20, 20), "first", "down", "move", "up")
    listen(square(t.scene, 80, 20), "second", "down", "move", "up")
    t:pointer_down(20, 20)
    expect(step(t)).to_be("first:down")
  end)

  it("lasts until the release, over others and outside the window", function(t)
    t:pointer_move(80, 20)
    t:pointer_move(-50, 900)
    t:pointer_up(80, 20)
    t:pointer_move(81, 20)
    expect(step(t)).to_be("first:move first:move first:up second:move")
  end)

  it("lasts until the last button is up", function(t)
    t:pointer_down(80, 20, "right")
    t:pointer_up(80, 20, "left")
    t:pointer_move(81, 20)
    t:pointer_up(81, 20, "right")
    t:pointer_move(82, 20)
    expect(step(t)).to_be("first:down first:up first:move first:up second:move")
  end)

  it("ends with the captor, and does not pass to a newer entity", function(t)
    first:destroy()
    t:step()
    listen(square(t.scene, 150, 100), "newer", "move", "up")
    listen(t.scene, "scene", "move", "up")
    t:pointer_move(80, 20)
    t:pointer_up(50, 100)
    expect(step(t)).to_be("second:move scene:move scene:up")
    expect(ms.input.down("mouse_left")).to_be_false()
  end)

  it("is cancelled once when the focus goes", function(t)
    t:focus(false)
    t:pointer_up(20, 20)
    expect(step(t)).to_be("first:up!")
  end)
end)

describe("pointer enter and leave", function()
  local target
  before_each(function(t)
    target = listen(square(t.scene, 50, 50), "target", "enter", "leave")
    t:pointer_move(50, 50)
    expect(step(t)).to_be("target:enter")
  end)

  it("come once each, the leave first", function(t)
    listen(square(t.scene, 65, 50), "above", "enter", "leave")
    t:pointer_move(51, 50)
    expect(step(t)).to_be("")
    t:pointer_move(58, 50)
    t:pointer_move(150, 50)
    expect(step(t)).to_be("target:leave above:enter above:leave")
  end)

  it("follow an entity or a camera that moves under a still pointer", function(t)
    target.x = 150
    expect(step(t)).to_be("target:leave")
    t.scene.camera.x = 200
    expect(step(t)).to_be("target:enter")
    target.visible = false
    expect(step(t)).to_be("target:leave")
  end)

  it("follow the mouse out of the window", function(t)
    t:pointer_leave()
    expect({ step(t), step(t) }).to_equal { "target:leave", "" }
  end)

  it("are not passed up", function(t)
    listen(square(target, 50, 0), "child", "enter", "leave")
    t:pointer_move(100, 50)
    t:pointer_move(150, 50)
    expect(step(t)).to_be("target:leave child:enter child:leave")
  end)

  it("go to what a destroyed entity uncovers", function(t)
    listen(square(t.scene, 50, 50), "below", "enter", "leave").z = -1
    target:destroy()
    expect(step(t)).to_be("below:enter")
  end)
end)

describe("the mouse", function()
  it("shows a press and release within one tick", function(t)
    t:click(5, 5, "middle")
    t:step()
    local input = ms.input
    expect({ input.down("mouse_middle"), input.pressed("mouse_middle"), input.released("mouse_middle") }).to_equal {
      false,
      true,
      true,
    }
  end)

  it("turns its wheel over the topmost listener, and then the scene", function(t)
    local heard
    square(t.scene, 1050, 50):on("wheel", function(_, e)
      heard = e
      journal:note("list")()
    end)
    t.scene:on("wheel", journal:note("scene"))
    t.scene.camera.x = 1100
    t:pointer_move(52, 48)
    t:wheel(-0.5, 3)
    t:pointer_move(150, 50)
    t:wheel(0, 1)
    expect(step(t)).to_be("list scene scene")
    expect(heard).to_equal { x = 1052, y = 48, dx = -0.5, dy = 3 }
  end)
end)

describe("several fingers", function()
  it("each have their own id and captor", function(t)
    listen(square(t.scene, 20, 20), "left", "down", "move", "up")
    listen(square(t.scene, 80, 20), "right", "down", "move", "up")
    t:touch_down(900, 20, 20)
    t:touch_down(7, 80, 20)
    t:touch_move(900, 80, 22)
    t:touch_up(7, 20, 20)
    t:touch_cancel(900)
    expect(step(t)).to_be("left:down#1 right:down#2 left:move#1 right:up#2 left:up#1!")
  end)

  it("are listed in scene coordinates, and hold no mouse button", function(t)
    t.scene.camera.x = 1100
    t:touch_down(1, 10, 10)
    t:touch_down(2, 20, 30)
    t:touch_up(1, 10, 10)
    t:touch_down(3, 40, 50)
    t:step()
    local touches = ms.input.touches()
    expect(touches).to_have_length(2)
    expect(touches).to_contain { id = 2, x = 1020, y = 30 }
    expect(touches).to_contain { id = 1, x = 1040, y = 50 }
    expect({ ms.input.pointer() }).to_equal { 1040, 50 }
    expect(ms.input.down("mouse_left")).to_be_false()
  end)

  it("are ignored unless they came down", function(t)
    listen(t.scene, "scene", "move", "up")
    t:touch_move(4, 10, 10)
    t:touch_up(4, 10, 10)
    t:touch_cancel(4)
    expect({ step(t), ms.input.touches() }).to_equal { "", {} }
  end)
end)

describe("the click that opens a scene", function()
  before_each(function()
    package.loaded.dialog = {
      scene = function()
        local scene = ms.scene {}
        listen(square(scene, 50, 50), "new", "down", "move", "up"):on("tap", journal:note("new:tap"))
        return scene
      end,
    }
    ms.on("pointer_down", function()
      if #ms.director.stack() == 1 then
        ms.director.push("dialog")
      end
    end)
  end)

  it("is cancelled for its captor, and neither heard nor polled by the new scene", function(t)
    listen(square(t.scene, 50, 50), "old", "down", "up"):on("tap", journal:note("old:tap"))
    t:pointer_down(50, 50)
    expect(step(t)).to_be("old:down old:up!")
    expect({ ms.input.down("mouse_left"), ms.input.pressed("mouse_left") }).to_equal { false, false }
    t:pointer_move(51, 50)
    t:pointer_up(51, 50)
    expect({ step(t), ms.input.released("mouse_left") }).to_equal { "", false }
    t:click(50, 50)
    expect(step(t)).to_be("new:down new:up new:tap")
  end)

  it("is cancelled for an old scene that heard it itself", function(t)
    listen(t.scene, "scene", "down", "up")
    t:pointer_down(150, 100)
    expect(step(t)).to_be("scene:down scene:up!")
  end)

  it("is kept from the new scene when it is a touch too", function(t)
    t:touch_down(1, 50, 50)
    t:step()
    t:touch_up(1, 50, 50)
    expect({ step(t), ms.director.stack() }).to_equal { "", { "main", "dialog" } }
  end)

  it("ends the old scene's hover", function(t)
    listen(square(t.scene, 50, 50), "old", "enter", "leave")
    t:click(50, 50)
    expect({ step(t), step(t) }).to_equal { "old:enter old:leave", "" }
  end)
end)
