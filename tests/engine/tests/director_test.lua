local ms = require "moonstage"
local new_journal = require "support.journal"
local stage = require "support.stage"

local director = ms.director
local journal

local function watch(scene, name)
  for _, event in ipairs { "show", "resize", "hide", "dispose" } do
    scene:on(event, journal:note(name .. "." .. event))
  end
end

local function names()
  return table.concat(director.stack(), " ")
end

before_each(function(t)
  journal = new_journal()
  for _, name in ipairs { "a", "b", "c" } do
    stage.define(name, function(scene, _, params)
      scene.data.params = params
      watch(scene, name)
    end)
  end
  t:step()
  watch(t.scene, "main")
end)

describe("a change of scene", function()
  it("lands at the end of the tick, with its params", function(t)
    local main, params = t.scene, { level = 3 }
    main:after(0, function()
      director.push("a", params)
    end)
    main:on("late_update", function()
      journal:note("late:" .. names())()
    end)
    t:step()
    expect(journal:take()).to_be("late:main main.hide a.show a.resize")
    expect(names()).to_be("main a")
    expect(director.scene().data.params).to_be(params)
    expect(main.alive).to_be_true()
  end)

  it("hides the old, shows and resizes the new, and then disposes of the old", function(t)
    local main = t.scene
    local child = main:add(ms.entity {})
    director.replace("a")
    t:step()
    expect(journal:take()).to_be("main.hide a.show a.resize main.dispose")
    expect({ names(), main.alive, child.alive }).to_equal { "a", false, false }
  end)

  it("hands the result of pop to the scene below, which hears the size it missed", function(t)
    local heard = {}
    t.scene.scaling = "expand"
    t.scene:on("show", function(_, result)
      heard.result = result
    end)
    t.scene:on("resize", function(_, width, height)
      heard.size = { width, height }
    end)
    director.push("a")
    t:step()
    t:resize(400, 150)
    journal:take()
    director.pop(false)
    t:step()
    expect(journal:take()).to_be("a.hide main.show main.resize a.dispose")
    expect(heard).to_equal { result = false, size = { 400, 150 } }
  end)

  it("lands with others of its tick in the order asked for", function(t)
    director.push("a")
    director.replace("b")
    director.push("c")
    director.pop()
    t:step()
    expect(names()).to_be("main b")
    expect(journal:take()).to_be(
      "main.hide a.show a.resize a.hide b.show b.resize a.dispose"
        .. " b.hide c.show c.resize c.hide b.show b.resize c.dispose"
    )
  end)

  it("keeps the old scene, frozen, until its transition ends", function(t)
    local runner = t.scene:add(ms.entity { velocity_x = 8 })
    director.replace("a", nil, { transition = "fade", duration = 0.5 })
    t:step(4, 0.125)
    expect(journal:take()).to_be("main.hide a.show a.resize")
    expect({ director.in_transition(), runner.x }).to_equal { true, 1 }
    t:step(1, 0.125)
    expect(journal:take()).to_be("main.dispose")
    expect({ director.in_transition(), runner.alive }).to_equal { false, false }
  end)

  it("ends its transition while the game's time stands still", function(t)
    ms.time.scale = 0
    director.push("a", nil, { transition = "slide", duration = 0.5 })
    t:step()
    expect(t:step_until(function()
      return not director.in_transition()
    end)).to_be(30)
  end)
end)

describe("the scene below", function()
  for _, runs in ipairs { false, true } do
    it((runs and "runs with" or "is frozen without") .. " update_below, and gets no input", function(t)
      local runner = t.scene:add(stage.block(0, 0, 100, 100))
      runner:on("pointer_down", journal:note("pointer"))
      t.scene:on("key_down", journal:note("key"))
      director.push("a", nil, { draw_below = true, update_below = runs })
      t:step()
      journal:take()
      runner.velocity_x = 8
      runner:after(0.125, journal:note("timer"))
      t:click(50, 50)
      t:press("a")
      t:step(2, 0.125)
      expect({ runner.x, journal:take() }).to_equal(runs and { 2, "timer" } or { 0, "" })
    end)
  end

  it("still runs when its overlay is replaced, unless the new one says otherwise", function(t)
    local runner = t.scene:add(ms.entity { velocity_x = 8 })
    director.push("a", nil, { update_below = true })
    director.replace("b")
    t:step(2, 0.125)
    director.replace("c", nil, { update_below = false })
    t:step(5, 0.125)
    expect(runner.x).to_be(3)
  end)
end)

describe("an unattached entity", function()
  it("ends with the scene that made it", function(t)
    local mine, theirs = ms.entity {}, nil
    stage.define("maker", function()
      theirs = ms.entity {}
    end)
    director.push("maker")
    t:step()
    expect(theirs.alive).to_be_true()
    director.pop()
    t:step()
    expect({ mine.alive, theirs.alive }).to_equal { true, false }
  end)

  it("ends with the scene that last held it", function(t)
    local main, lent = t.scene, ms.entity {}
    director.push("a")
    t:step()
    local given = main:add(ms.entity {})
    given:detach()
    t.scene:add(lent):detach()
    director.pop()
    t:step()
    expect({ lent.alive, given.alive }).to_equal { false, true }
  end)

  it("belongs to the scene whose update handler made it, when two scenes run", function(t)
    local made = {}
    local function make(scene)
      made[scene.name or "main"] = ms.entity {}
    end
    t.scene:on("update", make)
    director.push("a", nil, { update_below = true })
    t:step()
    t.scene:on("update", make)
    director.pop()
    t:step()
    expect({ main = made.main.alive, a = made.a.alive }).to_equal { main = true, a = false }
  end)
end)

describe("a change that cannot be made", function()
  it("names an unknown scene at once", function(t)
    expect(function()
      director.push("nowhere")
    end).to_fail("nowhere")
    t:step()
    expect({ names(), journal:take() }).to_equal { "main", "" }
  end)

  it("lets only the first of a tick's inputs close a scene", function(t)
    local function open_menu(pops)
      stage.define("menu", function(menu)
        menu:on("key_down", pops)
        menu:on("update", function()
          return ms.input.pressed("b") and director.pop()
        end)
      end)
      director.push("menu")
      director.push("menu")
      t:step(2)
    end
    open_menu(function()
      director.pop()
    end)
    t:press("a")
    t:press("b")
    t:step()
    expect(#director.stack()).to_be(2)

    open_menu(function()
      director.pop()
      director.pop()
    end)
    t:press("a")
    t:press("c")
    t:step()
    expect(#director.stack()).to_be(2)
  end)

  it("refuses to pop the last scene, counting the changes that are waiting", function(t)
    expect(director.pop).to_fail("last scene")
    director.push("a")
    director.pop()
    expect(director.pop).to_fail("last scene")
    t:step()
    expect(names()).to_be("main")
  end)

  for _, fault in ipairs { "resources", "missing.png", "scene", "populate" } do
    for _, is_handled in ipairs { true, false } do
      it(
        ("leaves no trace of a fault in %s, %s on_error"):format(fault, is_handled and "with" or "without"),
        function(t)
          local function reach(step)
            ms.entity {}
            assert(step ~= fault, "broken " .. step)
          end
          local module = stage.define("broken", function(scene, res)
            watch(scene, "broken")
            scene:add(ms.sprite { image = res.sheet })
            reach("scene")
          end, function(load)
            local res = { sheet = load.sheet("island.png", { columns = 2 }) }
            res.other = load.image(fault == "missing.png" and fault or "fading.png")
            reach("resources")
            return res
          end)
          function module.populate()
            reach("populate")
          end

          local main, runner = t.scene, t.scene:add(ms.entity {})
          local before, messages = stage.counts(t), {}
          director.replace("broken", nil, {
            transition = "fade",
            on_error = is_handled and function(message)
              table.insert(messages, message)
            end or nil,
          })
          local wanted = fault == "missing.png" and fault or "broken " .. fault
          if is_handled then
            t:step()
            expect(messages).to_have_length(1)
            expect(messages[1]).to_contain(wanted)
          else
            expect(function()
              t:step()
            end).to_fail(wanted)
          end
          runner.velocity_x = 8
          t:step(1, 0.125)
          expect(t.scene).to_be(main)
          expect({ runner.x, journal:take(), director.in_transition() }).to_equal { 1, "", false }
          expect(stage.counts(t)).to_equal(before)
        end
      )
    end
  end
end)

describe("random changes and transitions", function()
  for seed = 1, 8 do
    it("pair every show with a hide, and leave nothing behind: seed " .. seed, { seed = seed }, function(t)
      local before, lives, model, shown = stage.counts(t), {}, {}, nil
      stage.define("level", function(scene, res, life)
        scene:add(ms.sprite { image = res.sheet })
        ms.entity {}
        scene:on("show", function()
          expect({ shown == nil, life.disposals }).to_equal { true, 0 }
          shown, life.shows = life, life.shows + 1
        end)
        scene:on("hide", function()
          expect(shown).to_be(life)
          shown = nil
        end)
        scene:on("dispose", function()
          expect(shown).never.to_be(life)
          life.disposals = life.disposals + 1
        end)
      end, function(load)
        return { sheet = load.sheet("island.png", { columns = 2 ^ math.random(0, 3), rows = 2 }) }
      end)

      local function change()
        local kind = ({ "fade", "cross_fade", "slide" })[math.random(4)]
        local options = { transition = kind, duration = kind and math.random(0, 6) / 60 }
        local verb = #model == 0 and "push" or ({ "push", "replace", "pop", "pop" })[math.random(4)]
        if verb ~= "push" then
          table.remove(model)
        end
        if verb == "pop" then
          return director.pop(nil, options)
        end
        local life = { shows = 0, disposals = 0 }
        lives[#lives + 1], model[#model + 1] = life, life
        options.draw_below, options.update_below = math.random(2) == 1, math.random(2) == 1
        director[verb]("level", life, options)
      end

      for round = 1, 100 do
        for _ = 1, math.random(3) do
          change()
        end
        t:step(math.random(7))
        expect(shown).to_be(model[#model])
        expect(director.stack()).to_have_length(#model + 1)
        if round % 10 == 0 then
          -- Drawing must not meet a scene that has been disposed of.
          expect(t:stats().entities).to_be_at_least(before.entities + #model)
        end
      end
      for _ = 1, #model do
        director.pop()
      end
      t:step(8)
      expect(shown).to_be_nil()
      for _, life in ipairs(lives) do
        expect({ life.shows > 0, life.disposals }).to_equal { true, 1 }
      end
      expect(stage.counts(t)).to_equal(before)
    end)
  end
end)
