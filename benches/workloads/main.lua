-- The benchmark's workloads, each an ordinary game. benches/run changes the next line to choose one.
local WORKLOAD, COUNT = "script", 100000

local ms = require "moonstage"

local game = {}

---@param load ms.Load
function game.resources(load)
  return { disc = load.image("disc.png") }
end

---@param res { disc: ms.Image }
function game.scene(res)
  local scene = ms.scene {}
  local fill = require("engine")[WORKLOAD] or require("handlers")[WORKLOAD]
  fill(scene, COUNT, res.disc)
  return scene
end

return game
