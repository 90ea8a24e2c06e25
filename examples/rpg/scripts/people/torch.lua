-- The torch in the hero's hand, once the elder has given it.
local art = require "art"
local effects = require "effects"
local ms = require "moonstage"

---@class emberfall.Torch: ms.Entity, ms.Class
---@field parent emberfall.Hero
---@field stick ms.Sprite
---@field light emberfall.Firelight
---@overload fun(properties: table): emberfall.Torch
local Torch = ms.entity:extend { stick = false, light = false }

function Torch:init()
  self.stick = self:add(ms.sprite { image = art.things, frame = 7, y = -9 })
  self.stick:add(ms.sprite { image = art.flame, anchor_y = 1, y = -1 }):animate { fps = 12 }
  self.stick:add(effects.Cinders { y = -8, rate = 3, area_width = 2 })
  -- The light stays over his body, so that it is never inside a wall.
  self.light = self:add(effects.Firelight { color = "#ffb870", softness = 5, elevation = 26 })
end

function Torch:update()
  local hero = self.parent
  local is_dark = hero.parent.is_dark
  self.stick.visible, self.stick.x = hero:is_armed(), hero.sprite.flip_x and 7 or -7
  self.light.shadows = is_dark
  self.light.radius = is_dark and 160 or hero:is_armed() and 70 or 30
  self.light.strength = is_dark and 0.85 or 0.4
end

return Torch
