local ms = require "moonstage"
local new_journal = require "support.journal"

local journal
before_each(function()
  journal = new_journal()
end)

---Notes each event as `event:value`, with the value of its `field`.
local function listen(target, field, ...)
  for _, event in ipairs { ... } do
    target:on(event, function(_, e)
      journal:note(event .. ":" .. e[field])()
    end)
  end
end

local function step(t)
  t:step()
  return journal:take()
end

local function state(name)
  return { ms.input.down(name), ms.input.pressed(name), ms.input.released(name) }
end

describe("a key's label", function()
  it("comes with its place, and is polled apart from it", function(t)
    listen(t.scene, "key", "key_down")
    listen(t.scene, "label", "key_down")
    t:key_down("w", "z")
    expect(step(t)).to_be("key_down:w key_down:z")
    expect({ ms.input.down("w"), ms.input.down("z") }).to_equal { true, false }
    expect({ ms.input.down("label:w"), ms.input.down("label:z") }).to_equal { false, true }
  end)

  it("stays what it was at the press, though the layout changes", function(t)
    listen(t.scene, "label", "key_repeat", "key_up")
    t:key_down("semicolon", "ж")
    t:step()
    t:key_repeat("semicolon")
    t:key_up("semicolon")
    expect(step(t)).to_be("key_repeat:ж key_up:ж")
    expect(state("label:ж")).to_equal { false, false, true }
  end)

  it("is held until the last key that bears it comes up", function(t)
    t:key_down("1", "1")
    t:key_down("numpad_1", "1")
    t:step()
    t:key_up("1")
    t:step()
    expect(ms.input.down("label:1")).to_be_true()
    t:key_up("numpad_1")
    t:step()
    expect(ms.input.down("label:1")).to_be_false()
  end)
end)

describe("a key's repeat", function()
  it("is an event of its own, and no new press", function(t)
    listen(t.scene, "key", "key_down", "key_repeat")
    t:key_down("backspace")
    t:step()
    t:key_repeat("backspace")
    t:key_repeat("backspace")
    expect(step(t)).to_be("key_down:backspace key_repeat:backspace key_repeat:backspace")
    expect(state("backspace")).to_equal { true, false, false }
  end)

  it("is dropped, like a release, for a key that was never pressed", function(t)
    listen(t.scene, "key", "key_down", "key_repeat", "key_up")
    t:key_repeat("a")
    t:key_up("a")
    expect(step(t)).to_be("")
    expect(state("a")).to_equal { false, false, false }
  end)
end)

describe("a key within one tick", function()
  it("is heard for each press and release", function(t)
    listen(t.scene, "key", "key_down", "key_up")
    t:press("a")
    t:press("a")
    expect(step(t)).to_be("key_down:a key_up:a key_down:a key_up:a")
    expect(state("a")).to_equal { false, true, true }
  end)

  it("is held, pressed and released after coming up and going down again", function(t)
    t:key_down("a")
    t:step()
    t:key_up("a")
    t:key_down("a")
    t:step()
    expect(state("a")).to_equal { true, true, true }
  end)

  it("is polled by a handler as of that handler's event", function(t)
    local shifted = {}
    t.scene:on("key_down", function(_, e)
      shifted[e.key] = ms.input.down("left_shift")
    end)
    t:press("a")
    t:key_down("left_shift")
    t:press("b")
    t:key_up("left_shift")
    t:press("c")
    t:step()
    expect(shifted).to_equal { a = false, left_shift = true, b = true, c = false }
  end)
end)

describe("typed text", function()
  it("keeps its order among the keys, and holds none", function(t)
    listen(t.scene, "key", "key_down", "key_up")
    listen(t.scene, "text", "text_input")
    t:key_down("e")
    t:type("É")
    t:key_up("e")
    t:type("x")
    expect(step(t)).to_be("key_down:e text_input:É key_up:e text_input:x")
    expect(state("x")).to_equal { false, false, false }
  end)

  it("is composed, and then committed", function(t)
    listen(t.scene, "text", "text_edit", "text_input")
    ms.input.start_text { 10, 10, 100, 20 }
    t:compose("に")
    t:compose("にほ")
    t:compose("")
    t:type("日本")
    expect(step(t)).to_be("text_edit:に text_edit:にほ text_edit: text_input:日本")
  end)

  it("stops at the field that consumes it", function(t)
    t.scene:add(ms.entity {}):on("text_input", journal:note("first", true))
    t.scene:add(ms.entity {}):on("text_input", journal:note("second"))
    t:type("a")
    expect(step(t)).to_be("first")
  end)
end)

describe("the key that opens a scene", function()
  before_each(function(t)
    package.loaded.menu = {
      scene = function()
        local scene = ms.scene {}
        listen(scene, "key", "key_down", "key_repeat", "key_up")
        scene:on("show", function()
          scene.data.at_show = state("escape")
        end)
        return scene
      end,
    }
    package.loaded.broken = {
      scene = function()
        error("no such level")
      end,
    }
    t.scene:on("key_down", function(_, e)
      if e.key == "escape" then
        ms.director.push("menu")
      elseif e.key == "b" then
        ms.director.push("broken", nil, { on_error = journal:note("failed") })
      end
    end)
  end)

  it("is neither heard nor polled by it, until it is pressed again", function(t)
    t:key_down("escape")
    expect(step(t)).to_be("")
    expect(t.scene.data.at_show).to_equal { false, false, false }
    t:key_repeat("escape")
    expect(step(t)).to_be("")
    expect({ state("escape"), ms.input.down("label:escape") }).to_equal { { false, false, false }, false }
    t:key_up("escape")
    expect(step(t)).to_be("")
    expect(state("escape")).to_equal { false, false, false }
    t:key_down("escape")
    expect(step(t)).to_be("key_down:escape")
    expect(state("escape")).to_equal { true, true, false }
  end)

  it("is not polled by it after a press and release within the tick", function(t)
    t:press("escape")
    expect(step(t)).to_be("")
    expect(t.scene.data.at_show).to_equal { false, false, false }
  end)

  it("still comes up for the game", function(t)
    ms.on("key_up", journal:note("game"))
    t:key_down("escape")
    t:step()
    t:key_up("escape")
    expect(step(t)).to_be("game")
  end)

  it("leaves other held keys as they are", function(t)
    t:key_down("left")
    t:step()
    t:key_down("escape")
    t:step(2)
    expect(ms.director.stack()).to_equal { "main", "menu" }
    expect(state("left")).to_equal { true, false, false }
    t:key_repeat("left")
    t:key_up("left")
    expect(step(t)).to_be("key_repeat:left key_up:left")
  end)

  it("does not open it again when the same key closes it", function(t)
    t:press("escape")
    t:step()
    t.scene:on("key_down", function()
      ms.director.pop()
    end)
    t:key_down("escape")
    t:step(3)
    expect(ms.director.stack()).to_equal { "main" }
    expect(ms.input.down("escape")).to_be_false()
  end)

  it("stays with the old scene when the new one fails to build", function(t)
    listen(t.scene, "key", "key_up")
    t:key_down("b")
    t:step()
    expect(step(t)).to_be("failed")
    expect(ms.input.down("b")).to_be_true()
    t:key_up("b")
    expect(step(t)).to_be("key_up:b")
  end)
end)

describe("an unknown key", function()
  for _, poll in ipairs { "down", "pressed", "released" } do
    it("is an error in " .. poll .. " that suggests the nearest", function()
      expect(function()
        ms.input[poll]("spcae")
      end).to_fail('"spcae" (did you mean "space"?)')
    end)
  end

  it("is met with enter when it is return", function()
    expect(function()
      ms.input.down("return")
    end).to_fail('did you mean "enter"?')
  end)

  it("is reported at the script's own line", function()
    expect(function()
      ms.input.down("label:")
    end).to_fail("keys_test.lua:")
  end)
end)
