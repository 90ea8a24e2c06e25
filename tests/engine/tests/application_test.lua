local ms = require "moonstage"
local new_journal = require "support.journal"

local journal
before_each(function()
  journal = new_journal()
end)

local function listen(scene, name, ...)
  for _, event in ipairs { ... } do
    scene:on(event, journal:note(name .. ":" .. event))
  end
  return scene
end

local function step(t, ticks)
  t:step(ticks)
  return journal:take()
end

---Pushes a scene that notes the events as `top:event`.
local function push_top(t, options, ...)
  package.loaded.top = {
    scene = function()
      return ms.scene {}
    end,
  }
  ms.director.push("top", nil, options)
  t:step()
  listen(t.scene, "top", ...)
  journal:take()
end

describe("resizing the window", function()
  local function note_sizes(scene)
    scene:on("resize", function(_, width, height)
      journal:note(width .. "x" .. height)()
    end)
  end

  it("is heard at once, and leaves a fitted view its size", function(t)
    note_sizes(t.scene)
    t:resize(900, 300, 1.5)
    expect(journal:take()).to_be("200x150")
    expect({ ms.window.width, ms.window.height, ms.window.density }).to_equal { 900, 300, 1.5 }
  end)

  it("gives an expanding scene what now shows", function(t)
    t.scene.scaling = "expand"
    note_sizes(t.scene)
    t:resize(900, 300)
    expect(journal:take()).to_be("450x150")
  end)

  it("reaches a scene that shows below", function(t)
    listen(t.scene, "below", "resize")
    push_top(t, { draw_below = true }, "resize")
    t:resize(400, 300)
    expect(journal:take()).to_be("below:resize top:resize")
  end)

  it("reaches a hidden scene when it is shown again", function(t)
    listen(t.scene, "below", "show", "resize")
    push_top(t, nil, "resize")
    t:resize(400, 300)
    ms.director.pop()
    expect(step(t)).to_be("top:resize below:show below:resize")
  end)
end)

describe("the window's focus", function()
  it("is heard once for each change, by the game first", function(t)
    listen(t.scene, "scene", "focus", "blur")
    ms.on("blur", journal:note("game:blur"))
    t:focus(true)
    t:focus(false)
    t:focus(false)
    expect({ step(t), ms.window.focused }).to_equal { "game:blur scene:blur", false }
    t:focus(true)
    expect({ step(t), ms.window.focused }).to_equal { "scene:focus", true }
  end)

  it("releases keys, buttons, touches and pads before blur, and only once", function(t)
    local counts, at_blur = {}, nil
    for _, event in ipairs { "key_up", "pointer_up", "pad_up", "action_up" } do
      t.scene:on(event, function()
        counts[event] = (counts[event] or 0) + 1
      end)
    end
    t.scene:on("blur", function()
      at_blur, counts = counts, {}
    end)
    ms.input.bind("jump", "space")
    t:key_down("space")
    t:key_down("w", "z")
    t:pointer_down(5, 5)
    t:pointer_down(5, 5, "right")
    t:touch_down(1, 50, 50)
    t:pad_down("pad_east")
    t:pad_axis("pad_left_x", 1)
    t:step()
    t:focus(false)
    t:step()
    expect(at_blur).to_equal { key_up = 2, pointer_up = 3, pad_up = 2, action_up = 1 }
    for name in ("jump space w label:z mouse_left mouse_right pad_east pad_stick_right"):gmatch("%S+") do
      expect({ name, ms.input.down(name), ms.input.released(name) }).to_equal { name, false, true }
    end
    expect({ ms.input.touches(), ms.input.axis("pad_left_x") }).to_equal { {}, 0 }
    t:focus(true)
    t:key_up("space")
    t:pointer_up(5, 5)
    t:touch_up(1, 50, 50)
    t:pad_up("pad_east")
    t:step()
    expect(counts).to_equal {}
  end)
end)

describe("suspending the application", function()
  it("is heard once, and stops the clock until it resumes", function(t)
    local mover = t.scene:add(ms.entity { velocity_x = 60 })
    listen(t.scene, "scene", "pause", "resume", "update", "key_down")
    ms.on("pause", journal:note("game:pause"))
    ms.on("resume", journal:note("game:resume"))
    t:resume()
    t:suspend()
    t:suspend()
    t:press("a")
    expect({ step(t, 30), ms.time.tick }).to_equal { "game:pause scene:pause", 0 }
    t:resume()
    expect(step(t)).to_be("game:resume scene:resume scene:key_down scene:update")
    expect(mover.x).to_be_near(1)
  end)

  it("is told to the top scene only", function(t)
    listen(t.scene, "below", "pause", "resume")
    push_top(t, nil, "pause", "resume")
    t:suspend()
    t:resume()
    expect(journal:take()).to_be("top:pause top:resume")
  end)
end)

describe("closing the window", function()
  before_each(function(t)
    listen(t.scene, "below", "hide", "dispose")
    push_top(t, nil, "quit", "hide", "dispose", "update")
    ms.on("quit", function(e)
      journal:note("game:" .. e.reason)()
    end)
  end)

  it("is heard first, then hides the top scene and disposes of all", function(t)
    expect(t:close()).to_be_true()
    expect(step(t, 5)).to_be("game:close top:quit top:hide top:dispose below:dispose")
  end)

  it("can be refused, and later allowed", function(t)
    local veto = t.scene:on("quit", journal:note("veto", true))
    expect(t:close()).to_be_false()
    expect(step(t)).to_be("game:close top:quit veto top:update")
    veto:cancel()
    expect(t:close()).to_be_true()
    expect(journal:take()).to_be("game:close top:quit top:hide top:dispose below:dispose")
  end)

  it("works while suspended", function(t)
    t:suspend()
    expect(t:close()).to_be_true()
    expect(journal:take()).to_be("game:close top:quit top:hide top:dispose below:dispose")
  end)
end)

describe("ms.time.scale", function()
  it("stretches motion, modifiers and timers alike", function(t)
    local mover = t.scene:add(ms.entity { velocity_x = 100 })
    mover:run(ms.to { y = 100, duration = 1 })
    mover:after(0.25, journal:stamp("timer"))
    ms.time.scale = 0.5
    expect(step(t, 60)).to_be("timer@30")
    expect(mover.x).to_be_near(50)
    expect(mover.y).to_be_near(50)
    expect(ms.time.seconds).to_be_near(0.5)
  end)

  it("acts from the next tick", function(t)
    local lengths = {}
    t.scene:on("update", function()
      ms.time.scale = 3
    end)
    t.scene:on("late_update", function(_, dt)
      table.insert(lengths, dt)
    end)
    t:step(2, 0.25)
    expect(lengths).to_equal { 0.25, 0.75 }
  end)

  it("stops time at 0, while ticks and input go on", function(t)
    local mover = t.scene:add(ms.entity { velocity_x = 60 })
    mover:run(ms.by { y = 60, duration = 1 })
    mover:every(0.01, journal:note("timer"))
    t.scene:on("key_down", function()
      ms.time.scale = 1
    end)
    ms.time.scale = 0
    expect(step(t, 10)).to_be("")
    expect({ mover.x, mover.y, ms.time.dt, ms.time.seconds, ms.time.tick }).to_equal { 0, 0, 0, 0, 10 }
    t:press("p")
    expect(step(t, 2)).to_be("timer")
    expect(mover.x).to_be_near(1)
    expect(mover.y).to_be_near(1)
  end)

  it("does not hold up a transition", function(t)
    ms.time.scale = 0
    push_top(t, { transition = "fade", duration = 0.5 })
    t:step(28)
    expect(ms.director.in_transition()).to_be_true()
    t:step(3)
    expect(ms.director.in_transition()).to_be_false()
  end)

  it("refuses what is not from 0 to 100", function()
    for _, value in ipairs { -1, 101, 0 / 0, "2" } do
      expect(function()
        ms.time.scale = value
      end).to_fail("scale")
    end
    expect(ms.time.scale).to_be(1)
  end)
end)

describe("ms.window", function()
  it("starts from the options, and reads back what is set", function(t)
    for key, values in pairs {
      title = { "Engine tests", "Étage 2" },
      cursor = { "default", "hidden" },
      fullscreen = { false, true },
      vsync = { true, false },
      max_fps = { 0, 30 },
      multisampling = { 1, 4 },
    } do
      local before = ms.window[key]
      ms.window[key] = values[2]
      t:step()
      expect({ before, ms.window[key] }).to_equal(values)
    end
  end)

  for _, case in ipairs {
    { "cursor", "crosshiar", "crosshair" },
    { "fullscreen", "yes", "fullscreen" },
    { "max_fps", -1, "max_fps" },
    { "multisampling", 64, "multisampling" },
    { "titel", "x", 'did you mean "title"?' },
    { "width", 640, "read-only" },
    { "focused", false, "read-only" },
  } do
    it(("refuses %s = %s"):format(case[1], tostring(case[2])), function()
      local before = ms.window[case[1]]
      expect(function()
        ms.window[case[1]] = case[2]
      end).to_fail(case[3])
      expect(ms.window[case[1]]).to_be(before)
    end)
  end
end)

describe("ms.toast", function()
  it("raises text and numbers in order", function(t)
    ms.toast("Saved ✓")
    ms.toast(42, 0.5)
    expect(t:toasts()).to_equal { "Saved ✓", "42" }
    expect(t:toasts()).to_equal {}
  end)

  it("takes a long text that has no single-byte characters", function(t)
    ms.toast(("日"):rep(5000))
    expect(t:toasts()[1]:sub(1, 6)).to_be("日日")
  end)

  it("refuses other values and a negative time", function(t)
    expect(function()
      ms.toast {}
    end).to_fail("toast")
    expect(function()
      ms.toast("x", -1)
    end).to_fail("seconds")
    expect(t:toasts()).to_equal {}
  end)
end)

describe("random input, focus and scene changes", function()
  local KEYS, BUTTONS = { "a", "b", "space" }, { "left", "right" }
  local PAD_BUTTONS, PAD_AXES = { "pad_south", "pad_east" }, { "pad_left_x", "pad_left_trigger" }
  local BINDABLE = {
    "a",
    "b",
    "space",
    "label:a",
    "mouse_left",
    "mouse_right",
    "pad_south",
    "pad_east",
    "pad_stick_left",
    "pad_stick_right",
    "pad_left_trigger",
  }
  local random = math.random

  local function any(list)
    return list[random(#list)]
  end

  local function change_scene()
    local depth = #ms.director.stack()
    if depth > 1 and random(2) == 1 then
      ms.director.pop()
    else
      ms.director[depth < 4 and any { "push", "replace" } or "replace"]("crowd")
    end
  end

  local function new_crowd()
    local scene = ms.scene {}
    for _ = 1, 6 do
      local box = scene:add(ms.rect { x = random(200), y = random(150), width = 70, height = 70 })
      box:on(any { "pointer_down", "pointer_enter", "pointer_move", "drag", "tap", "pinch" }, function(self)
        if random(8) == 1 then
          self:destroy()
        end
      end)
    end
    return scene
  end

  local function act(t)
    local kind, edge, x, y = random(12), any { "down", "up" }, random(200), random(150)
    if kind <= 2 then
      t["key_" .. edge](t, any(KEYS), any(KEYS))
    elseif kind <= 4 then
      t["pointer_" .. any { edge, edge, "move" }](t, x, y, any(BUTTONS))
    elseif kind <= 6 then
      t["touch_" .. any { edge, edge, "move", "move", "cancel" }](t, random(3), x, y)
    elseif kind <= 8 then
      t["pad_" .. edge](t, any(PAD_BUTTONS), random(2))
    elseif kind == 9 then
      t:pad_axis(any(PAD_AXES), random() * 2 - 1, random(2))
    elseif kind == 10 then
      t[any { "pad_connect", "pad_disconnect", "pointer_leave" }](t, random(2))
    elseif kind == 11 then
      t:focus(random(4) > 1)
    else
      ms.input.bind(any { "jump", "fire" }, { any(BINDABLE), any(BINDABLE) })
    end
  end

  for seed = 1, 8 do
    it("pair every down with one up for the game, with seed " .. seed, { seed = seed }, function(t)
      local held, seen = {}, {}
      for start, finish in pairs {
        key_down = "key_up",
        pointer_down = "pointer_up",
        pad_down = "pad_up",
        action_down = "action_up",
        drag_start = "drag_end",
        pad_connected = "pad_disconnected",
      } do
        for event, is_down in pairs { [start] = true, [finish] = false } do
          ms.on(event, function(e)
            local name = table.concat({ start, e.key or e.button or e.action or "", e.pad or e.id or 0 }, " ")
            assert((held[name] or false) ~= is_down, ("unpaired %s for %s"):format(event, name))
            held[name], seen[event] = is_down or nil, true
          end)
        end
      end
      package.loaded.crowd = { scene = new_crowd }
      ms.input.bind("jump", "space")
      ms.input.bind("fire", "pad_south")
      for _ = 1, 500 do
        for _ = 1, random(0, 5) do
          act(t)
        end
        if random(10) == 1 then
          change_scene()
        end
        t:step()
      end
      t:focus(true)
      t:focus(false)
      t:step()
      for _, name in ipairs { "jump", "fire", unpack(BINDABLE) } do
        expect({ name, ms.input.down(name) }).to_equal { name, false }
      end
      expect({ ms.input.touches(), ms.input.axis("pad_left_x") }).to_equal { {}, 0 }
      t:pad_disconnect(1)
      t:pad_disconnect(2)
      t:step()
      expect(held).to_equal {}
      for _, event in ipairs { "key_up", "pointer_up", "pad_up", "action_up", "drag_end" } do
        expect({ event, seen[event] }).to_equal { event, true }
      end
    end)
  end
end)
