-- A game in progress as plain data, which goes from scene to scene and into the save.
local menu = require "ui.menu"
local ms = require "moonstage"

---@class emberfall.Journey
---@field seed integer For the cave.
---@field place string Where the hero is.
---@field lands table<string, table> Each place that he has been to, as he left it.
---@field hero? table
---@field arrival? { x: number?, y: number? } Where he comes in. Empty for the place's door.

local journey = {}

---@param state emberfall.Journey
local function play(state)
  ms.director.replace("scenes.play", state, menu.FADE)
end

---@param before emberfall.Journey
---@param land emberfall.Land
---@return emberfall.Journey
local function capture(before, land)
  local lands = {}
  for name, data in pairs(before.lands) do
    lands[name] = data
  end
  lands[land.name] = ms.save.capture(land)
  return { seed = before.seed, place = land.name, lands = lands, hero = ms.save.capture(land.hero) }
end

---Brings a land that has just been built, and its hero, up to date.
---@param state emberfall.Journey
---@param land emberfall.Land
function journey.restore(state, land)
  if state.lands[land.name] then
    ms.save.restore(land, state.lands[land.name])
  end
  if state.hero then
    ms.save.restore(land.hero, state.hero)
  end
end

---@param state emberfall.Journey
---@param land emberfall.Land
function journey.save(state, land)
  ms.save.set("journey", capture(state, land))
  ms.save.set("postcard", { place = land.name, picture = ms.save.thumbnail(336) })
end

---What the title shows of the save.
---@return { place: string, picture: string? }?
function journey.postcard()
  return ms.save.get("postcard")
end

---@param state emberfall.Journey
---@param land emberfall.Land The one to leave.
---@param place string
---@param x? number
---@param y? number
function journey.travel(state, land, place, x, y)
  local after = capture(state, land)
  after.place, after.arrival = place, { x = x, y = y }
  play(after)
end

---@return boolean
function journey.is_saved()
  return ms.save.get("journey") ~= nil
end

function journey.start()
  play { seed = math.random(1000000), place = "Village", lands = {} }
end

function journey.resume()
  if journey.is_saved() then
    play(ms.save.get("journey"))
  else
    journey.start()
  end
end

return journey
