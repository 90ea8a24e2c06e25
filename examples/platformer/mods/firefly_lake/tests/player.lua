-- Plays through the keyboard alone. Places are columns and rows, as Tiled shows them.
local TILE = 16

local Player = {}
Player.__index = Player

function Player.new(t)
  return setmetatable({ t = t, hero = t.scene:find("hero"), way = false }, Player)
end

-- Holds "left" or "right", or with false neither.
function Player:face(way)
  if way ~= self.way then
    if self.way then
      self.t:key_up(self.way)
    end
    if way then
      self.t:key_down(way)
    end
    self.way = way
  end
end

-- Heads for an x, and brakes in time. Returns whether it stands there.
function Player:steer(x)
  local speed = self.hero.velocity_x
  local miss = x - self.hero.x - speed * math.abs(speed) / 1800
  self:face(math.abs(miss) > 2 and (miss > 0 and "right" or "left"))
  return not self.way and speed == 0
end

function Player:walk_to(column)
  self.t:step_until(function()
    return self:steer(column * TILE)
  end, 900)
end

function Player:run_to(column)
  self:face("right")
  self.t:step_until(function()
    return self.hero.x >= column * TILE or self.hero.state ~= "playing"
  end, 900)
end

-- Makes a full jump, to a column or onto an entity.
function Player:jump_to(target)
  self.t:key_down("space")
  self.t:step(2)
  self.t:step_until(function()
    self:steer(type(target) == "number" and target * TILE or target.alive and target.x or self.hero.x)
    return self.hero.body.on_floor
  end, 300)
  self.t:key_up("space")
  self.t:step()
end

function Player:wait_until(condition)
  self:face(false)
  self.t:step_until(condition, 900)
end

function Player:wait_for(entity, column, row)
  self:wait_until(function()
    return math.abs(entity.x - column * TILE) + math.abs(entity.y - row * TILE) < TILE / 2
  end)
end

function Player:stomp(enemy)
  self:wait_until(function()
    return enemy.way < 0 and enemy.x - self.hero.x < 2.5 * TILE
  end)
  self:jump_to(enemy)
end

-- Hops on the mushroom at one column, and flies to another.
function Player:bounce(column, to_column)
  self:walk_to(column)
  self.t:press("space")
  self:wait_until(function()
    return self.hero.velocity_y < -400
  end)
  self:jump_to(to_column)
end

function Player:finish()
  local scene = self.t.scene
  self:run_to(math.huge)
  self:wait_until(function()
    return self.t.scene ~= scene
  end)
end

return Player
