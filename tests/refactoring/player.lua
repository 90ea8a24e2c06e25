-- Plays a game with scripted input.
local ms = require "moonstage"

-- Each is a key, the tick when it first goes down, for how long, and how often if it repeats. The pointer follows
-- the entity that it `points_at`.
local ROAM = { { "right", 5, 170, 330 }, { "left", 200, 110, 330 }, { "space", 10, 2, 17 } }
local INPUT = {
  breakout = {
    { "enter", 2, 1 },
    { "space", 20, 1, 25 },
    { "p", 240, 1 },
    { "escape", 258, 1 },
    points_at = "ball",
  },
  platformer = { { "enter", 2, 1 }, { "right", 5, 900 }, { "space", 150, 20, 55 } },
  shooter = {
    { "enter", 2, 1 },
    { "z", 5, 900 },
    { "up", 10, 24, 240 },
    { "down", 190, 24, 240 },
    { "x", 160, 1 },
  },
  globals = { { "down", 90, 20, 200 }, { "up", 170, 20, 200 }, unpack(ROAM) },
  class_library = ROAM,
  closures = { { "p", 130, 1, 90 }, unpack(ROAM) },
}

local Player = {}
Player.__index = Player

function Player.new(t)
  return setmetatable({ t = t, tick = 0, scenes = { t.scene }, input = INPUT[require("batch").game] }, Player)
end

function Player:step()
  for _, hold in ipairs(self.input) do
    local key, first, length, period = unpack(hold)
    local phase = self.tick >= first and (self.tick - first) % (period or 1e9)
    if phase == 0 then
      self.t:key_down(key)
    elseif phase == length then
      self.t:key_up(key)
    end
  end
  local target = self.input.points_at and self.t.scene:find(self.input.points_at)
  if target then
    self.t:pointer_move(target.x + 8, 500)
  end
  self.t:step()
  self.tick = self.tick + 1
  -- Only the top scene can be asked for, so those below it are remembered.
  local depth = #ms.director.stack()
  self.scenes = { unpack(self.scenes, 1, depth - 1) }
  self.scenes[depth] = self.t.scene
end

return Player
