-- A gardener picks flowers while bees come and go. State is in upvalues, coroutines and tasks.
local kit = require "kit"
local ms = require "moonstage"

local PACE = 140
local REACH = 34
local best_streak = 0

local function is_near(a, b)
  return math.abs(a.x - b.x) < REACH
end

local function plant(scene, x, gardener, on_picked)
  local growth = 0
  local flower = scene:add(ms.circle { x = x, y = 420 + math.random(-20, 20), radius = 6, color = "orange" })
  flower:on("update", function(_, dt)
    growth = growth + dt
    flower.radius = 6 + math.min(growth * 2, 10)
    if is_near(flower, gardener) and growth > 0.5 then
      on_picked(math.ceil(growth))
      flower:destroy()
    end
  end)
end

local function release_bee(scene, tint, honey)
  local bee = scene:add(ms.circle { x = math.random(100, 700), y = 100, radius = 5, color = tint })
  bee:task(function()
    for trip = 1, 3 do
      ms.wait(bee:run(ms.by { x = math.random(-50, 50), y = 60, duration = 0.4 }))
      honey.change(trip)
    end
    bee:destroy()
  end)
end

local garden = {}

function garden.scene()
  local scene = ms.scene { background = "#204020" }
  local streak, weather = 0, "dawn"
  local last_spent = 0
  local honey = kit.counter(0)
  local next_tint = kit.dealer { "yellow", "white", "red" }
  local gardener = scene:add(ms.rect { name = "gardener", x = 40, y = 420, width = 18, height = 36 })
  local status = scene.hud:add(ms.text { x = 400, y = 20 })
  local sun = scene:add(ms.circle { x = 0, y = 70, radius = 20, color = "yellow" })

  local function picked(worth)
    streak = streak + 1
    best_streak = math.max(best_streak, streak)
    kit.purse.change(worth)
  end
  for index = 1, 9 do
    plant(scene, 40 + index * 75, gardener, picked)
  end

  local turn_sky = kit.script(function(sleep)
    local day = 0
    while true do
      day = day + 1
      for _, spell in ipairs { "sun", "wind", "rain" } do
        weather = spell .. " on day " .. day
        sun.x = (sun.x + 45) % 800
        sleep(25)
      end
      plant(scene, math.random(60, 740), gardener, picked)
    end
  end)

  scene:task(function()
    while true do
      ms.wait(0.5 + math.random() * 0.3)
      release_bee(scene, next_tint(), honey)
    end
  end)
  scene:on("update", function(_, dt)
    local steer = (ms.input.down("right") and 1 or 0) - (ms.input.down("left") and 1 or 0)
    gardener.x = gardener.x + steer * PACE * dt
    turn_sky()
    sun.radius = 20 + honey.amount() % 5
    local savings = "purse " .. kit.purse.summary() .. "  honey " .. honey.summary()
    status.text = ("%s  streak %d/%d  spent %d  %s"):format(savings, streak, best_streak, last_spent, weather)
  end)
  scene:on("key_down", function(_, e)
    if e.key == "p" then
      streak = 0
      ms.director.push("shop", { greeting = "Welcome" }, { draw_below = true, update_below = true })
    end
  end)
  scene:on("show", function(_, spent)
    last_spent = spent or last_spent
  end)
  return scene
end

return garden
