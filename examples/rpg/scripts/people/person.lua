-- An actor whose sheet has a row for each of down, up and sideways.
local Actor = require "actor"

-- The frames within a row, counted from 0.
local POSES = {
  idle = { first = 0, last = 1, fps = 2 },
  walk = { first = 2, last = 5, fps = 9 },
  swing = { first = 6, last = 9, fps = 16, count = 1 },
}

---@class emberfall.Person: emberfall.Actor
---@field first_frame integer
---@field row_length integer
---@field facing_x number
---@field facing_y number
local Person = Actor:extend { first_frame = 1, row_length = 6, facing_x = 0, facing_y = 1 }

---Starts a pose's animation, in the direction that it faces.
---@param name string
---@return ms.Handle?
function Person:pose(name)
  local is_sideways = math.abs(self.facing_x) > math.abs(self.facing_y) - 0.1
  local row = is_sideways and 2 or self.facing_y < 0 and 1 or 0
  local pose, start = POSES[name], self.first_frame + row * self.row_length
  self.sprite.flip_x = is_sideways and self.facing_x < 0
  if pose.count or self.sprite.data.showing ~= start + pose.first then
    self.sprite.data.showing = start + pose.first
    return self.sprite:animate {
      first = start + pose.first,
      last = start + pose.last,
      fps = pose.fps,
      count = pose.count,
    }
  end
end

---@return boolean
function Person:is_walking()
  return self.heading_x ~= 0 or self.heading_y ~= 0
end

---Walks or stands, as its heading says.
function Person:show_heading()
  if self:is_walking() then
    local length = math.sqrt(self.heading_x ^ 2 + self.heading_y ^ 2)
    self.facing_x, self.facing_y = self.heading_x / length, self.heading_y / length
  end
  self:pose(self:is_walking() and "walk" or "idle")
end

return Person
