-- A ship shoots at rocks and raiders, which are instances of the game's own classes.
local actors = require "actors"
local class = require "class"
local ms = require "moonstage"

local RAID_SECONDS = 0.8

local World = class("World")

function World:initialize(stage)
  self.stage, self.actors = stage, {}
  self.score = 0
  self.medals = {
    { caption = "Bronze", needs = 10, is_won = false, won_at = 0 },
    { caption = "Silver", needs = 60, is_won = false, won_at = 0 },
    { caption = "Gold", needs = 400, is_won = false, won_at = 0 },
  }
  self.ship = actors.Ship(self)
  for index = 1, 10 do
    actors.Rock(self, 50 + index * 62, 380 - index % 2 * 70, index % 3 == 0 and 2 or 1)
  end
  self.status = stage.hud:add(ms.text { name = "status", x = 400, y = 20 })
  self.shelf = stage.hud:add(ms.text { name = "shelf", x = 400, y = 50 })
end

function World:award(bounty)
  self.score = self.score + bounty
  for _, medal in ipairs(self.medals) do
    if not medal.is_won and self.score >= medal.needs then
      medal.is_won, medal.won_at = true, ms.time.tick
    end
  end
end

function World:act(dt)
  local survivors = {}
  for _, actor in ipairs(self.actors) do
    if not actor.is_gone then
      actor:act(dt)
    end
  end
  for _, actor in ipairs(self.actors) do
    if not actor.is_gone then
      survivors[#survivors + 1] = actor
    end
  end
  self.actors = survivors
end

function World:report()
  local ship, shots = self.ship, actors.Shot.static.made
  self.status.text = ("score %d  hull %d  left %d  fired %d"):format(
    self.score,
    ship.hull,
    ship.ammunition,
    shots
  )
  local parts = {}
  for index, medal in ipairs(self.medals) do
    parts[index] = medal.caption .. (medal.is_won and " at " .. medal.won_at or " not yet")
  end
  self.shelf.text = table.concat(parts, ", ")
end

local game = {}

function game.scene()
  local scene = ms.scene { background = "#080818" }
  local world = World(scene)
  scene:on("update", function(_, dt)
    world:act(dt)
    world:report()
  end)
  scene:every(RAID_SECONDS, function()
    actors.Raider(world, world.ship.look.x + math.random(-60, 140))
  end)
  return scene
end

return game
