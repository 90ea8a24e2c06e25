local ms = require "moonstage"
local new_journal = require "support.journal"
local stage = require "support.stage"

local director, expect_colors, expect_near = ms.director, stage.expect_colors, stage.expect_near
local BLACK, WHITE, RED, GREEN, BLUE = "#000000", "#ffffff", "#ff0000", "#00ff00", "#0000ff"

-- Every transition takes a second, so a tick of this length is a quarter of the way.
local QUARTER = 0.25

local function start(t, verb, name, options)
  options.duration = 1
  if verb == "pop" then
    director.pop(nil, options)
  else
    director[verb](name, nil, options)
  end
  t:step(1, 0)
end

before_each(function(t)
  t.scene.background = RED
  t.scene:add(stage.block(90, 70, 10, 10, WHITE))
  stage.define("blue", function(scene)
    scene.background = BLUE
    scene.hud:add(stage.block(0, 0, 200, 4, GREEN))
  end)
  stage.define("dialog", function(scene)
    scene:add(stage.block(0, 100, 200, 50, BLUE))
    scene:add(stage.block(0, 125, 200, 25, GREEN))
  end)
end)

describe("a pushed scene", function()
  it("hides the one below, and shows it with draw_below", function(t)
    director.push("dialog")
    t:step()
    expect_colors(t, { { 95, 75, BLACK }, { 50, 110, BLUE } })
    director.replace("dialog", nil, { draw_below = true })
    t:step()
    expect_colors(t, { { 95, 75, WHITE }, { 50, 50, RED }, { 50, 110, BLUE } })
    t.scene.background = { 0, 0, 0, 0.5 }
    expect_near({ t:pixel(50, 50) }, { 127.5, 0, 0 })
  end)
end)

describe("a fade", function()
  for color, steps in pairs {
    black = { { 127.5, 0, 0 }, { 0, 0, 0 }, { 0, 0, 127.5 }, { 0, 0, 255 } },
    white = { { 255, 127.5, 127.5 }, { 255, 255, 255 }, { 127.5, 127.5, 255 }, { 0, 0, 255 } },
  } do
    it("goes through " .. color, function(t)
      start(t, "replace", "blue", { transition = "fade", color = color ~= "black" and color or nil })
      expect_colors(t, { { 50, 50, RED } })
      for _, wanted in ipairs(steps) do
        t:step(1, QUARTER)
        expect_near({ t:pixel(50, 50) }, wanted)
      end
    end)
  end

  it("leaves the bars black", function(t)
    t:resize(300, 150)
    start(t, "replace", "blue", { transition = "fade", color = WHITE })
    t:step(2, QUARTER)
    expect_colors(t, { { 49, 50, BLACK }, { 50, 50, WHITE }, { 249, 50, WHITE }, { 250, 50, BLACK } })
  end)
end)

describe("a cross-fade", function()
  for ease, shares in pairs { linear = { 0.25, 0.5, 0.75, 1 }, quad_in = { 1 / 16, 0.25, 9 / 16, 1 } } do
    it("mixes the two pictures: " .. ease, function(t)
      start(t, "replace", "blue", { transition = "cross_fade", ease = ease })
      for _, share in ipairs(shares) do
        t:step(1, QUARTER)
        local old, new = 255 * (1 - share), 255 * share
        expect_near({ t:pixel(50, 50) }, { old, 0, new })
        expect_near({ t:pixel(50, 2) }, { old, new, 0 })
      end
    end)
  end

  it("brings an overlay in as one picture, over a scene that does not dim", function(t)
    start(t, "push", "dialog", { transition = "cross_fade", draw_below = true })
    t:step(2, QUARTER)
    expect_colors(t, { { 50, 50, RED }, { 95, 75, WHITE } })
    expect_near({ t:pixel(50, 140) }, { 127.5, 127.5, 0 })
  end)
end)

describe("a slide", function()
  -- After 40% of the way: 80 pixels across, or 60 down.
  for direction, rows in pairs {
    left = { { 119, 50, RED }, { 120, 50, BLUE }, { 10, 70, WHITE }, { 9, 70, RED }, { 120, 0, GREEN } },
    right = { { 79, 50, BLUE }, { 80, 50, RED }, { 170, 70, WHITE }, { 169, 70, RED }, { 79, 0, GREEN } },
    up = { { 50, 89, RED }, { 50, 90, GREEN }, { 50, 94, BLUE }, { 90, 10, WHITE }, { 90, 9, RED } },
    down = { { 50, 59, BLUE }, { 50, 60, RED }, { 90, 130, WHITE }, { 90, 129, RED }, { 50, 0, BLUE } },
  } do
    it("moves both scenes " .. direction, function(t)
      start(t, "replace", "blue", { transition = "slide", direction = direction })
      t:step(1, 0.4)
      expect_colors(t, rows)
      t:step(1, 0.6)
      expect_colors(t, { { 0, 3, GREEN }, { 0, 4, BLUE }, { 199, 149, BLUE }, { 95, 75, BLUE } })
    end)
  end

  it("follows a function as its ease, and goes right for pop", function(t)
    director.push("blue")
    start(t, "pop", nil, {
      transition = "slide",
      ease = function(progress)
        return progress ^ 3
      end,
    })
    t:step(2, QUARTER)
    expect_colors(t, { { 24, 50, RED }, { 25, 50, BLUE } })
  end)

  it("moves only the overlay", function(t)
    start(t, "push", "dialog", { transition = "slide", draw_below = true })
    t:step(1, QUARTER)
    expect_colors(t, { { 90, 70, WHITE }, { 89, 70, RED }, { 149, 110, RED }, { 150, 110, BLUE } })
  end)

  it("stays out of the bars, and shows nothing from beyond a scene's edge", function(t)
    t:resize(300, 150)
    t.scene:add(stage.block(200, 0, 50, 150, WHITE))
    start(t, "push", "dialog", { transition = "slide" })
    t:step(2, QUARTER)
    expect_colors(t, { { 45, 75, BLACK }, { 149, 50, RED }, { 150, 50, BLACK }, { 250, 110, BLACK } })
  end)

  for when, ticks in pairs { ["half way"] = 30, ["just before its end"] = 59, ["on its last tick"] = 60 } do
    it("that is turned back " .. when .. " leaves the first scene in place, taking input", function(t)
      t:step()
      local journal, first = new_journal(), t.scene
      local function watch(scene, name)
        for _, event in ipairs { "show", "hide", "dispose", "key_down" } do
          scene:on(event, journal:note(name .. "." .. event))
        end
      end
      watch(first, "a")
      first:children()[1]:on("pointer_down", journal:note("click"))
      stage.define("second", function(scene)
        scene.background = BLUE
        watch(scene, "b")
      end)
      start(t, "push", "second", { transition = "slide" })
      t:step(ticks - 1)
      director.pop(nil, { transition = "slide", duration = 1 })
      t:step()
      -- The picture does not jump.
      local edge = math.floor(200 * (1 - ticks / 60))
      expect_colors(t, { { math.max(edge - 2, 0), 50, ticks < 60 and RED or BLUE }, { edge + 2, 50, BLUE } })
      expect(t:step_until(function()
        return not director.in_transition()
      end)).to_be(ticks)
      expect_colors(t, { { 89, 70, RED }, { 90, 70, WHITE }, { 99, 79, WHITE }, { 199, 149, RED } })
      t:click(90.5, 70.5)
      t:press("a")
      t:step()
      expect(journal:take()).to_be("a.hide b.show b.hide a.show b.dispose click a.key_down")
    end)
  end
end)
