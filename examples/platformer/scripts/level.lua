-- One level: a map, what its objects become, and where the game goes when the hero wins or loses.
local Hero = require "hero"
local assets = require "assets"
local enemies = require "enemies"
local hud = require "hud"
local landscape = require "landscape"
local menu = require "menu"
local ms = require "moonstage"
local props = require "props"
local settings = require "settings"
local touch = require "touch"

local GRAVITY = 900
local POINTS_PER_HEART = 100

-- By an object's class in Tiled.
local CLASSES = {
  hero = Hero,
  bee = enemies.Bee,
  beetle = enemies.Beetle,
  hedgehog = enemies.Hedgehog,
  thorns = enemies.Thorns,
  flag = props.Flag,
  gem = props.Gem,
  heart = props.Heart,
  lantern = props.Lantern,
  lift = props.Lift,
  mushroom = props.Mushroom,
  sign = props.Sign,
}

local level = { resources = assets.load }

---@param land ms.Tilemap
---@param res platformer.Assets
local function spawn_objects(land, res)
  local makers = {}
  for name, class in pairs(CLASSES) do
    makers[name] = function(object)
      local own_name = object.name ~= "" and object.name or name .. " " .. object.id
      return class { name = own_name, x = object.x, y = object.y, object = object, res = res }
    end
  end
  land:spawn(makers, "things")
end

---@param scene ms.Scene
---@param hero platformer.Hero
local function listen_for_menus(scene, hero)
  local function pause()
    if hero.state == "playing" then
      ms.director.push("screens.pause", nil, { draw_below = true })
    end
  end
  menu.make_way(scene)
  scene:on("blur", pause)
  scene:on("action_down", function(_, e)
    if e.action == "pause" then
      pause()
    end
  end)
  scene:on("show", function(_, choice)
    if choice == "again" then
      ms.director.replace("level", nil, menu.FADE)
    elseif choice == "title" then
      ms.director.replace("main", nil, menu.FADE)
    end
  end)
end

---@param res platformer.Assets
---@param params { number: integer?, score: integer?, hearts: integer? } Without them, a new game starts.
---@return ms.Scene
function level.scene(res, params)
  local number = params.number or 1
  local map = res.levels[number]
  local scene = ms.scene { gravity_y = GRAVITY }
  local land = landscape.add(scene, map)
  spawn_objects(land, res)

  ---@type platformer.Hero
  local hero = scene:find("hero")
  hero.score, hero.hearts = params.score or hero.score, params.hearts or hero.hearts
  hero:on_overlap(land, hero.run_into)
  scene.camera:follow(hero, { smoothing = 0.15, dead_zone_width = 24, dead_zone_height = 32, offset_x = 32 })

  ---@param has_won boolean
  local function finish(has_won)
    local outcome = { has_won = has_won, score = hero.score, best = ms.save.get("best", 0) }
    ms.save.set("best", math.max(outcome.score, outcome.best))
    ms.director.push("screens.ending", outcome, { draw_below = true, update_below = true })
  end

  hero:on("hurt", function()
    if settings.get("shake") then
      scene.camera:shake(4)
    end
  end)
  hero:on("lost", function()
    finish(false)
  end)
  hero:on("arrived", function()
    hero.score = hero.score + hero.hearts * POINTS_PER_HEART
    if number == #res.levels then
      finish(true)
    else
      ms.director.replace(
        "level",
        { number = number + 1, score = hero.score, hearts = hero.hearts },
        menu.FADE
      )
    end
  end)

  hud.add(scene, res, hero)
  hud.announce(scene, res, map.properties.title)
  touch.add_controls(scene, res)
  listen_for_menus(scene, hero)
  scene:on("show", function()
    ms.audio.play_music(res.theme, { fade = 1 })
  end)
  return scene
end

return level
