-- The base of all that walks. It is a round body at the feet, with a shadow and a sprite as children.
local art = require "art"
local ms = require "moonstage"

local PUSH_DRAG = 9

---@class emberfall.Actor: ms.Entity, ms.Class
---@field parent emberfall.Land
---@field sheet ms.Image
---@field feet number Where it stands in a frame, as a fraction of the height.
---@field girth number The radius of its body.
---@field team string Its collision layer.
---@field blocked_by string[]
---@field sprite ms.Sprite
---@field heading_x number With `heading_y`, the direction that it walks in.
---@field heading_y number
---@field speed number
---@field push_x number With `push_y`, a velocity that dies away.
---@field push_y number
local Actor = ms.entity:extend {
  sheet = false,
  feet = 1,
  girth = 5,
  team = "default",
  blocked_by = { "default" },
  sprite = false,
  heading_x = 0,
  heading_y = 0,
  speed = 0,
  push_x = 0,
  push_y = 0,
}

function Actor:init()
  self.body = {
    type = "character",
    top_down = true,
    radius = self.girth,
    layer = self.team,
    mask = self.blocked_by,
    casts_shadow = false,
  }
  self:add(ms.sprite { image = art.shadow, scale = self.girth / 5 })
  self.sprite = self:add(ms.sprite { image = self.sheet, anchor_y = self.feet, y = 1, transient = true })
end

---@param dt number
function Actor:update(dt)
  self.velocity_x = self.heading_x * self.speed + self.push_x
  self.velocity_y = self.heading_y * self.speed + self.push_y
  local left = math.exp(-PUSH_DRAG * dt)
  self.push_x, self.push_y = self.push_x * left, self.push_y * left
end

---@param other { x: number, y: number }
---@return number
function Actor:distance_to(other)
  return math.sqrt((other.x - self.x) ^ 2 + (other.y - self.y) ^ 2)
end

---@param other { x: number, y: number }
---@return number x, number y
function Actor:direction_to(other)
  local distance = math.max(self:distance_to(other), 0.001)
  return (other.x - self.x) / distance, (other.y - self.y) / distance
end

---Turns towards the first corner of the way there.
---@param goal { x: number, y: number }
function Actor:head_for(goal)
  local path = self.parent:find_path(self.x, self.y, goal.x, goal.y, { radius = self.girth, closest = true })
  local corner = path and path[2]
  self.heading_x, self.heading_y = self:direction_to(corner and { x = corner[1], y = corner[2] } or goal)
end

function Actor:halt()
  self.heading_x, self.heading_y = 0, 0
end

---@param source { x: number, y: number }
---@param speed number
function Actor:recoil(source, speed)
  local x, y = self:direction_to(source)
  self.push_x, self.push_y = -x * speed, -y * speed
end

return Actor
