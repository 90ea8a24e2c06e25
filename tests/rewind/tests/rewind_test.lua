local game = require "main"
local ms = require "moonstage"

local ball
before_each(function(t)
  ball = t.scene:find("ball")
end)

local function faster(text)
  return (text:gsub("SPEED = 60", "SPEED = 600"))
end

it("brings back entities, modules and the hash, and leaves the test's locals", function(t)
  t:step(30)
  local before, seen = t:hash(), {}
  t:step(30)
  seen.x = ball.x
  t:rewind(30)
  expect(t:hash()).to_be(before)
  expect({ game.ticks, ms.time.tick, t.scene:find("ball") == ball }).to_equal { 30, 30, true }
  expect(ball.x).to_be_near(30)
  expect(seen.x).to_be_near(60)
end)

it("reaches a tick in the middle of a step, with the time that it read", function(t)
  local hashes = {}
  ball:on("update", function(self)
    self.data.time, self.data.roll = os.clock(), math.random()
    table.insert(hashes, self.data.time)
  end)
  t:step(50)
  local twentieth = hashes[20]
  t:rewind(30)
  expect({ #hashes, ball.data.time }).to_equal { 20, twentieth }
end)

it("undoes what the test did after that tick, and keeps what it did before", function(t)
  t:step(10)
  ball.y = 1
  t:step(10)
  ball.y = 2
  t:step(10)
  t:rewind(10)
  expect(ball.y).to_be(1)
  t:rewind(5)
  expect(ball.y).to_be(1)
  t:rewind(5)
  expect(ball.y).to_be(100)
end)

it("reaches any tick of many single steps, in any order", function(t)
  local hashes = { [0] = t:hash() }
  ball:task(function(self)
    while true do
      self.data.roll = math.random(1000)
      ms.wait(math.random() / 10)
    end
  end)
  for tick = 1, 300 do
    t:step()
    hashes[tick] = t:hash()
  end
  for _, tick in ipairs { 299, 170, 169, 41, 2 } do
    t:rewind(ms.time.tick - tick)
    expect({ tick, t:hash() }).to_equal { tick, hashes[tick] }
  end
  t:step(298)
  expect(t:hash()).to_be(hashes[300])
end)

describe("a task", function()
  it("comes back in the middle of its loop, even after it has ended", function(t)
    local handle = ball:task(function(self)
      for word in ("one two three"):gmatch("%a+") do
        self.data.said = (self.data.said or "") .. word
        ms.wait(0.5)
      end
    end)
    t:step(40)
    t:step(100)
    expect({ handle.done, ball.data.said }).to_equal { true, "onetwothree" }
    collectgarbage()
    t:rewind(100)
    expect({ handle.done, ball.data.said }).to_equal { false, "onetwo" }
    t:step(100)
    expect(ball.data.said).to_be("onetwothree")
  end)

  it("shares its locals with its closures again", function(t)
    ball:task(function(self)
      local count = 0
      self:on("update", function()
        count = count + 1
      end)
      ms.wait(1)
      self.data.count = count
    end)
    t:step(20)
    t:step(200)
    local counted = ball.data.count
    t:rewind(199)
    expect(ball.data.count).to_be_nil()
    t:step(200)
    expect(ball.data.count).to_be(counted)
    expect(counted).to_be_greater_than(50)
  end)

  it("that was cancelled leaves its local to the closure", function(t)
    local handle = ball:task(function(self)
      local count = 0
      self:on("update", function()
        count = count + 1
        self.data.count = count
      end)
      ms.wait(100)
    end)
    t:step(5)
    handle:cancel()
    t:step(5)
    t:step(5)
    local counted = ball.data.count
    t:step(50)
    t:rewind(52)
    t:step(2)
    expect(ball.data.count).to_be(counted)
  end)
end)

it("brings back a script's own coroutine, however its stack has grown", function(t)
  local function dive(depth)
    coroutine.yield(depth)
    return 1 + dive(depth + 1)
  end
  game.next_depth = coroutine.wrap(dive)
  ball:on("update", function(self)
    self.data.depth = game.next_depth(1)
  end)
  t:step(3)
  t:step(2000)
  t:rewind(1999)
  t:step()
  expect(ball.data.depth).to_be(5)
end)

it("brings back the length of a list with holes", function(t)
  game.list = { 1, 2, 3, 4, 5, 6, 7, 8 }
  game.list[3] = nil
  t:step(2)
  for index = 1, 100 do
    game.list[index] = index
  end
  t:rewind(1)
  expect({ #game.list, game.list[3], game.list[9] }).to_equal { 8 }
end)

it("does not keep the garbage of a weak table for ever", function(t)
  game.weak = setmetatable({ {} }, { __mode = "v" })
  t:step(2)
  collectgarbage()
  t:rewind(1)
  expect(game.weak[1]).to_be_nil()
end)

it("revives a destroyed entity, and forgets a later one", function(t)
  t:step(5)
  ball:destroy()
  local later = t.scene:add(ms.rect {})
  t:step(5)
  t:rewind(5)
  t.scene:add(ms.rect {})
  expect({ ball.alive, later.alive, t.scene.child_count }).to_equal { true, false, 2 }
  expect(function()
    return later.x
  end).to_fail("a rewind has gone back to before it was made")
end)

it("leaves the handles of later timers and handlers with no hold on new ones", function(t)
  local heard = {}
  local function start(name)
    local function note()
      heard[name] = (heard[name] or 0) + 1
    end
    return { ball:after(0.1, note), t.scene:on("key_down", note) }
  end
  t:step(5)
  local undone = start("undone")
  t:step()
  t:rewind(1)
  start("new")
  for _, handle in ipairs(undone) do
    expect(handle.done).to_be_true()
    handle:cancel()
  end
  t:press("a")
  t:step(10)
  expect(heard).to_equal { new = 2 }
end)

it("keeps the identity of a table that was made in the middle of a step", function(t)
  ball:after(0.1, function()
    game.bag = { count = 0 }
    ball:on("update", function()
      game.bag.count = game.bag.count + 1
    end)
  end)
  t:step(20)
  local bag, count = game.bag, game.bag.count
  t:step(100)
  t:rewind(105)
  expect({ bag == game.bag, bag.count }).to_equal { true, count - 5 }
end)

it("goes back to just after the last tick when given 0", function(t)
  t:step(3)
  local before = t:hash()
  ball.y = 0
  t:rewind(0)
  expect(t:hash()).to_be(before)
end)

it("brings back a scene whose image was freed", { scene = "gallery" }, function(t)
  t:step(2)
  local red = { t:pixel(20, 20) }
  ms.director.replace("main")
  t:step(60)
  expect(t:stats().images).to_be(0)
  t:rewind(61)
  expect({ t:pixel(20, 20) }).to_equal(red)
  expect({ red, t:stats().images }).to_equal { { 255, 0, 0, 255 }, 1 }
end)

it("finishes loading what was being loaded", function(t)
  ms.director.preload("gallery")
  t:step(10)
  t:rewind(9)
  ms.director.replace("gallery")
  t:step(2)
  expect({ t:pixel(20, 20) }).to_equal { 255, 0, 0, 255 }
end)

it("brings back a painted image", function(t)
  local image = ms.load.blank("paper", { width = 4, height = 4 })
  t.scene:add(ms.sprite { image = image, x = 50, y = 50, scale = 10 })
  image:clear("#ff0000")
  t:step(2)
  expect({ t:pixel(50, 50) }).to_equal { 255, 0, 0, 255 }
  image:clear("#0000ff")
  t:step()
  expect({ t:pixel(50, 50) }).to_equal { 0, 0, 255, 255 }
  t:rewind(1)
  expect({ t:pixel(50, 50) }).to_equal { 255, 0, 0, 255 }
end)

it("takes back a test's saves", function(t)
  ms.save.set("best", 1)
  t:step(20)
  ms.save.set("best", 2)
  ms.save.slot("other").set("best", 3)
  t:step(20)
  t:rewind(20)
  expect({ ms.save.get("best"), ms.save.slots() }).to_equal { 1, { "default" } }
end)

it("holds the keys that were held then", function(t)
  t:key_down("left")
  t:step(5)
  t:key_up("left")
  t:step(5)
  t:rewind(6)
  expect(ms.input.down("left")).to_be_true()
end)

describe("with edits", function()
  it("lets a fix change what happens next", function(t)
    t:step(120)
    t:rewind(60)
    t:edit("scripts/main.lua", faster)
    t:step(60)
    expect(ball.x).to_be_near(660)
  end)

  it("shows the past as it was, and plays on with the files as they are", function(t)
    t:step(60)
    local before = t:hash()
    t:step(60)
    t:edit("scripts/main.lua", faster)
    t:step(60)
    t:rewind(120)
    expect(t:hash()).to_be(before)
    t:step(60)
    expect(ball.x).to_be_near(660)
  end)

  it("leaves the test's tables alone, though a scene was built since", function(t)
    local seen = {}
    ms.director.push("gallery")
    t:step(5)
    t:step(5)
    seen.later = true
    t:rewind(2)
    expect(seen.later).to_be_true()
  end)

  it("can go back and edit again and again", function(t)
    t:step(60)
    for speed = 1, 6 do
      t:edit("scripts/main.lua", function(text)
        return (text:gsub("SPEED = %d+", "SPEED = " .. speed):gsub("ticks%d?", "ticks" .. speed))
      end)
      t:step(60)
      expect(ball.x).to_be_near(60 + speed)
      t:rewind(60)
      collectgarbage()
    end
    expect(game.ticks).to_be(60)
  end)
end)

it("goes back to before an error", function(t)
  ball:on("update", function(self)
    assert(self.x < 10.5 or self.data.is_mended, "too far")
  end)
  expect(function()
    t:step(60)
  end).to_fail("too far")
  t:rewind(3)
  ball.data.is_mended = true
  t:step(52)
  expect(ball.x).to_be_near(60)
end)

it("refuses to go back further than the start", function(t)
  t:step(3)
  expect(function()
    t:rewind(4)
  end).to_fail("cannot rewind 4 ticks, as the game has run only 3")
  expect(function()
    t:rewind(-1)
  end).to_fail("the number of ticks")
end)
