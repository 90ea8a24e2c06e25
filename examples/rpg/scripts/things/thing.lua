-- The base of what stands on the ground, and that the hero may use.
local art = require "art"
local ms = require "moonstage"

---@class emberfall.Thing: ms.Sprite, ms.Class
---@field parent emberfall.Land
---@field verb string|false What the prompt offers, as the end of a `verb-` message's id. False if it cannot be used.
---@field prompt_height number
local Thing = ms.sprite:extend { image = art.things, anchor_y = 1, verb = false, prompt_height = 24 }

return Thing
