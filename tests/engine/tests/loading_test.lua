local game = require "main"
local ms = require "moonstage"
local new_journal = require "support.journal"
local stage = require "support.stage"

local director = ms.director

-- With other options than main's, a file is another image.
local function halves(load)
  return load.sheet("island.png", { columns = 2 })
end

local function two_images(load)
  return { halves = halves(load), fading = load.image("fading.png") }
end

describe("an image", function()
  it("is shared between scenes, and freed with the last", function(t)
    local before, seen = t:stats().images, {}
    stage.define("level", function(_, res)
      table.insert(seen, res.halves)
    end, two_images)
    director.push("level")
    director.push("level")
    director.replace("level")
    director.pop()
    t:step()
    expect(seen[3]).to_be(seen[1])
    expect({ seen[1].loaded, t:stats().images }).to_equal { true, before + 2 }
    director.pop()
    t:step()
    expect({ seen[1].loaded, t:stats().images }).to_equal { false, before }
  end)

  it("outlives the scene that loaded it while another shows it", function(t)
    stage.define("level", function(scene)
      scene:add(ms.sprite { image = game.images.quadrants, x = 50, y = 50, scale = 20 })
    end)
    director.replace("level")
    t:step()
    expect({ t:stats().images, game.images.island.loaded }).to_equal { 1, false }
    expect(stage.color_at(t, 40, 40)).to_be("#ff0000")
  end)

  it("can be loaded and unloaded during play, and comes back when it is used", function(t)
    local before, image = t:stats().images, halves(ms.load)
    t:step()
    expect({ image.loaded, image.width, t:stats().images }).to_equal { true, 12, before + 1 }
    ms.load.unload(image)
    expect({ image.loaded, t:stats().images }).to_equal { false, before }
    t.scene:add(ms.sprite { image = image, x = 50, y = 50 })
    expect(stage.color_at(t, 45, 40)).to_be("#ff00ff")
  end)

  it("is not unloaded from under a sprite", function(t)
    local image = halves(ms.load)
    local sprite = t.scene:add(ms.sprite { image = image, x = 50, y = 50 })
    ms.load.unload(image)
    expect(stage.color_at(t, 45, 40)).to_be("#ff00ff")
    sprite:destroy()
    t:step()
    ms.load.unload(image)
    expect(image.loaded).to_be_false()
  end)

  it("that is loaded during play ends with the scene that asked", function(t)
    stage.define("level")
    director.push("level")
    t:step()
    local image = halves(ms.load)
    t:step()
    expect(image.loaded).to_be_true()
    director.pop()
    t:step()
    expect(image.loaded).to_be_false()
  end)

  it("that is missing during play is named by the next tick", function(t)
    ms.load.image("missing.png")
    expect(function()
      t:step()
    end).to_fail("missing.png")
  end)
end)

describe("preload", function()
  local journal, callbacks
  before_each(function()
    journal, callbacks = new_journal(), {}
    for _, name in ipairs { "progress", "finish", "error", "cancel" } do
      callbacks["on_" .. name] = journal:stamp(name)
    end
    stage.define("level", nil, two_images)
  end)

  it("ends on the next tick with no window, and the scene uses what it loaded", function(t)
    stage.define("level", journal:note("scene"), function(load)
      journal:note("resources")()
      return two_images(load)
    end)
    local before, job = t:stats().images, director.preload("level", callbacks)
    expect({ job.progress, job.done }).to_equal { 0, false }
    t:step(3)
    expect({ job.progress, job.done, t:stats().images }).to_equal { 1, true, before + 2 }
    director.push("level")
    t:step()
    expect(journal:take()).to_be("resources progress@1 finish@1 scene")
  end)

  it("carries a loading screen over to its level", function(t)
    stage.define("loading", function()
      director.preload("level", {
        on_finish = function()
          director.replace("level")
        end,
      })
    end)
    director.replace("loading")
    t:step(2)
    expect({ director.stack(), t:stats().images }).to_equal { { "level" }, 2 }
  end)

  it("loads for the scene that asks when it is given a function", function(t)
    local res
    director.push("level")
    t:step()
    director.preload(function(load)
      return { load.sheet("island.png", { rows = 2 }) }
    end, {
      on_finish = function(loaded)
        res = loaded
      end,
    })
    t:step()
    expect(res[1].loaded).to_be_true()
    director.pop()
    t:step()
    expect(res[1].loaded).to_be_false()
  end)

  for wanted, fail in pairs { ["missing.png"] = ms.load.image, ["no resources"] = error } do
    local function resources(load)
      halves(load)
      fail(wanted)
    end

    it("reports " .. wanted .. " to on_error, and keeps nothing", function(t)
      local before, job = stage.counts(t), director.preload(resources, callbacks)
      t:step(2)
      expect({ job.done, journal:take() }).to_equal { true, "error@1" }
      expect(job.error).to_contain(wanted)
      expect(stage.counts(t)).to_equal(before)
    end)

    it("raises " .. wanted .. " without on_error", function(t)
      director.preload(resources)
      expect(function()
        t:step()
      end).to_fail(wanted)
    end)
  end

  for ticks, wanted in pairs { [0] = "cancel@0", [1] = "progress@1 finish@1" } do
    it(("frees its images when it is cancelled after %d ticks"):format(ticks), function(t)
      local before, job = stage.counts(t), director.preload("level", callbacks)
      t:step(ticks)
      job:cancel()
      job:cancel()
      t:step()
      expect({ job.done, journal:take() }).to_equal { true, wanted }
      expect(stage.counts(t)).to_equal(before)
    end)
  end

  it("ends with the scene that asked", function(t)
    local before = stage.counts(t)
    stage.define("menu", function()
      director.preload("level")
    end)
    director.push("menu")
    t:step(2)
    expect(t:stats().images).to_be(before.images + 2)
    director.pop()
    t:step()
    expect(stage.counts(t)).to_equal(before)
  end)
end)

it("keeps memory and textures flat over 1,000 changes of scene with fresh images", function(t)
  local count, previous, survivors = 0, nil, setmetatable({}, { __mode = "k" })
  stage.define("level", function(scene, res)
    expect(res.sheet).never.to_be(previous)
    previous = res.sheet
    local sprite = scene:add(ms.sprite { image = res.sheet })
    sprite:animate()
    sprite:on("update", function(self)
      self.data.res = res
    end)
    scene.data.res = res
    scene.hud:add(ms.text { text = "Level" })
    scene.camera:follow(sprite)
    ms.entity({}).data.res = res
    survivors[scene], survivors[res.sheet] = true, true
  end, function(load)
    count = count + 1
    local sizes = { 1, 2, 3, 4, 6, 8, 12, 24 }
    local columns, rows = sizes[count % 8 + 1], sizes[math.floor(count / 8) % 8 + 1]
    -- With this ballast, whatever held on to old scenes would cost 8 MB.
    local ballast = ("%08d"):format(count):rep(1000)
    return { sheet = load.sheet("island.png", { columns = columns, rows = rows }), ballast = ballast }
  end)
  local function measure_after(changes)
    for change = 1, changes do
      director.replace(
        "level",
        nil,
        change % 2 == 0 and { transition = "cross_fade", duration = 0.01 } or nil
      )
      t:step(2)
      if change % 20 == 0 then
        expect(t:stats().images).to_be(1)
      end
    end
    collectgarbage()
    collectgarbage()
    return t:stats(), collectgarbage("count")
  end
  local stats, kilobytes = measure_after(200)
  local later_stats, later_kilobytes = measure_after(1000)
  expect(later_stats).to_equal(stats)
  -- The VM's own memory rises and falls by some 300 KB, however long this runs.
  expect(later_kilobytes - kilobytes).to_be_less_than(500)
  local kept = 0
  for _ in pairs(survivors) do
    kept = kept + 1
  end
  -- The last scene and its image, with room for a few that compiled code refers to.
  expect(kept).to_be_at_most(10)
end)
