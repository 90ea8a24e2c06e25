local game = require "main"
local ms = require "moonstage"

-- Each row is a mistake, then what its message must mention.
local MISTAKES = {
  { "box.rotaton = 5", '"rotaton"', 'did you mean "rotation"' },
  { "box.velocityX = 5", '"velocityX"', 'did you mean "velocity_x"' },
  { "box.colour = 'red'", '"colour"', 'did you mean "color"' },
  { "box.lives = 3", 'rect "box"', '"lives"', ".data" },
  { "box.x = 'ten'", "x must be a number", '"ten"' },
  { "box.x = nil", "x must be a number", "nil" },
  { "box.y = 0 / 0", "y must be", "NaN" },
  { "box.y = 1 / 0", "y must be", "inf" },
  { "box.scale = 0 / 0", "scale", "NaN" },
  { "box.visible = 1", "visible", "not 1" },
  { "box.name = 5", "name", "not 5" },
  { "box.data = 5", "data", "not 5" },
  { "box.blend = 'mutliply'", '"mutliply"', 'did you mean "multiply"' },
  { "box.color = '#12345'", "color", '"#12345"' },
  { "box.color = { 255, 0, 0 }", "color[1]", "255" },
  { "box.parent = box", "parent is read-only" },
  { "box.alive = false", "alive is read-only" },
  { "box.child_count = 2", "child_count is read-only" },
  { "box.destroy = true", "destroy is a method" },
  { "box.destroy()", "colon" },
  { "box:add(5)", "an entity", "not 5" },
  { "box:add(ms.rect)", "that is a class" },
  { "box:find(nil)", "a string", "nil" },
  { "box:contains(1)", "y must be a number" },
  { "box:on('update')", "a function", "nil" },
  { "box:after(-1, print)", "seconds", "-1" },
  { "box:every(0, print)", "every(0)" },
  { "box:run(ms.to)", "a modifier" },
  { "box:run(ms.to { rotaton = 1, duration = 1 })", '"rotaton"', 'did you mean "rotation"' },
  { "box:run(ms.to { visible = 1, duration = 1 })", "drives numbers", "visible" },
  { "box:cancel_all('timer')", 'did you mean "timers"' },
  { "box:after(1, print).cancel()", "colon" },
  { "box:after(1, print).done = true", "done" },
  { "sprite.frame = 10", "frame", "1 to 9", "10" },
  { "sprite.frame = 1.5", "whole", "1.5" },
  { "sprite.image = 'face.png'", '"face.png"', "resources" },
  { "sprite:animate { frames = { 1, 10 } }", "frames[2]", "10" },
  { "sprite:animate { fsp = 3 }", 'did you mean "fps"' },
  { "sprite:animate { frames = { 1, 2 }, durations = { 1 } }", "2 frames", "1 durations" },
  { "ms.rect { widht = 5 }", '"widht"', 'did you mean "width"' },
  { "ms.rect(5, 5)", "one table", "not 5" },
  { "ms.polygon { points = { { 0, 0 }, { 1, 1 } } }", "points", "not 2" },
  { "ms.line { points = { 0, 0, 5, 5 } }", "points", "pairs" },
  { "ms.text { text = {} }", "text must be a string" },
  { "ms.text { font = 'arial' }", '"arial"', '"mono"' },
  { "ms.to { x = 1 }", "duration" },
  { "ms.to { x = 1, durration = 1 }", '"durration"', 'did you mean "duration"' },
  { "ms.to { x = 1, duration = -1 }", "duration", "-1" },
  { "ms.to { x = 0 / 0, duration = 1 }", "x must be", "NaN" },
  { "ms.to { x = 1, duration = 1, ease = 'quad_ot' }", 'did you mean "quad_out"' },
  { "ms.to { x = 1, duration = 1, on_finnish = print }", 'did you mean "on_finish"' },
  { "ms.to { x = 1, duration = 1, from = { y = 0 } }", "from has y" },
  { "ms.bezier { points = { { 0, 0 }, { 1, 1 } }, duration = 1 }", "3 to 4", "not 2" },
  { "ms.sequence { ms.delay(1), print }", "step 2", "ms.call" },
  { "ms.sequence { ms.delay(1), nil, ms.delay(1) }", "step 2", "nil" },
  { "ms.loop { ms.call(print) }", "endless loop" },
  { "ms.loop { ms.delay(1), count = 1.5 }", "count", "1.5" },
  { "ms.wait(1)", "inside a task" },
  { "ms.input.down('spcae')", '"spcae"', 'did you mean "space"' },
  { "ms.time.tick = 5", "tick" },
  { "ms.quit(256)", "256" },
}

---Compiles `statement` as line 3 of game.lua.
local function as_line_three(statement)
  local box, sprite = ms.rect { name = "box" }, ms.sprite { image = game.images.island }
  local source = "local ms, box, sprite = ...\nreturn function()\n" .. statement .. "\nend"
  return assert(load(source, "@game.lua"))(ms, box, sprite)
end

describe("the error names the line and the cause for", function()
  for _, row in ipairs(MISTAKES) do
    it(row[1], function()
      local ok, problem = pcall(as_line_three(row[1]))
      expect(ok).to_be_false()
      expect(problem).to_match("^game%.lua:3: ")
      for index = 2, #row do
        expect(problem).to_contain(row[index])
      end
    end)
  end
end)

describe("a mistake in a tail call names its line from", function()
  for name, attach in pairs {
    update = function(scene, fn)
      scene:on("update", fn)
    end,
    ["a timer"] = function(scene, fn)
      scene:after(0, fn)
    end,
    ["a task"] = function(scene, fn)
      scene:task(fn)
    end,
    ["a modifier"] = function(scene, fn)
      scene:run(ms.call(fn))
    end,
  } do
    it(name, function(t)
      attach(t.scene, as_line_three("return ms.rect { widht = 5 }"))
      expect(function()
        t:step()
      end).to_fail("game.lua:3: ")
    end)
  end
end)

describe("a check", function()
  it("still holds once its loop is compiled", function()
    local box, written = ms.rect {}, 0
    expect(function()
      for count = 1, 5000 do
        box.x = (5000 - count) / (5000 - count)
        written = count
      end
    end).to_fail("NaN")
    expect({ written, box.x }).to_equal { 4999, 1 }
  end)

  it("stops an ease that returns no number", function(t)
    t.scene:add(ms.entity {}):run(ms.to { x = 1, duration = 1, ease = as_line_three("return 0 / 0") })
    expect(function()
      t:step()
    end).to_fail("an ease must return a finite number, not NaN")
  end)
end)

it("blames a script's line whatever its chunk and its locals are called", function()
  local chunk =
    assert(load("local callee = print\nrequire('moonstage').rect { wdth = 1 }", "=moonstage:core/ownership"))
  expect(select(2, pcall(chunk))).to_match("^moonstage:core/ownership:2: rect has no property")
end)

it("leaves a message whole, even if it looks like one of Lua's own", function(t)
  local message = "first\nstack traceback:\nlast"
  t:edit("scripts/failing.lua", string.format("error(%q, 0)", message))
  expect(select(2, pcall(require, "failing"))).to_be(message)
  t.scene:after(0, function()
    error(message, 0)
  end)
  expect(select(2, pcall(t.step, t))).to_contain(message)
end)

it("names a script's line for an error that blames its caller, if that is the engine", function()
  local Named = ms.rect:extend { init = as_line_three("error('name needed', 2)") }
  expect(select(2, pcall(Named))).to_match("^[^:]+:3: name needed$")
end)

describe("debug.traceback", function()
  local source = [[
local ms = require "moonstage"
local function inner(...) return (debug.traceback(...)) end
local function outer(...) return (inner(...)) end
local function build() ms.rect { x = "left" } end
return outer, build]]
  local outer, build = assert(load(source, "=traced"))()

  it("lists the scripts' frames from the given level", function()
    expect(outer("why")).to_match("^why\nstack traceback:\n\ttraced:2: in function 'inner'\n\ttraced:3: ")
    expect(outer("why", 2)).to_match("^why\nstack traceback:\n\ttraced:3: ")
    expect(outer()).to_match("^stack traceback:\n\ttraced:2: ")
  end)

  it("leaves the engine's frames out", function()
    local traceback = select(2, xpcall(build, debug.traceback))
    expect(traceback).to_match("^traced:4: x must be a number[^\n]*\nstack traceback:\n\ttraced:4: ")
    expect(traceback:find("moonstage:", 1, true)).to_be(nil)
  end)

  it("takes a coroutine, and returns an error object as it is", function()
    local thread, object = coroutine.create(as_line_three("coroutine.yield()")), {}
    coroutine.resume(thread)
    expect(debug.traceback(thread, "waiting")).to_match("^waiting\nstack traceback:\n\t[^:]+:3: [^\n]*$")
    expect(outer(object)).to_be(object)
  end)
end)
