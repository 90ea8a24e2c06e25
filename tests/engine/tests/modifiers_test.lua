local ms = require "moonstage"
local new_journal = require "support.journal"

local entity, journal
before_each(function(t)
  entity, journal = t.scene:add(ms.entity {}), new_journal()
end)

describe("a loop of calls", function()
  for _, rate in ipairs { 60, 144, 0.2 } do
    it("runs exactly 50 times in one second at " .. rate .. " ticks a second", function(t)
      local calls = 0
      local count_call = ms.call(function()
        calls = calls + 1
      end)
      local handle = entity:run(ms.loop { count_call, ms.delay(0.02), count = 50 })
      t:step(math.ceil(rate) - 1, 1 / rate)
      expect(handle.done).to_be_false()
      t:step(1, 1 / rate)
      expect(handle.done).to_be_true()
      t:step(5, 1 / rate)
      expect(calls).to_be(50)
    end)
  end

  it("runs a bare call once for a count of 1", function(t)
    entity:run(ms.loop { ms.call(journal:stamp("call")), count = 1 })
    t:step(3)
    expect(journal:take()).to_be("call@1")
  end)
end)

describe("a modifier", function()
  it("plays on several entities, each from its own start", function(t)
    local other, move = t.scene:add(ms.entity { x = 200 }), ms.to { x = 100, duration = 1 }
    entity:run(move)
    t:step(1, 0.25)
    other:run(move)
    t:step(1, 0.25)
    expect({ entity.x, other.x }).to_equal { 50, 175 }
  end)

  it("is not changed by later edits to its table, and refuses edits itself", function(t)
    local options = { points = { { 0, 0 }, { 10, 0 } }, duration = 1 }
    local path = ms.path(options)
    options.duration, options.points[2][1] = 5, 99
    expect(function()
      path.duration = 5
    end).to_fail()
    entity:run(path)
    t:step(1, 1)
    expect(entity.x).to_be(10)
  end)

  it("lands exactly on its target", function(t)
    entity.x = 1e9 / 7
    entity:run(ms.to { x = 0.1, duration = 0.3, ease = "elastic_out" })
    t:step(18)
    expect(entity.x).to_be(0.1)
  end)

  it("reads its start each time that it begins", function(t)
    entity:run(ms.loop { ms.to { x = 100, duration = 1 }, ms.by { x = 100, duration = 1 }, count = 2 })
    t:step(1, 0.5)
    expect(entity.x).to_be_near(50)
    t:step(1, 2)
    expect(entity.x).to_be_near(150)
  end)

  it("reads its start and calls on_start after its delay", function(t)
    entity:run(ms.to { x = 100, duration = 1, delay = 0.6, on_start = journal:stamp("start") })
    t:step(1, 0.5)
    entity.x = 50
    t:step(1, 0.5)
    expect(journal:take()).to_be("start@2")
    expect(entity.x).to_be_near(70)
  end)

  it("adds to other changes when it is a by", function(t)
    entity.velocity_x = 1
    entity:run(ms.by { x = 100, duration = 1, ease = "bounce_out" })
    entity:run(ms.by { x = 10, duration = 0.5 })
    t:step(60)
    expect(entity.x).to_be_near(111)
  end)

  it("applies after those that were started before it", function(t)
    entity:run(ms.to { x = 100, duration = 1, from = { x = 0 } })
    entity:run(ms.to { x = -100, duration = 2, from = { x = 0 } })
    t:step(1, 0.5)
    expect(entity.x).to_be_near(-25)
  end)

  it("drives shorthands and class fields", function(t)
    local enemy = t.scene:add(ms.rect:extend { hp = 10 } {})
    enemy:run(ms.to { scale = 3, color = "#000000", hp = 20, duration = 1 })
    enemy:run(ms.by { z = 4, duration = 1 })
    t:step(1, 0.5)
    expect({ enemy.scale_x, enemy.scale_y, enemy.green, enemy.hp, enemy.z }).to_equal { 2, 2, 0.5, 15, 2 }
  end)

  it("takes a function as its ease", function(t)
    entity:run(ms.to {
      x = 100,
      duration = 1,
      ease = function(progress)
        return progress ^ 3
      end,
    })
    t:step(1, 0.5)
    expect(entity.x).to_be_near(12.5)
  end)

  it("jumps from where the entity is, and back there by default", function(t)
    entity.x, entity.y = 7, 100
    entity:run(ms.jump { height = 40, duration = 1 })
    t:step(1, 0.5)
    expect({ entity.x, entity.y }).to_equal { 7, 60 }
    t:step(1, 0.5)
    expect({ entity.x, entity.y }).to_equal { 7, 100 }
  end)
end)

describe("a modifier's callback", function()
  it("sees its own modifier at that instant", function(t)
    local seen = {}
    local function look(self)
      table.insert(seen, self.x .. "," .. self.y)
    end
    entity:run(ms.sequence {
      ms.to { x = 10, duration = 0.25, on_finish = look },
      ms.path { points = { { 10, 0 }, { 20, 0 }, { 20, 10 } }, duration = 0.5, on_waypoint = look },
      ms.loop { ms.by { y = 5, duration = 0.25 }, count = 2, on_loop = look },
      ms.to { x = 0, duration = 1 },
    })
    t:step(1, 5)
    expect(seen).to_equal { "10,0", "10,0", "20,0", "20,10", "20,15", "20,20" }
  end)

  it("sees a parallel branch of its own modifier at that instant", function(t)
    local seen
    entity:run(ms.parallel {
      ms.to { x = 100, duration = 1 },
      ms.sequence {
        ms.delay(0.25),
        ms.call(function(self)
          seen = self.x
        end),
      },
      ms.to { y = 100, duration = 1 },
    })
    t:step(1, 1)
    expect(seen).to_be_near(25)
  end)

  it("runs on the tick that an end falls on, and a timed successor starts on the next", function(t)
    entity:run(ms.sequence {
      ms.to { x = 1, duration = 0.5, on_finish = journal:stamp("finish") },
      ms.call(journal:stamp("call")),
      ms.to { y = 1, duration = 0, on_finish = journal:stamp("instant") },
      ms.to { x = 2, duration = 0.5, on_start = journal:stamp("next") },
    })
    t:step(31)
    expect(journal:take()).to_be("finish@30 call@30 instant@30 next@31")
  end)

  it("stops the rest when it cancels its own handle", function(t)
    local handle
    handle = entity:run(ms.sequence {
      ms.call(function()
        handle:cancel()
      end),
      ms.to { x = 5, duration = 0 },
      on_finish = journal:note("finish"),
    })
    t:step(2)
    expect({ entity.x, handle.done, journal:take() }).to_equal { 0, true, "" }
  end)

  it("stops the rest when it destroys its entity", function(t)
    local handle = entity:run(ms.sequence { ms.call(entity.destroy), ms.call(journal:note("after")) })
    t:step(2)
    expect({ handle.done, journal:take() }).to_equal { true, "" }
  end)
end)

describe("a modifier's handle", function()
  it("leaves others running when a finished or cancelled one is cancelled", function(t)
    local finished, cancelled = entity:run(ms.delay(0.25)), entity:run(ms.delay(9))
    cancelled:cancel()
    t:step(2, 0.25)
    -- Started now, so that they may reuse what the old ones held.
    entity:run(ms.to { x = 100, duration = 1 })
    entity:run(ms.to { y = 100, duration = 1 })
    finished:cancel()
    cancelled:cancel()
    cancelled:pause()
    t:step(2, 0.25)
    expect({ entity.x, entity.y, finished.done, cancelled.done }).to_equal { 50, 50, true, true }
  end)

  it("stops where it is when cancelled, with no on_finish", function(t)
    local handle = entity:run(ms.to { x = 100, duration = 1, on_finish = journal:note("finish") })
    t:step(1, 0.25)
    expect(handle.done).to_be_false()
    handle:cancel()
    expect(handle.done).to_be_true()
    t:step(2, 1)
    expect({ entity.x, journal:take() }).to_equal { 25, "" }
  end)

  it("holds its place while paused", function(t)
    local handle = entity:run(ms.to { x = 100, duration = 1 })
    t:step(1, 0.25)
    handle:pause()
    t:step(3, 1)
    expect({ entity.x, handle.done }).to_equal { 25, false }
    handle:resume()
    t:step(1, 0.25)
    expect(entity.x).to_be(50)
  end)
end)

describe("cancel_all", function()
  local function start_one_of_each(t)
    local sprite = t.scene:add(ms.sprite { image = require("main").images.island })
    return sprite,
      {
        modifiers = sprite:run(ms.delay(1)),
        animations = sprite:animate(),
        timers = sprite:after(1, journal:note("timer")),
        tasks = sprite:task(journal:note("task")),
      }
  end

  for _, kind in ipairs { "modifiers", "animations", "timers", "tasks" } do
    it("can end only the " .. kind, function(t)
      local sprite, handles = start_one_of_each(t)
      sprite:cancel_all(kind)
      for name, handle in pairs(handles) do
        expect(handle.done).to_be(name == kind)
      end
    end)
  end

  it("ends every kind, and keeps handlers and other entities' runs", function(t)
    local sprite, handles = start_one_of_each(t)
    sprite:on("update", journal:note("update"))
    entity:after(1, journal:note("other"))
    sprite:cancel_all()
    t:step(1, 2)
    expect(journal:take()).to_be("other update")
    for _, handle in pairs(handles) do
      expect(handle.done).to_be_true()
    end
  end)
end)
