-- Ends what a mod started during play, once it is switched off. A merge has already undone what it did in builds.

local acting = require("core/acting")
local audio = require("audio/api")
local bindings = require("bindings")
local director = require("scene/director")
local events = require("entity/events")
local journal = require("core/journal")
local leftovers = require("mods/leftovers")
local menu = require("mods/menu")
local native = require("native")
local overrides = require("core/overrides")
local ownership = require("core/ownership")
local runs = require("entity/runs")
local store = require("entity/store")
local tree = require("entity/tree")
local wrap = require("mods/wrap")
local wrap_call = require("mods/wrap_call")

local clean_up = journal.exclude_from_snapshot {}

---@param id string
local function stop_callbacks(id)
  for _, list in pairs(events.listeners) do
    for _, listener in ipairs(list or {}) do
      if listener.owner == id then
        events.cancel(listener)
      end
    end
  end
  local is_interrupted = {}
  for thread in pairs(acting.parked) do
    is_interrupted[thread] = wrap_call.cancel_in(thread, id)
  end
  for run, held in pairs(runs.held) do
    if is_interrupted[held.thread] and not native.is_run_over(run) then
      native.restart_task(run)
    end
    for _, fn in ipairs(held) do
      if ownership.of(fn) == id then
        native.cancel_run(run)
      end
    end
  end
end

---@param id string
---@param doomed table[]
local function destroy_entities(id, doomed)
  for _, slot in ipairs(store.slots_by_age()) do
    doomed[#doomed + 1] = store.info_of(slot).owner == id and store.handles[slot] or nil
  end
  for _, made in ipairs(doomed) do
    if store.handles[made[0]] == made and bit.band(store.flags[made[0]], bindings.flags.staged) == 0 then
      tree.destroy(made[0])
    end
  end
end

---@param mod Mod
function clean_up.after(mod)
  local id = mod.id
  local claims = ownership.claims[id] or {}
  ownership.claims[id] = nil
  stop_callbacks(id)
  for _, run in ipairs(claims.runs or {}) do
    run:cancel()
  end
  for _, claim in ipairs(claims.wraps or {}) do
    wrap.remove(claim)
  end
  -- As a library, it may have made wraps that belong to others.
  for _, others in pairs(ownership.claims) do
    for _, claim in ipairs(others.wraps or {}) do
      if ownership.of(claim.link.fn) == id then
        wrap.remove(claim)
      end
    end
  end
  leftovers.silence_in_libraries(mod)
  audio.stop_mod(id)
  overrides.release(id)
  if director.has_scene_of(id .. ":") then
    menu.while_closed(director.evict, id .. ":")
  end
  destroy_entities(id, claims.entities or {})
end

return clean_up
