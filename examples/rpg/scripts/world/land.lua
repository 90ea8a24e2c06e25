-- The base of every place: a map that sorts what stands on it, and carries the hero's scent.
local Hero = require "people.hero"
local art = require "art"
local ms = require "moonstage"

local SCENT_RANGE = 280

---@class emberfall.Land: ms.Tilemap, ms.Class
---@field hero emberfall.Hero
---@field scent ms.FlowField The way to the hero, which all monsters share.
---@field entry_x number Where the hero starts, or comes out of a door.
---@field entry_y number
---@field is_dark boolean
---@field dusk ms.Color Its ambient light.
---@field motes ms.Color Of the specks in its air.
---@field reverb number
---@field footstep ms.Sound
---@field music ms.Sound
---@field intro number The seconds of its music that play only once.
local Land = ms.tilemap:extend {
  anchor_x = 0,
  anchor_y = 0,
  sort = "y",
  hero = false,
  scent = false,
  entry_x = 0,
  entry_y = 0,
  is_dark = false,
  dusk = "white",
  motes = "white",
  reverb = 0,
  footstep = false,
  music = false,
  intro = 0,
}

---@return emberfall.Hero
function Land:add_hero()
  self.hero = self:add(Hero { x = self.entry_x, y = self.entry_y })
  self:spread_scent()
  self:every(0.2, self.spread_scent)
  return self.hero
end

function Land:spread_scent()
  self.scent = self:flow_field(self.hero.x, self.hero.y, { range = SCENT_RANGE })
end

---Gives a scene its light, its air and its sound.
---@param scene ms.Scene
function Land:set_mood(scene)
  scene.ambient = self.dusk
  local air = scene:add(ms.layer { parallax = 1, z = 1 })
  air:add(ms.particles {
    image = art.spark,
    x = self.width / 2,
    y = self.height / 2,
    width = 3,
    height = 3,
    shape = "box",
    area_width = self.width,
    area_height = self.height,
    rate = self.width * self.height / 16000,
    speed = { 2, 9 },
    lifetime = { 3, 5 },
    color = self.motes,
    colors = { "#ffffff00", "white", "#ffffff50", "white", "#ffffff00" },
    blend = "add",
  })
  scene:on("show", function()
    ms.audio.play_music(self.music, { fade = 1, loop_start = self.intro })
    ms.audio.bus("music").low_pass = nil
    ms.audio.bus("sound").reverb = self.reverb
  end)
end

return Land
