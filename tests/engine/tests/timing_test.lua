local game = require "main"
local ms = require "moonstage"
local new_journal = require "support.journal"

local entity, journal
before_each(function(t)
  entity, journal = t.scene:add(ms.entity {}), new_journal()
end)

describe("a tick", function()
  it("is counted from 1, with a fixed dt", function(t)
    expect(ms.time.tick).to_be(0)
    local seen = {}
    entity:on("update", function(self, dt)
      table.insert(seen, { self == entity, ms.time.tick, dt })
    end)
    t:step(2)
    expect(seen).to_equal { { true, 1, 1 / 60 }, { true, 2, 1 / 60 } }
    t:step(118)
    expect(ms.time.seconds).to_be_near(2)
  end)

  it("finishes each phase for every entity before the next", function(t)
    for _, name in ipairs { "a", "b" } do
      local member = t.scene:add(ms.entity {})
      member:on("late_update", journal:note("late_" .. name))
      member:on("update", journal:note("update_" .. name))
      member:after(0, journal:note("timer_" .. name))
      member:on("key_down", journal:note("key_" .. name))
    end
    ms.on("late_update", journal:note("late_game"))
    ms.on("update", journal:note("update_game"))
    t:key_down("a")
    t:step()
    expect(journal:take()).to_be(
      "key_a key_b timer_a timer_b update_game update_a update_b late_game late_a late_b"
    )
  end)

  it("applies modifiers before update, and motion between update and late_update", function(t)
    local seen = {}
    entity:run(ms.to { y = 10, duration = 1 })
    entity:on("update", function(self)
      self.velocity_x = 4
      seen.update = { self.x, self.y }
    end)
    t.scene:on("late_update", function()
      seen.late = { entity.x, entity.y }
    end)
    t:step(1, 0.5)
    expect(seen).to_equal { update = { 0, 5 }, late = { 2, 5 } }
  end)

  it("goes depth first, as added and as registered, whatever the z", function(t)
    local first = t.scene:add(ms.entity { z = 9 })
    local second = t.scene:add(ms.entity { z = -9 })
    second:on("update", journal:note("second"))
    first:add(ms.entity { z = -1 }):on("update", journal:note("child"))
    first:on("update", journal:note("first_1", true))
    first:on("update", journal:note("first_2"))
    t.scene:on("update", journal:note("scene"))
    t:step()
    expect(journal:take()).to_be("scene first_1 first_2 child second")
  end)
end)

describe("a timer", function()
  it("fires after half a second on tick 30, once", function(t)
    local handle = entity:after(0.5, journal:stamp("fired"))
    t:step(90)
    expect({ journal:take(), handle.done }).to_equal { "fired@30", true }
  end)

  it("repeats with no drift, and is given its entity and count", function(t)
    local ticks = {}
    entity:every(0.1, function(self, count)
      ticks[count] = self == entity and ms.time.tick
    end)
    t:step(6000)
    expect(ticks).to_have_length(1000)
    for count, tick in ipairs(ticks) do
      expect(tick).to_be(count * 6)
    end
  end)

  it("stops within a long step when it cancels itself", function(t)
    local handle, last
    handle = entity:every(0.1, function(_, count)
      last = count
      if count == 3 then
        handle:cancel()
      end
    end)
    t:step(2, 5)
    expect(last).to_be(3)
  end)

  it("cannot hold up a tick by re-arming itself with no delay", function(t)
    local function again(self)
      journal:stamp("fired")()
      self:after(0, again)
    end
    entity:after(0, again)
    t:step(3)
    expect(journal:take()).to_be("fired@1 fired@2 fired@3")
  end)
end)

describe("a task", function()
  it("waits for seconds, a handle, a tick and a condition", function(t)
    local is_open = false
    local handle = entity:task(function(self)
      journal:stamp("start")()
      ms.wait(0.5)
      journal:stamp("seconds")()
      ms.wait(self:run(ms.to { x = 9, duration = 0.5 }))
      journal:stamp("moved_to_" .. self.x)()
      ms.wait()
      journal:stamp("tick")()
      ms.wait(function()
        return is_open
      end)
      journal:stamp("open")()
    end)
    t:step(70)
    expect(handle.done).to_be_false()
    is_open = true
    t:step()
    expect(journal:take()).to_be("start@1 seconds@30 moved_to_9@60 tick@61 open@71")
    expect(handle.done).to_be_true()
  end)

  for _, rate in ipairs { 60, 144, 1 } do
    it("loses no time between waits at " .. rate .. " ticks a second", function(t)
      local rounds = 0
      entity:task(function(self)
        while true do
          ms.wait(0.013)
          ms.wait(self:run(ms.delay(0.007)))
          rounds = rounds + 1
        end
      end)
      t:step(rate, 1 / rate)
      expect(rounds).to_be(50)
    end)
  end

  it("goes on when the handle that it waits for is cancelled", function(t)
    local awaited = t.scene:run(ms.delay(100))
    entity:task(function()
      ms.wait(awaited)
      journal:stamp("woke")()
    end)
    t:step(3)
    awaited:cancel()
    t:step(3)
    expect(journal:take()).to_be("woke@4")
  end)

  it("may wait inside pcall", function(t)
    entity:task(function()
      assert(pcall(ms.wait, 0.5))
      journal:stamp("woke")()
    end)
    t:step(40)
    expect(journal:take()).to_be("woke@30")
  end)

  it("passes its error on, with the line", function(t)
    entity:task(function()
      error("task failed")
    end)
    local _, problem = pcall(t.step, t)
    expect(problem).to_match("timing_test.lua:%d+: task failed")
  end)
end)

describe("a handler", function()
  it("can be paused, resumed and cancelled", function(t)
    local handle = entity:on("update", journal:stamp("update"))
    for _, action in ipairs { "pause", "resume", "cancel", "resume" } do
      t:step()
      handle[action](handle)
    end
    t:step()
    expect({ journal:take(), handle.done }).to_equal { "update@1 update@3", true }
  end)

  it("runs once when it cancels an older one, and a cancelled later one does not run", function(t)
    local older, later = entity:on("update", journal:note("older")), nil
    entity:on("update", function()
      journal:note("middle")()
      older:cancel()
      later:cancel()
    end)
    later = entity:on("update", journal:note("later"))
    t:step(2)
    expect(journal:take()).to_be("older middle middle")
  end)

  it("gets the arguments of emit, and can consume the event", function()
    entity:on("hit", function(self, damage, _, last)
      self.data.heard = { damage, last }
      return damage > 5
    end)
    entity:on("hit", journal:note("second"))
    expect(entity:emit("hit", 9, nil, "z")).to_be_true()
    expect({ entity.data.heard, journal:take() }).to_equal { { 9, "z" }, "" }
    expect(entity:emit("hit", 1)).to_be_false()
    expect(journal:take()).to_be("second")
  end)

  it("on the game gets no entity", function()
    ms.on("scored", function(points)
      return points == 10
    end)
    expect({ ms.emit("scored", 10), ms.emit("scored", 1) }).to_equal { true, false }
  end)
end)

describe("freezing", function()
  ---Gives a sprite one of everything that time drives, and returns a function that reads the progress.
  local function busy_child_of(parent)
    local sprite, calls = parent:add(ms.sprite { image = game.images.island, velocity_x = 1 }), 0
    local function count()
      calls = calls + 1
    end
    sprite:run(ms.by { y = 100, duration = 100 })
    sprite:animate { fps = 1 }
    sprite:every(1, count)
    sprite:on("update", count)
    sprite:on("late_update", count)
    sprite:task(function()
      while true do
        ms.wait(1)
        count()
      end
    end)
    return function()
      return { sprite.x, math.floor(sprite.y + 0.5), sprite.frame, calls }
    end
  end

  for _, flag in ipairs { "paused", "children_paused", "detached" } do
    it("holds everything below an entity that is " .. flag, function(t)
      local progress = busy_child_of(entity:add(ms.entity {}))
      entity.velocity_x = 1
      t:step(1, 1)
      if flag == "detached" then
        entity:detach()
      else
        entity[flag] = true
      end
      t:step(3, 1)
      expect(progress()).to_equal { 1, 1, 2, 4 }
      expect(entity.x).to_be(flag == "children_paused" and 4 or 1)
      t.scene:add(entity)
      entity.paused, entity.children_paused = false, false
      t:step(1, 1)
      expect(progress()).to_equal { 2, 2, 3, 8 }
    end)
  end

  it("does not follow from being hidden", function(t)
    local progress = busy_child_of(entity)
    entity.visible = false
    t:step(2, 1)
    expect(progress()).to_equal { 2, 2, 3, 8 }
  end)
end)
