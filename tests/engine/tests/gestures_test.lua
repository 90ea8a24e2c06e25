local ms = require "moonstage"
local new_journal = require "support.journal"

local journal, heard, card

---Notes each event's name, with `!` if cancelled, and keeps the events by name in `heard`.
local function listen(entity, ...)
  for _, event in ipairs { ... } do
    heard[event] = {}
    entity:on(event, function(_, e)
      table.insert(heard[event], e)
      journal:note(event .. (e.cancelled and "!" or ""))()
    end)
  end
end

local function step(t, ticks)
  t:step(ticks)
  return journal:take()
end

before_each(function(t)
  journal, heard = new_journal(), {}
  card = t.scene:add(ms.rect { x = 100, y = 75, width = 100, height = 100 })
  listen(card, "tap", "drag_start", "drag", "drag_end")
end)

describe("a tap", function()
  it("follows the release, with its place and button", function(t)
    listen(card, "pointer_up")
    t:click(90, 70, "right")
    expect(step(t)).to_be("pointer_up tap")
    expect(heard.tap).to_equal { { x = 90, y = 70, id = 0, button = "right" } }
  end)

  it("may wander 8 pixels, but not further and back", function(t)
    t:touch_down(1, 100, 75)
    t:touch_up(1, 108, 75)
    expect(step(t)).to_be("tap")
    t:touch_down(1, 100, 75)
    t:touch_move(1, 106, 81)
    t:touch_up(1, 100, 75)
    expect(step(t)).to_be("drag_start drag drag drag_end")
  end)

  it("counts those in the desktop's pixels", function(t)
    t:resize(400, 300, 2)
    t:pointer_down(200, 150)
    t:pointer_up(215, 150)
    expect(step(t)).to_be("tap")
  end)

  it("may be slow where nothing wants a long press", function(t)
    t:pointer_down(100, 75)
    t:step(120)
    t:pointer_up(100, 75)
    expect(step(t)).to_be("tap")
  end)

  it("does not come from a cancelled press", function(t)
    t:touch_down(1, 100, 75)
    t:touch_cancel(1)
    t:pointer_down(100, 75)
    t:focus(false)
    expect(step(t)).to_be("")
  end)
end)

describe("a long press", function()
  before_each(function(t)
    listen(card, "long_press")
    t:pointer_down(100, 75)
  end)

  for _, scale in ipairs { 1, 0, 4 } do
    it("comes once after half a second and with no tap, at a time scale of " .. scale, function(t)
      ms.time.scale = scale
      expect({ step(t, 29), step(t), step(t, 60) }).to_equal { "", "long_press", "" }
      t:pointer_up(100, 75)
      expect(step(t)).to_be("")
    end)
  end

  it("gives way to an earlier release", function(t)
    t:step(20)
    t:pointer_up(100, 75)
    expect(step(t, 60)).to_be("tap")
  end)

  it("gives way to a drag", function(t)
    t:pointer_move(120, 75)
    expect(step(t, 60)).to_be("drag_start drag")
  end)
end)

describe("a drag", function()
  it("starts at the press, and its steps add up to the whole way in the scene", function(t)
    t.scene.camera.zoom = 2
    t:pointer_down(110, 85)
    for _, place in ipairs { { 113, 86 }, { 130, 60 }, { 131, 60 }, { 400, -20 } } do
      t:pointer_move(place[1], place[2])
      t:step()
    end
    t:pointer_up(190, 25)
    expect(step(t)).to_be("drag_start drag drag drag drag drag_end")
    expect({ heard.drag_start[1].x, heard.drag_start[1].y }).to_equal { 105, 80 }
    local dx, dy = 0, 0
    for _, e in ipairs(heard.drag) do
      dx, dy = dx + e.dx, dy + e.dy
    end
    expect(dx).to_be_near((190 - 110) / 2)
    expect(dy).to_be_near((25 - 85) / 2)
  end)

  it("pans a camera so that the point that was grabbed stays under the pointer", function(t)
    local camera = t.scene.camera
    camera.zoom, camera.rotation = 2, 30
    card:on("drag", function(_, e)
      camera.x, camera.y = camera.x - e.dx, camera.y - e.dy
    end)
    t:pointer_down(100, 75)
    for index = 1, 5 do
      t:pointer_move(100 + 12 * index, 75 - 7 * index)
      t:step()
    end
    local x, y = ms.input.pointer()
    expect(x).to_be_near(100, 1e-3)
    expect(y).to_be_near(75, 1e-3)
  end)

  it("is cancelled once by a scene change", function(t)
    package.loaded.blank = {
      scene = function()
        return ms.scene {}
      end,
    }
    t:pointer_down(100, 75)
    t:pointer_move(120, 75)
    ms.director.push("blank")
    expect(step(t)).to_be("drag_start drag drag_end!")
    ms.director.pop()
    t:step()
    t:pointer_up(140, 75)
    expect(step(t)).to_be("")
  end)

  it("still ends for the scene when its entity is destroyed", function(t)
    t.scene:on("drag_end", journal:note("scene"))
    card:on("drag", card.destroy)
    t:pointer_down(100, 75)
    t:pointer_move(120, 75)
    t:pointer_up(140, 75)
    expect(step(t)).to_be("drag_start drag scene")
  end)
end)

describe("a pinch", function()
  it("gives factors and turns since the last event, between the fingers", function(t)
    listen(card, "pinch")
    t:touch_down(1, 80, 70)
    t:touch_down(2, 100, 70)
    t:touch_move(2, 120, 70)
    t:touch_move(2, 80, 80)
    t:touch_up(2, 80, 80)
    t:touch_up(1, 80, 70)
    expect(step(t)).to_be("pinch pinch")
    for index, expected in ipairs {
      { x = 100, y = 70, scale = 2, rotation = 0 },
      { x = 80, y = 75, scale = 0.25, rotation = 90 },
    } do
      for field, value in pairs(expected) do
        expect(heard.pinch[index][field]).to_be_near(value)
      end
    end
  end)

  it("turns the short way across half a circle", function(t)
    listen(card, "pinch")
    t:touch_down(1, 100, 75)
    t:touch_down(2, 80, 95)
    t:touch_move(2, 80, 55)
    t:step()
    expect(heard.pinch[1].rotation).to_be_near(90)
  end)

  it("stays finite from fingers at one point", function(t)
    listen(card, "pinch")
    t:touch_down(1, 100, 75)
    t:touch_down(2, 100, 75)
    t:touch_move(2, 110, 75)
    t:step()
    expect(heard.pinch[1].scale).to_be_greater_than(1)
    expect(heard.pinch[1].scale).to_be_less_than(1000)
  end)

  it("cancels the first finger's drag", function(t)
    listen(card, "pinch")
    t:touch_down(1, 80, 75)
    t:touch_move(1, 90, 75)
    t:touch_down(2, 120, 75)
    t:touch_move(1, 70, 75)
    expect(step(t)).to_be("drag_start drag drag_end! pinch")
  end)

  it("leaves each finger its own gestures where nothing listens", function(t)
    t:touch_down(1, 80, 75)
    t:touch_down(2, 120, 75)
    t:touch_up(2, 120, 75)
    t:touch_up(1, 60, 75)
    expect(step(t)).to_be("tap drag_start drag drag_end")
  end)
end)

describe("gestures beneath a press", function()
  local function cover(t, consumes)
    local panel = t.scene.hud:add(ms.rect { x = 100, y = 75, width = 60, height = 60 })
    panel:on("pointer_down", function()
      return consumes
    end)
    return panel
  end

  local function tap_hold_and_drag(t)
    listen(card, "long_press")
    t:click(100, 75)
    t:pointer_down(100, 75)
    t:step(40)
    t:pointer_up(140, 75)
    return step(t)
  end

  it("go on if it is not consumed", function(t)
    cover(t, false)
    expect(tap_hold_and_drag(t)).to_be("tap long_press drag_start drag drag_end")
  end)

  it("are blocked by the entity that consumes it, which keeps its own", function(t)
    cover(t, true):on("tap", journal:note("panel"))
    expect(tap_hold_and_drag(t)).to_be("panel")
  end)

  it("are blocked when the game consumes it", function(t)
    ms.on("pointer_down", journal:note("game", true))
    expect(tap_hold_and_drag(t)).to_be("game game")
  end)

  it("include the pinch", function(t)
    cover(t, true)
    listen(card, "pinch")
    t:touch_down(1, 90, 75)
    t:touch_down(2, 110, 75)
    t:touch_move(2, 125, 75)
    expect(step(t)).to_be("")
  end)
end)
