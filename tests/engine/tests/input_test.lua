local ms = require "moonstage"
local new_journal = require "support.journal"

local journal
before_each(function()
  journal = new_journal()
end)

---A square of 20 that notes its name for `pointer_down`.
local function button(name, properties, consumes)
  properties.width, properties.height = 20, 20
  local square = ms.rect(properties)
  square:on("pointer_down", journal:note(name, consumes))
  return square
end

local function click(t, x, y)
  t:click(x, y)
  t:step()
  return journal:take()
end

describe("a key", function()
  it("is heard at the next tick, in order, and does not repeat", function(t)
    for _, event in ipairs { "key_down", "key_up" } do
      t.scene:on(event, function(_, e)
        journal:stamp(event .. ":" .. e.key)()
      end)
    end
    t:key_down("left")
    t:press("a")
    expect(journal:take()).to_be("")
    t:step()
    t:key_down("left")
    t:step()
    t:key_up("left")
    t:step()
    expect(journal:take()).to_be("key_down:left@1 key_down:a@1 key_up:a@1 key_up:left@3")
  end)

  it("goes to the game, the scene and then depth first, until it is consumed", function(t)
    local first, second = t.scene:add(ms.entity {}), t.scene:add(ms.entity {})
    t.scene:add(ms.entity {}):on("key_down", journal:note("too_late"))
    second:on("key_down", journal:note("second", true))
    first:add(ms.entity {}):on("key_down", journal:note("child", false))
    t.scene:on("key_down", journal:note("scene"))
    ms.on("key_down", journal:note("game"))
    t:key_down("space")
    t:step()
    expect(journal:take()).to_be("game scene child second")
    expect(ms.input.down("space")).to_be_true()
  end)

  it("reaches a paused scene, but no frozen or destroyed entity", function(t)
    local doomed = t.scene:add(ms.entity {})
    doomed:on("key_down", journal:note("destroyed"))
    ms.entity({}):on("key_down", journal:note("unattached"))
    t.scene:add(ms.entity { paused = true }):on("key_down", journal:note("paused"))
    t.scene:on("key_down", function()
      doomed:destroy()
      journal:note("scene")()
    end)
    t:press("p")
    t:step()
    t.scene.paused = true
    t:press("p")
    t:step()
    expect(journal:take()).to_be("scene scene")
  end)
end)

describe("ms.input", function()
  local function states_over(t, name, actions)
    local states = {}
    t.scene:on("update", function()
      local input = ms.input
      table.insert(states, { input.down(name), input.pressed(name), input.released(name) })
    end)
    for _, action in ipairs(actions) do
      if action then
        t[action](t, name)
      end
      t:step()
    end
    return states
  end

  it("tells held from pressed and released", function(t)
    expect(states_over(t, "a", { "key_down", false, "key_up", false })).to_equal {
      { true, true, false },
      { true, false, false },
      { false, false, true },
      { false, false, false },
    }
  end)

  it("does not miss a tap within one tick", function(t)
    expect(states_over(t, "a", { "press", false })).to_equal { { false, true, true }, { false, false, false } }
  end)

  it("knows the buttons, and where the pointer is in the scene", function(t)
    t.scene.camera.x = 1100
    t:pointer_down(30, 40, "right")
    t:step()
    expect({ ms.input.down("mouse_right"), ms.input.down("mouse_left") }).to_equal { true, false }
    expect({ ms.input.pointer() }).to_equal { 1030, 40 }
  end)
end)

describe("the pointer", function()
  it("gives its place and button", function(t)
    local heard = {}
    for _, event in ipairs { "pointer_down", "pointer_move", "pointer_up" } do
      t.scene:on(event, function(_, e)
        table.insert(heard, { event, e.x, e.y, e.button })
      end)
    end
    t:pointer_down(1, 2, "middle")
    t:pointer_move(3, 4)
    t:pointer_up(5, 6, "middle")
    t:step()
    expect(heard).to_equal {
      { "pointer_down", 1, 2, "middle" },
      { "pointer_move", 3, 4 },
      { "pointer_up", 5, 6, "middle" },
    }
  end)

  it("goes to the topmost listener only, by z and then as added", function(t)
    t.scene:add(button("raised", { x = 40, y = 50, z = 1 }))
    t.scene:add(button("early", { x = 50, y = 50 }))
    t.scene:add(button("late", { x = 50, y = 60 }))
    t.scene:add(ms.rect { x = 50, y = 50, z = 9, width = 99, height = 99 })
    expect({ click(t, 45, 55), click(t, 55, 55), click(t, 55, 45), click(t, 90, 90) }).to_equal {
      "raised",
      "late",
      "early",
      "",
    }
  end)

  it("goes to the game, the entity, and up to the scene", function(t)
    t.scene:add(button("parent", {})):add(button("child", { x = 50, y = 50 }))
    t.scene:on("pointer_down", journal:note("scene"))
    ms.on("pointer_down", journal:note("game"))
    expect(click(t, 50, 50)).to_be("game child parent scene")
    expect(click(t, 90, 90)).to_be("game scene")
  end)

  it("stops where it is consumed", function(t)
    t.scene:add(button("parent", {}, true)):add(button("child", { x = 50, y = 50 }))
    t.scene:on("pointer_down", journal:note("scene"))
    expect(click(t, 50, 50)).to_be("child parent")
    ms.on("pointer_down", journal:note("game", true))
    expect(click(t, 50, 50)).to_be("game")
  end)

  it("prefers a parent to its child with a negative z", function(t)
    t.scene:add(button("parent", { x = 50, y = 50 })):add(button("behind", { x = 10, z = -1 }))
    expect({ click(t, 55, 50), click(t, 65, 50) }).to_equal { "parent", "behind parent" }
  end)

  it("finds a group with no size where its descendants are", function(t)
    local group = t.scene:add(ms.entity { x = 50, y = 50 })
    group:add(ms.entity {}):add(ms.circle { x = 30, radius = 10 })
    group:on("pointer_down", journal:note("group"))
    expect({ click(t, 80, 50), click(t, 50, 50), click(t, 89, 59) }).to_equal { "group", "", "" }
  end)

  it("passes through what is hidden, or has stopped listening", function(t)
    t.scene:add(button("below", { x = 50, y = 50 }))
    t.scene:add(ms.entity { visible = false }):add(button("hidden", { x = 50, y = 50 }))
    local deaf = t.scene:add(ms.rect { x = 50, y = 50, width = 20, height = 20 })
    deaf:on("pointer_down", journal:note("cancelled")):cancel()
    expect(click(t, 50, 50)).to_be("below")
  end)

  it("passes through an entity whose only handler is paused", function(t)
    t.scene:add(button("below", { x = 50, y = 50 }))
    local deaf = t.scene:add(ms.rect { x = 50, y = 50, width = 20, height = 20 })
    deaf:on("pointer_down", journal:note("paused")):pause()
    expect(click(t, 50, 50)).to_be("below")
  end)

  it("still reaches the scene when the entity destroys itself", function(t)
    local target = t.scene:add(button("target", { x = 50, y = 50 }))
    target:on("pointer_down", target.destroy)
    t.scene:on("pointer_down", journal:note("scene"))
    t:click(50, 50)
    expect(click(t, 50, 50)).to_be("target scene scene")
  end)

  it("goes through the camera", function(t)
    local camera, heard = t.scene.camera, nil
    camera.x, camera.y, camera.zoom = 1000, 500, 2
    t.scene:add(button("far", { x = 1020, y = 490 })):on("pointer_down", function(_, e)
      heard = { e.x, e.y }
    end)
    expect(click(t, 140, 55)).to_be("far")
    expect(heard).to_equal { 1020, 490 }
  end)

  it("meets the hud first, and each listener gets its own layer's coordinates", function(t)
    local heard = {}
    local function note_x(_, e)
      table.insert(heard, e.x)
    end
    t.scene.camera.x = 1100
    t.scene:add(button("world", { x = 1050, y = 50, z = 99 }))
    t.scene.hud:add(button("hud", { x = 50, y = 50 })):on("pointer_down", note_x)
    t.scene:on("pointer_down", note_x)
    expect(click(t, 50, 50)).to_be("hud")
    expect(heard).to_equal { 50, 1050 }
  end)
end)
