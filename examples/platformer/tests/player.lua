-- Plays as a person would: it looks at the game, and changes it only through the keyboard.
local enemies = require "enemies"

local TILE = 16

local Player = {}
Player.__index = Player

function Player.new(t)
  return setmetatable({ t = t, hero = t.scene:find("hero"), held = {} }, Player)
end

function Player:hold(key, is_down)
  if is_down ~= (self.held[key] or false) then
    self.held[key] = is_down
    self.t[is_down and "key_down" or "key_up"](self.t, key)
  end
end

-- Heads for an x, and lets go in time to stop there. Returns whether it has.
function Player:steer(x)
  local speed = self.hero.velocity_x
  local left_over = x - self.hero.x - speed * math.abs(speed) / 1800
  self:hold("right", left_over > 2)
  self:hold("left", left_over < -2)
  return math.abs(left_over) <= 2 and speed == 0
end

function Player:walk_to(column)
  self.t:step_until(function()
    return self:steer(column * TILE)
  end, 900)
end

-- Runs right, and does not slow down.
function Player:run_to(column)
  self:hold("left", false)
  self:hold("right", true)
  self.t:step_until(function()
    return self.hero.x >= column * TILE or self.hero.state ~= "playing"
  end, 900)
end

-- Jumps as high as it can, and steers for a column or an entity until it lands.
function Player:jump_to(target)
  self:hold("space", true)
  self.t:step(2)
  self.t:step_until(function()
    if type(target) == "number" or target.alive then
      self:steer(type(target) == "number" and target * TILE or target.x)
    else
      self:steer(self.hero.x)
    end
    return self.hero.body.on_floor
  end, 300)
  self:hold("space", false)
  self.t:step()
end

function Player:wait_until(condition)
  self:hold("left", false)
  self:hold("right", false)
  self.t:step_until(condition, 900)
end

-- Waits until a lift is within half a tile of a place.
function Player:wait_for(lift, column, row)
  self:wait_until(function()
    return math.abs(lift.x - column * TILE) + math.abs(lift.y - row * TILE) < TILE / 2
  end)
end

-- Waits for the nearest walking enemy on its right to come close, and returns it.
function Player:await_walker(distance)
  local found
  self:wait_until(function()
    for _, thing in ipairs(self.hero.parent:find_in(self.hero.x, self.hero.y - TILE, distance, 2 * TILE)) do
      found = thing:is(enemies.Beetle) and thing.way < 0 and thing or found
    end
    return found
  end)
  return found
end

function Player:stomp()
  self:jump_to(self:await_walker(32))
end

-- Jumps on the mushroom at one column, and steers for another once it has bounced.
function Player:bounce(column, to_column)
  self:walk_to(column)
  self.t:press("space")
  self.t:step_until(function()
    return self.hero.velocity_y < -400
  end, 60)
  self:jump_to(to_column)
end

-- Runs right until it has sunk or lost.
function Player:run_into_water()
  self:hold("left", false)
  self:hold("right", true)
  self.t:step_until(function()
    return self.hero.y > self.hero.parent.height or self.hero.state ~= "playing"
  end, 900)
  self:hold("right", false)
  self.t:step()
end

-- Runs to the flag, and waits for what comes next.
function Player:finish()
  local scene = self.t.scene
  self:run_to(math.huge)
  self:wait_until(function()
    return self.t.scene ~= scene
  end)
end

return Player
