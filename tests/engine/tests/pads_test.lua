local ms = require "moonstage"
local new_journal = require "support.journal"

local journal

---Notes `+button/pad`, `-button/pad`, `in:name/pad` and `out:name/pad`.
local function listen(scene)
  for event, sign in pairs { pad_down = "+", pad_up = "-", pad_connected = "in:", pad_disconnected = "out:" } do
    scene:on(event, function(_, e)
      journal:note(sign .. (e.button or e.name) .. "/" .. e.pad)()
    end)
  end
  return scene
end

local function step(t)
  t:step()
  return journal:take()
end

local function state(name)
  return { ms.input.down(name), ms.input.pressed(name), ms.input.released(name) }
end

local function push(t, axis, value)
  t:pad_axis(axis, value)
  return step(t)
end

before_each(function(t)
  journal = new_journal()
  t:pad_connect(1, "first")
  t:step()
  listen(t.scene)
end)

describe("a gamepad", function()
  it("takes the lowest free number, and the others keep theirs", function(t)
    t:pad_connect(70, "second")
    t:pad_connect(30, "third")
    expect(step(t)).to_be("in:second/2 in:third/3")
    t:pad_disconnect(70)
    t:pad_down("pad_east", 30)
    expect(step(t)).to_be("out:second/2 +pad_east/3")
    expect(ms.input.pads()).to_equal { { pad = 1, name = "first" }, { pad = 3, name = "third" } }
    t:pad_connect(99, "fourth")
    expect(step(t)).to_be("in:fourth/2")
  end)

  it("comes and goes only once", function(t)
    t:pad_connect(1, "again")
    t:pad_disconnect(5)
    t:pad_disconnect(1)
    t:pad_disconnect(1)
    expect({ step(t), ms.input.pads() }).to_equal { "out:first/1", {} }
  end)

  it("hands nothing on to the next with its number", function(t)
    t:pad_down("pad_south")
    t:pad_axis("pad_right_x", 1)
    t:pad_disconnect()
    t:pad_connect(2, "next")
    expect(step(t)).to_be("+pad_south/1 -pad_south/1 out:first/1 in:next/1")
    expect({ ms.input.down("pad_south", 1), ms.input.axis("pad_right_x", 1) }).to_equal { false, 0 }
  end)

  it("shows a press and release within one tick", function(t)
    t:pad_down("pad_start")
    t:pad_up("pad_start")
    expect({ step(t), state("pad_start") }).to_equal { "+pad_start/1 -pad_start/1", { false, true, true } }
  end)

  it("is not heard while the window has no focus", function(t)
    t:focus(false)
    t:pad_down("pad_south")
    expect({ push(t, "pad_left_x", 1), ms.input.axis("pad_left_x") }).to_equal { "", 0 }
    t:focus(true)
    t:pad_down("pad_north")
    expect(step(t)).to_be("+pad_north/1")
  end)

  it("keeps the button that opens a scene from it, but not the others", function(t)
    package.loaded.menu = {
      scene = function()
        return listen(ms.scene {})
      end,
    }
    t:pad_down("pad_west")
    t:step()
    t:pad_down("pad_start")
    ms.director.push("menu")
    expect(step(t)).to_be("+pad_west/1 +pad_start/1")
    expect({ state("pad_start"), ms.input.down("pad_west") }).to_equal { { false, false, false }, true }
    t:pad_up("pad_start")
    t:pad_up("pad_west")
    expect({ step(t), state("pad_start") }).to_equal { "-pad_west/1", { false, false, false } }
    t:pad_down("pad_start")
    expect(step(t)).to_be("+pad_start/1")
  end)
end)

describe("a gamepad's stick", function()
  local function expect_reading(t, x, y, expected_x, expected_y)
    t:pad_axis("pad_right_x", x)
    t:pad_axis("pad_right_y", y)
    t:step()
    expect(ms.input.axis("pad_right_x")).to_be_near(expected_x)
    expect(ms.input.axis("pad_right_y")).to_be_near(expected_y)
  end

  it("rises from 0 at the dead zone's edge to 1", function(t)
    expect_reading(t, 0.19, 0, 0, 0)
    expect_reading(t, 0.21, 0, 0.01 / 0.8, 0)
    expect_reading(t, 0, -0.6, 0, -0.5)
    expect_reading(t, -1, 0, -1, 0)
  end)

  it("has a round dead zone, which keeps the direction", function(t)
    expect_reading(t, 0.14, 0.14, 0, 0)
    -- Each part is within 0.2, but the length is 0.225, in the direction 3:4.
    expect_reading(t, 0.135, 0.18, 0.6 * 0.025 / 0.8, 0.8 * 0.025 / 0.8)
    expect_reading(t, -0.36, 0.48, -0.3, 0.4)
  end)

  it("is no faster in a corner", function(t)
    expect_reading(t, 1, 1, math.sqrt(0.5), math.sqrt(0.5))
  end)

  it("reads from the pad that is pushed furthest", function(t)
    t:pad_axis("pad_left_y", 0.6, 1)
    t:pad_axis("pad_left_y", -1, 2)
    t:step()
    expect(ms.input.axis("pad_left_y")).to_be_near(-1)
    expect(ms.input.axis("pad_left_y", 1)).to_be_near(0.5)
  end)

  it("is four buttons from half way, with y pointing down", function(t)
    expect(push(t, "pad_left_x", -0.49)).to_be("")
    expect(push(t, "pad_left_x", -0.5)).to_be("+pad_stick_left/1")
    expect(push(t, "pad_left_y", 0.7)).to_be("+pad_stick_down/1")
    expect(push(t, "pad_left_y", 0)).to_be("-pad_stick_down/1")
    expect(push(t, "pad_left_y", -0.7)).to_be("+pad_stick_up/1")
    expect(push(t, "pad_right_x", 1)).to_be("")
  end)

  it("lets go of one side before it holds the other", function(t)
    push(t, "pad_left_x", -1)
    expect(push(t, "pad_left_x", 1)).to_be("-pad_stick_left/1 +pad_stick_right/1")
    expect(push(t, "pad_left_x", -1)).to_be("-pad_stick_right/1 +pad_stick_left/1")
  end)
end)

describe("a gamepad's trigger", function()
  it("is an axis, and a button that does not rattle", function(t)
    ms.input.bind("fire", "pad_right_trigger")
    expect(push(t, "pad_right_trigger", 0.4)).to_be("")
    expect(ms.input.axis("pad_right_trigger")).to_be_near(0.25)
    expect(push(t, "pad_right_trigger", 0.51)).to_be("+pad_right_trigger/1")
    expect(push(t, "pad_right_trigger", 0.49) .. push(t, "pad_right_trigger", 0.51)).to_be("")
    expect(state("fire")).to_equal { true, false, false }
    expect(push(t, "pad_right_trigger", 0.1)).to_be("-pad_right_trigger/1")
    expect(state("fire")).to_equal { false, false, true }
  end)
end)

describe("a gamepad's held button reads up, with one release,", function()
  -- No tick runs between the calls of a stall.
  for _, stall in ipairs {
    { "released in a stall", "release" },
    { "unplugged", "unplug" },
    { "the focus is lost", "blur" },
    { "released and unplugged", "release", "unplug" },
    { "released out of focus", "blur", "release", "focus" },
    { "unplugged out of focus", "blur", "unplug", "focus" },
    { "released after the focus is back", "blur", "focus", "release" },
    { "unplugged and plugged in again", "unplug", "plug", "release" },
    { "released while suspended", "suspend", "release", "resume" },
  } do
    it("when " .. stall[1], function(t)
      local calls = {
        release = { "pad_up", "pad_south" },
        unplug = { "pad_disconnect" },
        plug = { "pad_connect" },
        blur = { "focus", false },
        focus = { "focus", true },
        suspend = { "suspend" },
        resume = { "resume" },
      }
      local releases = new_journal()
      t.scene:on("pad_up", releases:note("pad_up"))
      t.scene:on("action_up", releases:note("action_up"))
      ms.input.bind("jump", "pad_south")
      t:pad_down("pad_south")
      t:step(3)
      expect(ms.input.down("pad_south")).to_be_true()
      for index = 2, #stall do
        local call = calls[stall[index]]
        t[call[1]](t, call[2])
      end
      t:step()
      expect({ state("pad_south"), state("jump") }).to_equal { { false, false, true }, { false, false, true } }
      t:step(3)
      expect(state("pad_south")).to_equal { false, false, false }
      expect(releases:take()).to_be("pad_up action_up")
    end)
  end
end)
