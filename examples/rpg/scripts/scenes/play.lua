-- One place, with the hero in it, and where the game goes when he leaves, rests, falls or wins.
local Cave = require "world.cave"
local Outdoors = require "world.outdoors"
local hud = require "ui.hud"
local journey = require "journey"
local menu = require "ui.menu"
local minimap = require "ui.minimap"
local ms = require "moonstage"
local pointer = require "ui.pointer"
local speech = require "ui.speech"

local play = {}

---Nearly stops the world for an instant when a blow lands.
---@param scene ms.Scene
---@param world ms.Entity
---@param hero emberfall.Hero
local function feel_blows(scene, world, hero)
  hero:on("impact", function(_, strength)
    scene.camera:shake(strength, 0.2)
    world.time_scale = 0.02
    scene:after(0.03 + strength * 0.015, function()
      world.time_scale = 1
    end)
  end)
end

---Stops the world under the pause menu or the bag.
---@param scene ms.Scene
---@param hero emberfall.Hero
local function add_menus(scene, hero)
  local function open(name)
    if not hero.is_busy then
      hero.is_busy, scene.time_scale, ms.audio.bus("music").low_pass = true, 0, 500
      ms.director.push("scenes." .. name, { hero = hero }, menu.OVER)
    end
  end
  hud.add_buttons(scene, open)
  menu.hide_when_covered(scene)
  scene:on("action_down", function(_, e)
    if e.action == "pause" or e.action == "bag" then
      open(e.action)
    end
  end)
  scene:on("blur", function()
    open("pause")
  end)
  scene:on("show", function()
    hero.is_busy, scene.time_scale = false, 1
  end)
end

---@param _ nil
---@param state emberfall.Journey
---@return ms.Scene
function play.scene(_, state)
  local scene = ms.scene {}
  local world = scene:add(ms.entity { name = "world" })
  ---@type emberfall.Land
  local land =
    world:add(state.place == "Cave" and Cave { seed = state.seed } or Outdoors { name = state.place })
  local hero = land:add_hero()
  journey.restore(state, land)
  if state.arrival then
    hero.x, hero.y = state.arrival.x or land.entry_x, state.arrival.y or land.entry_y
  end

  land:set_mood(scene)
  scene.listener = hero
  scene.camera.bounds = { 0, 0, land.width, land.height }
  scene.camera:follow(hero, { smoothing = 0.12, offset_y = -10 })

  hud.add(scene, hero)
  speech.add(scene, hero)
  pointer.add(scene, hero)
  add_menus(scene, hero)
  if land.is_dark then
    minimap.add(scene, land)
  end
  feel_blows(scene, world, hero)
  hero:emit("news", ms.tr("place-" .. state.place:lower()))

  hero:on("checkpoint", function()
    -- The hud stays out of the save's picture.
    scene.hud.visible = false
    journey.save(state, land)
    scene.hud.visible = true
  end)
  hero:on("leaving", function(_, place, x, y)
    journey.travel(state, land, place, x, y)
  end)
  hero:on("fallen", function()
    world.time_scale = 0.3
    scene:run(ms.to { ambient = "#300818", duration = 1.5 })
    scene:after(2, journey.resume)
  end)
  hero:on("won", function()
    scene:run(ms.to { ambient = "#58487c", duration = 3 })
    scene.camera:follow(scene:find("beacon"), { smoothing = 0.8, offset_y = -10 })
    ms.director.push("scenes.ending", { coins = hero.coins, seconds = math.floor(hero.seconds) }, menu.OVER)
  end)
  scene:on("show", function(_, choice)
    if choice == "title" or hero.goal == "done" then
      ms.director.replace("main", nil, menu.FADE)
    end
  end)
  return scene
end

return play
