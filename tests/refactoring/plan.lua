-- What a seed stands for: its edits, each with the `tick` after which it is saved, and the `last_tick` to play.
local Random = require "edits.random"
local edits = require "edits.init"
local files = require "files"

local GAMES = 6
local FIRST_TICK, LAST_TICK, LONGEST_GAP, TICKS_AFTER = 70, 300, 20, 120

local plan = {}

plan.LONGEST = LAST_TICK + 2 * LONGEST_GAP + TICKS_AFTER

-- The seed of `math.random`, which many trials share so that they can share a control.
function plan.world(seed)
  return math.floor(seed / 150)
end

-- Whether a fresh start is compared with the control at a tick. Before the edits, some ticks are enough.
function plan.is_compared(trial, tick)
  return tick >= trial[1].tick or tick % 10 == 1
end

local function any_refactoring(sources, parsed, random)
  return random:first(edits.KINDS, function(kind)
    return not kind.has_effect and kind.name ~= "comment" and edits.make(kind, sources, parsed, random)
  end)
end

-- A game's trials take the kinds in turn for their first edit. A comment, or an edit with an effect, stays alone.
function plan.make(seed)
  local random, sources = Random.new(seed), files.sources()
  local kind = edits.KINDS[math.floor(seed / GAMES) % #edits.KINDS + 1]
  local trial, cache = { original = sources }, {}
  local tick = random:integer(FIRST_TICK, LAST_TICK)
  for index = 1, (kind.has_effect or kind.name == "comment") and 1 or random:integer(1, 3) do
    local parsed = edits.parse(sources, cache)
    local edit = index == 1 and edits.make(kind, sources, parsed, random)
      or any_refactoring(sources, parsed, random)
    edit.tick, edit.previous = tick, sources
    trial[index], trial.last_tick = edit, tick + TICKS_AFTER
    sources = edit.kind.is_undone and sources or edit.sources
    tick = tick + (random:chance(0.3) and 0 or random:integer(1, LONGEST_GAP))
  end
  trial.final = sources
  return trial
end

return plan
