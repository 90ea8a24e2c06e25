-- The base of all that a map's objects become, but for the hero.
local ms = require "moonstage"

---@class platformer.Thing: ms.Sprite, ms.Class
---@field res platformer.Assets
---@field object ms.MapObject What Tiled says about it.
---@field tag string Its animation in things.json.
---@field meet? fun(self: any, hero: platformer.Hero) Called in every tick that the hero overlaps it.
local Thing = ms.sprite:extend { res = false, object = false, tag = "" }

---Shows its animation.
function Thing:init()
  self.image = self.res.things
  self:animate { tag = self.tag }
end

---Goes to and fro along its object's line. The object's property `seconds` is the time for one way.
function Thing:patrol()
  local there, back = {}, {}
  for _, point in ipairs(self.object.points) do
    local place = { self.x + point[1], self.y + point[2] }
    table.insert(there, place)
    table.insert(back, 1, place)
  end
  local seconds = self.object.properties.seconds
  self:run(ms.loop {
    ms.path { points = there, duration = seconds, ease = "sine_in_out" },
    ms.path { points = back, duration = seconds, ease = "sine_in_out" },
  })
end

return Thing
