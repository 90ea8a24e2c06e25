-- The first pass, with fresh_main.lua as the game's main.lua. It prints the digests of each control, which is a run
-- with no edit, and for each trial a sum of the digests of a fresh start of its edited files.
local Player = require "player"
local batch = require "batch"
local plan = require "plan"
local report = require "report"
local view = require "oracle.view"

local function control(t, world)
  local player, digests = Player.new(t), {}
  for tick = 1, plan.LONGEST do
    player:step()
    digests[tick] = view.digest(player.scenes)
    if batch.is_shown then
      report.detail("control " .. tick, view.describe(player.scenes))
    end
  end
  print(("control %d %s"):format(world, table.concat(digests, " ")))
end

-- Prints nothing for a game that fails, or that reaches an unused draw in play after the edits, or never.
local function fresh_start(t, seed)
  local start = package.loaded.fresh_start
  local player, trial, sum = Player.new(t), start.trial, 0
  for tick = 1, trial[1].kind.has_effect and trial[1].tick or trial.last_tick do
    player:step()
    if plan.is_compared(trial, tick) then
      sum = view.mix(sum, view.digest(player.scenes))
    end
  end
  for _, edit in ipairs(trial) do
    if edit.kind.name == "random_draw" and (start.last_draw or math.huge) >= edit.tick then
      return
    end
  end
  print(("fresh %d %d"):format(seed, sum))
end

local has_control = {}
for _, seed in ipairs(batch.seeds) do
  local world = plan.world(seed)
  if not has_control[world] then
    has_control[world] = true
    it("plays world " .. world, { seed = world }, function(t)
      control(t, world)
    end)
  end
  it("starts trial " .. seed, { seed = world, save = { trial = seed } }, function(t)
    fresh_start(t, seed)
  end)
end
