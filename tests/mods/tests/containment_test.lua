-- Puts an error, an endless loop and a full heap at each kind of place where a mod's code runs, at a random tick, while
-- other mods are switched at random ticks. `--seed` gives other timings.

local game = require("main")
local modder = require("support.modder")
local ms = require("moonstage")
local probe = require("probe")
local rules = require("rules")

local TICKS = 24

local FAILURES = {
  ["an error"] = { [[error("oops")]], "lua:1: oops" },
  ["an endless loop"] = { "while true do end", "was stopped here" },
  ["a full heap"] = { "while true do hoard[#hoard + 1] = { 1, 2, 3 } end", "not enough memory" },
}

local function on_hero(code)
  return modder.in_build([[local hero = scene:find("hero") ]] .. code)
end

-- Runs in each tick, with the local `scene`.
local function each_tick(code)
  return ([[ms.on("update", function() local scene = ms.director.scene() %s end)]]):format(code)
end

-- In each, `fail()` does nothing until the test sets it off. A number is how many of the game's updates may be lost.
local PLACES = {
  ["its file"] = "fail()",
  ["another of its files"] = [[require "other"]],
  mods_loaded = [[ms.on("mods_loaded", fail)]],
  scene_built = [[ms.on("scene_built", fail)]],
  mods_changed = [[ms.on("mods_changed", fail)]],
  ["the game's update"] = [[ms.on("update", fail)]],
  ["an event of the game's"] = [[ms.on("ping", fail)]],
  update = on_hero [[hero:on("update", fail)]],
  late_update = on_hero [[hero:on("late_update", fail)]],
  draw = on_hero [[hero:on("draw", fail)]],
  key_down = on_hero [[hero:on("key_down", fail)]],
  pointer_down = on_hero [[hero:on("pointer_down", fail)]],
  ["a timer"] = on_hero [[hero:every(1 / 60, fail)]],
  ["a task"] = on_hero [[hero:task(function() while true do ms.wait() fail() end end)]],
  ["a wait's condition"] = on_hero [[hero:task(function() ms.wait(fail) end)]],
  ["a coroutine"] = each_tick "coroutine.wrap(fail)()",
  ["an ease"] = on_hero [[hero:run(ms.by { x = 1, duration = 9, ease = function(t) fail() return t end })]],
  ["a modifier's callback"] = on_hero [[hero:run(ms.loop { ms.delay(1 / 60), ms.call(fail) })]],
  ["an overlap"] = on_hero [[hero:on_overlap(scene:add(ms.rect { x = 50, y = 50, width = 9, height = 9 }), fail)]],
  ["a button"] = on_hero [[scene.hud:add(ms.button { x = 400, y = 400, text = "Go", on_click = fail })]],
  ["a class's update"] = on_hero [[local Own = ms.rect:extend {} Own.update = fail scene:add(Own {})]],
  ["a class's init"] = "local Own = ms.rect:extend {} Own.init = fail " .. each_tick "Own({}):destroy()",
  destroy = each_tick [[local own = scene:add(ms.rect {}) own:on("destroy", fail) own:destroy()]],
  ["a preload"] = each_tick "ms.director.preload(function() fail() end)",
  ["a preload's on_finish"] = each_tick "ms.director.preload(function() end, { on_finish = fail })",
  ["its own scene"] = each_tick [[if probe.is_due and not probe.was_pushed then probe.was_pushed = true ms.director.push("menu") end]],
  ["a migration"] = each_tick [[ms.save.set("n", 1) if probe.is_due then ms.save.migrate { fail } ms.save.get("n") end]],
  ["a file that it requires in play"] = each_tick [[if probe.is_due then require "other" end]],
  ["a wrap, before the original"] = [[ms.mod.wrap(rules, "points", function(original) fail() return original() end)]],
  ["a wrap, after the original"] = [[ms.mod.wrap(rules, "points", function(original) local n = original() fail() return n end)]],
  ["a wrap of scene"] = [[ms.mod.wrap(require "game:main", "scene", function(original, ...) fail() return original(...) end)]],
  ["a wrap of a local"] = [[ms.mod.wrap(ms.mod.locals("game:rules"), "bonus", function(original) fail() return original() end)]],
  ["a wrap in the game's task"] = [[ms.mod.wrap(rules, "echo", function(original, ...) fail() return original(...) end)]],
  ["a replaced function"] = "function rules.points() fail() return 10 end",
  ["a function replaced in play"] = modder.in_play "function rules.points() fail() return 10 end",
  ["a replaced global"] = [[ms.mod.globals("game").tally = function() fail() return 1 end]],
  ["a replaced method"] = "function rules.Enemy:hit() fail() return 4 end",
  ["an entity's own method"] = modder.in_build [[scene:find("enemy").hit = function() fail() return 4 end]],
  ["a method of strings"] = "string.fail = fail " .. each_tick [[local _ = ("a"):fail()]],
  ["a library's callback"] = [[require("lib:main").each_tick(fail)]],
  ["a library's callback from play"] = modder.in_play [[require("lib:main").each_tick(fail)]],
  ["a callback on its behalf"] = [[require("lib:main").each_tick_for_caller(fail)]],
  ["a function that the game calls"] = { "table.insert(rules.hooks, fail)", 1 },
  ["a function from play that the game calls"] = { modder.in_play "table.insert(rules.hooks, fail)", 1 },
  ["a metamethod that the game sets off"] = {
    "setmetatable(rules.hooks, { __index = function() fail() end })",
    1,
  },
}

local LIBRARY = [[
  local lib, callbacks = {}, {}
  function lib.each_tick(fn) callbacks[#callbacks + 1] = fn end
  function lib.each_tick_for_caller(fn) ms.mod.caller().run(ms.on, "update", function() fn() end) end
  ms.on("update", function() for _, fn in ipairs(callbacks) do fn() end end)
  return lib
]]
local USES_LIBRARY = 'depends = { lib = "1" }'

local function install(t, failure, place)
  local fail = ("local hoard = {} local function fail() if probe.is_due or ms.mod.settings.is_due then %s end end "):format(
    failure
  )
  modder.install(t, {
    lib = LIBRARY,
    bad = {
      fail .. modder.SIGN .. "rules.lives = 9 " .. place,
      toml = USES_LIBRARY .. "\nsettings = { is_due = false }",
      ["scripts/other.lua"] = fail .. "fail()",
      ["scripts/menu.lua"] = fail .. "return { scene = function() fail() return ms.scene {} end }",
    },
    good = {
      modder.in_play [[require("lib:main").each_tick(function() probe.served = ms.time.tick end)]],
      toml = USES_LIBRARY,
    },
    around = [[ms.mod.wrap(rules, "points", function(original) return original() end)]],
    shiny = modder.in_build "scene:add(ms.rect {}):run(ms.by { x = math.random(9), duration = 1 })",
  })
end

-- The game uses all that the mod may have replaced, and counts the ticks in which it got the right results.
local function keep_count(t)
  local counts, enemy = { handler = 0, task = 0 }, t.scene:find("enemy")
  t.scene:find("hero"):on("late_update", function()
    counts.handler = counts.handler + _G.tally() * enemy:hit(0) / 4 + rules.total() - 11
    ms.emit("ping")
    for _, hook in ipairs(rules.hooks) do
      hook()
    end
    return rules.hooks.absent
  end)
  t.scene:task(function()
    while true do
      counts.task = counts.task + rules.echo(1)
      ms.wait()
    end
  end)
  return counts
end

local function play(t, seed)
  math.randomseed(seed + math.random(1e6))
  local is_on, due = { around = true, shiny = true }, math.random(4, TICKS - 8)
  for tick = 1, TICKS do
    probe.is_due = tick >= due
    local id = math.random(2) == 1 and "around" or "shiny"
    -- That runs the builds again, and with them any failure that is in one.
    if tick == due + 3 then
      ms.mod.configure("bad", "is_due", true)
    end
    if math.random(6) == 1 then
      is_on[id] = not is_on[id]
      ms.mod[is_on[id] and "enable" or "disable"](id)
    end
    t:press("space")
    t:click(50, 50)
    t:click(400, 400)
    t:step()
  end
  return is_on
end

local count = 0
for place_name, place in pairs(PLACES) do
  local code, may_lose = unpack(type(place) == "table" and place or { place, 0 })
  for failure_name, failure in pairs(FAILURES) do
    count = count + 1
    local seed = count
    it(("goes on after %s in %s"):format(failure_name, place_name), { allow_mod_failures = true }, function(t)
      install(t, failure[1], code)
      local counts = keep_count(t)
      local is_on = play(t, seed)

      expect(modder.problem("bad")).to_contain(failure[2])
      expect(modder.problem("bad")).to_contain("mods/bad/scripts/")
      for id, is_wanted in pairs { lib = true, good = true, around = is_on.around, shiny = is_on.shiny } do
        expect({ id, ms.mod.is_active(id), modder.problem(id) }).to_equal { id, is_wanted, "no problem" }
      end
      expect({ rules.word(), rules.lives, probe.served, ms.director.stack() }).to_equal {
        "game",
        3,
        TICKS,
        { "main" },
      }
      expect({ game.updates, game.timers, game.score, counts.task }).to_equal {
        TICKS,
        TICKS,
        10 * TICKS,
        TICKS,
      }
      expect(math.min(counts.handler, game.late_updates)).to_be_at_least(TICKS - may_lose)
      expect(counts.handler).to_be_at_most(TICKS)
    end)
  end
end
