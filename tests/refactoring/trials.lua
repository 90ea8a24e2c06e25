-- The second pass. Each trial saves its edits in mid-play, and is reported as held, failed or discarded.
local Player = require "player"
local add_probes = require "oracle.probes"
local batch = require "batch"
local edits = require "edits.init"
local files = require "files"
local notes = require "oracle.notes"
local plan = require "plan"
local report = require "report"
local state = require "oracle.state"
local tree = require "source.tree"
local view = require "oracle.view"

local function fail(...)
  error(string.format(...), 0)
end

-- The numbers of a line that the first pass printed.
local function first_pass(title, number)
  local line = ("\n" .. files.read("tests/fresh.txt")):match(("\n%s %d ([^\n]*)"):format(title, number))
  local numbers = {}
  for word in (line or ""):gmatch("%d+") do
    table.insert(numbers, tonumber(word))
  end
  return numbers
end

local function is_valid(trial, seed, control)
  local fresh, sum = first_pass("fresh", seed)[1], 0
  for tick = 1, trial.last_tick do
    sum = plan.is_compared(trial, tick) and view.mix(sum, control[tick]) or sum
  end
  return fresh == sum or fresh and trial[1].kind.has_effect
end

-- Returns the notes about lost values.
local function save(t, old, new)
  local texts = {}
  for path, text in pairs(new) do
    texts[path] = text ~= old[path] and text or nil
  end
  local lines = t:edit(texts)
  report.detail("notes", table.concat(lines, "\n"))
  return notes.losses(lines)
end

local function refactor(t, edit)
  local losses
  if edit.kind.is_undone then
    edit.is_skipped = not pcall(save, t, edit.previous, edit.sources)
    losses = save(t, edit.sources, edit.previous)
  else
    losses = save(t, edit.previous, edit.sources)
  end
  if losses[1] then
    fail("the notice reports a loss: %s", losses[1].line)
  end
end

local function play_refactorings(t, trial, control)
  local player = Player.new(t)
  for tick = 1, trial.last_tick do
    player:step()
    if tick >= trial[1].tick and view.digest(player.scenes) ~= control[tick] then
      report.detail("view " .. tick, view.describe(player.scenes))
      fail("the view differs at tick %d%s", tick, trial.latest and "" or ", before any edit")
    end
    for _, edit in ipairs(trial) do
      if edit.tick == tick then
        trial.latest = edit
        refactor(t, edit)
      end
    end
  end
end

local function play_edit_with_effect(t, trial)
  local edit, outline = trial[1], state.outline(trial.original)
  local probed = add_probes(trial.original, edit.list)
  save(t, trial.original, probed)
  local player = Player.new(t)
  local built = state.snapshot(player.scenes, outline)
  while player.tick < edit.tick do
    player:step()
    if not built[t.scene] then
      for object, entry in pairs(state.snapshot(player.scenes, outline)) do
        built[object] = built[object] or entry
      end
    end
  end

  local before = state.snapshot(player.scenes, outline)
  local losses = save(t, probed, add_probes(edit.sources, edit.list))
  local after = state.snapshot(player.scenes, outline)
  local problem = edit.list and state.list_problem(edit.list, built, before, after)
  if problem then
    fail("%s", problem)
  end
  -- A new record may be a likeness of an old one, and so may its entity.
  local revived = state.revived(built, before, after)
  if #revived > (edit.list and 1 or 0) then
    fail("a destroyed entity is back: %s", revived[1])
  end
  local unnamed = tree.filter(state.changes(built, before, after), function(change)
    report.detail("changed", change.text)
    return not notes.name(losses, change)
  end)
  if unnamed[1] then
    fail("no note names %s (1 of %d)", unnamed[1].text, #unnamed)
  end
end

local function show(trial)
  for index, edit in ipairs(trial) do
    for path, text in pairs(edit.sources) do
      if text ~= edit.previous[path] then
        report.detail(("old %d %s"):format(index, path), edit.previous[path] or "")
        report.detail(("new %d %s"):format(index, path), text)
      end
    end
  end
end

local function run(t, seed)
  local trial, control = plan.make(seed), first_pass("control", plan.world(seed))
  assert(#control == plan.LONGEST, "the game fails with no edit")
  show(trial)
  local kind = trial[1].kind
  local what = tree.join(trial, function(edit)
    return ("[tick %d: %s %s]"):format(edit.tick, edit.kind.name, edit.what)
  end)
  if not is_valid(trial, seed, control) then
    return report.trial(seed, "discarded", kind.name, what)
  end
  local has_held, problem =
    pcall(kind.has_effect and play_edit_with_effect or play_refactorings, t, trial, control)
  if has_held then
    report.trial(seed, trial[1].is_skipped and "discarded" or "held", kind.name, what)
  else
    report.trial(seed, "failed", (trial.latest or trial[1]).kind.name, what .. " " .. tostring(problem))
  end
end

it("lists the kinds", function()
  for _, kind in ipairs(edits.KINDS) do
    print("kind", kind.name)
  end
end)

for _, seed in ipairs(batch.seeds) do
  it("runs trial " .. seed, { seed = plan.world(seed) }, function(t)
    run(t, seed)
  end)
end
