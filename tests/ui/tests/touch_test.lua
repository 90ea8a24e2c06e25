local ms = require("moonstage")
local ui = require("ui")

local stick, button

before_each(function(t)
  stick = t.scene.hud:add(ms.stick { x = 100, y = 500 })
  button = t.scene.hud:add(ms.touch_button { x = 700, y = 500, text = "A" })
  t:step()
end)

local function hold_both(t)
  t:touch_down(1, 100, 500)
  t:touch_move(1, 400, 500)
  t:touch_down(2, 700, 500)
  t:step()
  expect({ ms.input.axis("walk"), ms.input.down("jump") }).to_equal { 1, true }
end

it("tilts a stick towards the finger, by 1 at most", function(t)
  t:touch_down(1, 100, 500)
  t:step()
  ui.near(stick, { tilt_x = 0, tilt_y = 0 })
  t:touch_move(1, 90, 500)
  t:step()
  local slight = stick.tilt_x
  t:touch_move(1, 80, 500)
  t:step()
  expect(slight).to_be_less_than(0)
  ui.near(stick, { tilt_x = slight * 2, tilt_y = 0 })
  t:touch_move(1, 400, 100)
  t:step()
  ui.near(stick, { tilt_x = 0.6, tilt_y = -0.8 })
  ui.near({ ms.input.axis("walk"), ms.input.axis("pad_left_y") }, { 0.6, -0.8 })
end)

it("is the right stick when it says so, and works by mouse", function(t)
  stick.side = "right"
  t:pointer_down(100, 500)
  t:pointer_move(0, 500)
  t:step()
  expect({ ms.input.axis("pad_right_x"), ms.input.axis("walk") }).to_equal { -1, 0 }
end)

it("keeps each to its own finger", function(t)
  hold_both(t)
  t:touch_down(3, 60, 500)
  t:touch_up(3, 60, 500)
  t:touch_up(2, 100, 500)
  t:step()
  expect({ ms.input.axis("walk"), ms.input.down("jump") }).to_equal { 1, false }
end)

it("presses and releases an action once, for a tap within one tick", function(t)
  local log = ui.log(t.scene, "action_down", "action_up")
  t:touch_down(1, 700, 500)
  t:touch_up(1, 700, 500)
  t:step()
  expect({ ms.input.pressed("jump"), ms.input.released("jump"), #log }).to_equal { true, true, 2 }
  t:step()
  expect({ ms.input.pressed("jump"), ms.input.down("jump") }).to_equal { false, false }
end)

it("holds a key, and does not release the real one", function(t)
  button.control = "a"
  t:touch_down(1, 700, 500)
  t:step()
  expect({ ms.input.down("a"), ms.input.axis("walk") }).to_equal { true, -1 }
  t:key_down("a")
  t:touch_up(1, 700, 500)
  t:step()
  expect(ms.input.down("a")).to_be_true()
end)

local function lets_go(name, act)
  it("lets go when " .. name, function(t)
    hold_both(t)
    act(t)
    t:step(2)
    expect({ ms.input.axis("walk"), ms.input.down("jump") }).to_equal { 0, false }
  end)
end
lets_go("the fingers lift or are cancelled", function(t)
  t:touch_up(1, 400, 500)
  t:touch_cancel(2)
end)
lets_go("the window loses the focus", function(t)
  t:focus(false)
end)
lets_go("they are destroyed", function()
  stick:destroy()
  button:destroy()
end)
lets_go("they are disabled", function()
  stick.enabled, button.enabled = false, false
end)
lets_go("another scene covers them", function()
  ms.director.push("other")
end)
lets_go("the fingers lift while the scene is paused", function(t)
  t.scene.paused = true
  t:step()
  t:touch_up(1, 400, 500)
  t:touch_up(2, 700, 500)
  t:step()
  t.scene.paused = false
end)

it("works again after a scene that covered it in mid-press", function(t)
  hold_both(t)
  ms.director.push("other")
  t:step()
  t:touch_up(1, 400, 500)
  t:touch_up(2, 700, 500)
  ms.director.pop()
  t:step(2)
  hold_both(t)
end)
