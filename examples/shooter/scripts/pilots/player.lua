-- Turns the player's input into the submarine's orders. Dragging anywhere steers and fires.
local geometry = require("geometry")
local ms = require("moonstage")

---@class deeplight.Player: deeplight.Pilot
---@field pointer integer|false The mouse or finger that steers.
---@field ahead_x number How much of the drag the submarine has yet to follow.
---@field ahead_y number
---@overload fun(properties: table): deeplight.Player
local Player = ms.entity:extend {
  anchor_x = 0,
  anchor_y = 0,
  width = geometry.WIDTH,
  height = geometry.HEIGHT,
  pointer = false,
  ahead_x = 0,
  ahead_y = 0,
}

function Player:init()
  self:on("pointer_down", function(_, e)
    self.pointer = self.pointer or e.button == "left" and e.id
  end)
  -- The submarine copies the movement and does not go to the finger, which would hide it.
  self:on("drag", function(_, e)
    if e.id == self.pointer then
      self.ahead_x, self.ahead_y = self.ahead_x + e.dx, self.ahead_y + e.dy
    end
  end)
  self:on("pointer_up", function(_, e)
    if e.id == self.pointer and e.button == "left" then
      self.pointer, self.ahead_x, self.ahead_y = false, 0, 0
    end
  end)
end

---Takes as much of the drag as the submarine can follow in this tick, as a share of its full step.
---@param step number
---@return number x, number y
function Player:follow_drag(step)
  local length = math.max(geometry.length(self.ahead_x, self.ahead_y), step)
  local x, y = self.ahead_x / length, self.ahead_y / length
  self.ahead_x, self.ahead_y = self.ahead_x - x * step, self.ahead_y - y * step
  return x, y
end

---@param submarine deeplight.Submarine
---@return deeplight.Orders
function Player:orders(submarine)
  local x, y = ms.input.axis("steer_x"), ms.input.axis("steer_y")
  if self.pointer then
    x, y = self:follow_drag(submarine.speed * ms.time.dt)
  end
  return {
    x = x,
    y = y,
    fire = self.pointer ~= false or ms.input.down("fire"),
    flare = ms.input.pressed("flare"),
  }
end

return Player
