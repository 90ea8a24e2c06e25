-- Stands in for the game's main.lua, and starts the game as a trial's edits leave it, with no reload involved.
package.path = package.path .. ";tests/?.lua"

local files = require "files"
local harmless = require "edits.harmless"
local ms = require "moonstage"
local plan = require "plan"

local seed = ms.save.get("trial")
local trial = seed and plan.make(seed)
local start = { trial = trial }
package.loaded.fresh_start = start

-- An unused draw would change a fresh start by design, so here it only tells when it is reached.
function start.draw()
  start.last_draw = ms.time.tick
end

local DRAW = harmless.DRAW:gsub("%p", "%%%0")
for path, text in pairs(trial and trial.final or files.sources()) do
  local name = path:match("^scripts/(.*)%.lua$"):gsub("/", ".")
  package.preload[name] =
    assert(loadstring((text:gsub(DRAW, "package.loaded.fresh_start.draw()")), "@" .. path))
end

return package.preload.main("main")
