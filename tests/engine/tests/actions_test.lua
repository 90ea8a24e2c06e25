local ms = require "moonstage"
local new_journal = require "support.journal"

local journal

---Notes `+action` and `-action`, with `/pad` if a pad did it.
local function listen(scene)
  for event, sign in pairs { action_down = "+", action_up = "-" } do
    scene:on(event, function(_, e)
      journal:note(sign .. e.action .. (e.pad and "/" .. e.pad or ""))()
    end)
  end
  return scene
end

local function step(t)
  t:step()
  return journal:take()
end

local function state(name, pad)
  return { ms.input.down(name, pad), ms.input.pressed(name, pad), ms.input.released(name, pad) }
end

before_each(function(t)
  journal = new_journal()
  listen(t.scene)
  ms.input.bind("jump", { "space", "w", "mouse_right", "pad_south" })
  ms.input.bind_axis("walk", { negative = { "a", "left" }, positive = "d", analog = "pad_left_x" })
end)

describe("an action", function()
  it("is heard after its key", function(t)
    t.scene:on("key_down", journal:note("key_down"))
    t.scene:on("key_up", journal:note("key_up"))
    t:press("space")
    expect(step(t)).to_be("key_down +jump key_up -jump")
  end)

  it("is seen after a press and release within one tick, from any device", function(t)
    t:press("space")
    expect({ step(t), state("jump") }).to_equal { "+jump -jump", { false, true, true } }
    t:click(5, 5, "right")
    expect({ step(t), state("jump") }).to_equal { "+jump -jump", { false, true, true } }
    t:pad_down("pad_south")
    t:pad_up("pad_south")
    expect({ step(t), state("jump") }).to_equal { "+jump/1 -jump/1", { false, true, true } }
    expect({ step(t), state("jump") }).to_equal { "", { false, false, false } }
  end)

  it("is held from its first key's press to its last key's release", function(t)
    t:key_down("space")
    expect(step(t)).to_be("+jump")
    t:key_down("w")
    t:key_up("space")
    expect({ step(t), state("jump") }).to_equal { "", { true, false, false } }
    t:key_up("w")
    expect({ step(t), state("jump") }).to_equal { "-jump", { false, false, true } }
  end)

  it("may share a key with another", function(t)
    ms.input.bind("accept", "space")
    t:key_down("space")
    expect(step(t)).to_be("+accept +jump")
  end)

  it("may be bound to a label", function(t)
    ms.input.bind("undo", "label:z")
    t:press("z", "y")
    expect(step(t)).to_be("")
    t:press("y", "z")
    expect(step(t)).to_be("+undo -undo")
  end)

  it("hides a key of the same name from polling", function(t)
    ms.input.bind("left", "h")
    t:key_down("left")
    t:step()
    expect(ms.input.down("left")).to_be_false()
    t:key_down("h")
    t:step()
    expect(ms.input.down("left")).to_be_true()
  end)

  it("has no event for a press that was consumed, but is polled", function(t)
    t.scene:on("key_down", journal:note("field", true))
    t:key_down("space")
    expect({ step(t), ms.input.down("jump") }).to_equal { "field", true }
  end)

  it("is held by each device apart", function(t)
    t:pad_connect(1)
    t:pad_down("pad_south", 2)
    expect(step(t)).to_be("+jump/2")
    local down = ms.input.down
    expect({ down("jump"), down("jump", 0), down("jump", 1), down("jump", 2), down("jump", 3) }).to_equal {
      true,
      false,
      false,
      true,
      false,
    }
    t:key_down("space")
    t:pad_up("pad_south", 2)
    expect(step(t)).to_be("+jump -jump/2")
    expect({ state("jump", 0), state("jump", 2) }).to_equal { { true, true, false }, { false, false, true } }
  end)
end)

describe("rebinding an action", function()
  it("swaps its keys while the game runs", function(t)
    t:step(5)
    ms.input.bind("jump", "j")
    t:press("space")
    expect(step(t)).to_be("")
    t:press("j")
    expect(step(t)).to_be("+jump -jump")
  end)

  it("releases it once when it loses what held it", function(t)
    t:key_down("space")
    t:pad_down("pad_south")
    expect(step(t)).to_be("+jump +jump/1")
    ms.input.bind("jump", {})
    expect({ step(t), state("jump") }).to_equal { "-jump -jump/1", { false, false, true } }
    t:key_up("space")
    t:pad_up("pad_south")
    expect(step(t)).to_be("")
  end)

  it("leaves it held when it keeps that key", function(t)
    t:key_down("space")
    expect(step(t)).to_be("+jump")
    ms.input.bind("jump", { "j", "space" })
    expect({ step(t), state("jump") }).to_equal { "", { true, false, false } }
  end)

  it("does not fire it with the key that was just chosen", function(t)
    local choosing
    choosing = t.scene:on("key_down", function(_, e)
      ms.input.bind("jump", e.key)
      choosing:cancel()
    end)
    t:key_down("k")
    t:step()
    t:press("x")
    t:key_up("k")
    expect(step(t)).to_be("")
    t:key_down("k")
    expect(step(t)).to_be("+jump")
  end)

  it("cannot be done through the copy that bindings gives", function()
    ms.input.bindings("jump")[1] = "x"
    ms.input.bindings("walk").negative[1] = "x"
    expect(ms.input.bindings("jump")).to_equal { "space", "w", "mouse_right", "pad_south" }
    expect(ms.input.bindings("walk")).to_equal {
      negative = { "a", "left" },
      positive = { "d" },
      analog = { "pad_left_x" },
    }
  end)

  it("changes nothing when a key is unknown", function()
    expect(function()
      ms.input.bind("jump", { "j", "pad_suoth" })
    end).to_fail('did you mean "pad_south"?')
    expect(ms.input.bindings("jump")).to_equal { "space", "w", "mouse_right", "pad_south" }
  end)
end)

describe("the action that opens a scene", function()
  for _, device in ipairs {
    { name = "key", down = "key_down", up = "key_up", arguments = { "space" }, heard = "+jump" },
    { name = "pad", down = "pad_down", up = "pad_up", arguments = { "pad_south" }, heard = "+jump/1" },
    {
      name = "mouse",
      down = "pointer_down",
      up = "pointer_up",
      arguments = { 5, 5, "right" },
      heard = "+jump",
    },
  } do
    it("is not heard again by it, from a " .. device.name, function(t)
      package.loaded.level = {
        scene = function()
          return listen(ms.scene {})
        end,
      }
      t.scene:on("update", function()
        if ms.input.pressed("jump") then
          ms.director.replace("level")
        end
      end)
      ms.input.bind("run", "left_shift")
      t:key_down("left_shift")
      expect(step(t)).to_be("+run")
      t[device.down](t, unpack(device.arguments))
      expect({ step(t), ms.director.stack() }).to_equal { device.heard, { "level" } }
      expect({ step(t), state("jump"), ms.input.down("run") }).to_equal { "", { false, false, false }, true }
      t[device.up](t, unpack(device.arguments))
      expect({ step(t), state("jump") }).to_equal { "", { false, false, false } }
      t[device.down](t, unpack(device.arguments))
      expect({ step(t), state("jump") }).to_equal { device.heard, { true, true, false } }
    end)
  end
end)

describe("an axis", function()
  local function walk(t)
    t:step()
    return ms.input.axis("walk")
  end

  it("counts each side once, and cancels them out", function(t)
    expect(walk(t)).to_be(0)
    t:key_down("a")
    t:key_down("left")
    expect(walk(t)).to_be(-1)
    t:key_down("d")
    expect(walk(t)).to_be(0)
    t:key_up("a")
    t:key_up("left")
    expect(walk(t)).to_be(1)
  end)

  it("adds the stick to the keys, up to 1", function(t)
    -- Half way from the dead zone's 0.2 to 1.
    t:pad_axis("pad_left_x", 0.6)
    expect(walk(t)).to_be_near(0.5)
    t:key_down("a")
    expect(walk(t)).to_be_near(-0.5)
    t:key_up("a")
    t:key_down("d")
    expect(walk(t)).to_be(1)
  end)

  it("is polled for one device", function(t)
    t:key_down("d")
    t:pad_axis("pad_left_x", -0.6, 1)
    t:pad_axis("pad_left_x", 0.4, 2)
    t:step()
    expect(ms.input.axis("walk", 0)).to_be(1)
    expect(ms.input.axis("walk", 1)).to_be_near(-0.5)
    expect(ms.input.axis("walk", 2)).to_be_near(0.25)
  end)

  it("follows a rebinding at once", function(t)
    t:key_down("d")
    t:step()
    ms.input.bind_axis("walk", { negative = "d" })
    expect(ms.input.axis("walk")).to_be(-1)
  end)
end)

describe("a slip in an action or axis", function()
  for _, case in ipairs {
    { "down", { "jupm" }, 'did you mean "jump"?' },
    { "axis", { "wlak" }, 'did you mean "walk"?' },
    { "axis", { "pad_lefft_x" }, 'did you mean "pad_left_x"?' },
    { "bindings", { "jumpp" }, 'did you mean "jump"?' },
    { "bind", { "fire", 7 }, "a name or a list of names" },
    { "bind_axis", { "look", { negatve = "a" } }, 'did you mean "negative"?' },
    { "bind_axis", { "look", { analog = "pad_rihgt_x" } }, 'did you mean "pad_right_x"?' },
    { "pressed", { "jump", -1 }, "the pad's number" },
  } do
    it(("is an error in %s: %s"):format(case[1], case[3]), function()
      expect(function()
        ms.input[case[1]](unpack(case[2]))
      end).to_fail(case[3])
    end)
  end
end)
