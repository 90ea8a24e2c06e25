-- Where mods get in each other's way: what their manifests say, and what several of them override or replace.

local errors = require("core/errors")
local footprints = require("mods/footprints")
local journal = require("core/journal")

local conflicts = journal.exclude_from_snapshot {}

---@type table<Plan, table<string, string[]>>
local known = setmetatable({}, { __mode = "k" })

---@param plan Plan
---@return table<string, string[]> # Sentences, by the id of the mod that loses out.
function conflicts.of(plan)
  if known[plan] then
    return known[plan]
  end
  local found, hidden = {}, {}
  local function add(id, sentence)
    found[id] = found[id] or {}
    table.insert(found[id], sentence)
  end
  local function name_of(id)
    return plan.by_id[id].name or id
  end
  local function hide(id, winner, what)
    local key = id .. " " .. winner
    hidden[key] = hidden[key] or { id = id, winner = winner }
    table.insert(hidden[key], what)
  end

  for _, mod in ipairs(plan.catalogue.mods) do
    for _, other in ipairs(mod.conflicts) do
      add(mod.id, "Cannot be on with " .. name_of(other) .. ".")
    end
  end
  for _, name in ipairs(errors.keys_of(plan.providers)) do
    local providers = plan.providers[name]
    for index = 1, string.find(name, "%.patch%.json$") and 0 or #providers - 1 do
      hide(providers[index].id, providers[#providers].id, name)
    end
  end
  for _, clash in ipairs(footprints.clashes()) do
    if plan.ranks[clash.loser] and plan.ranks[clash.winner] then
      hide(clash.loser, clash.winner, clash.key)
    end
  end
  for _, key in ipairs(errors.keys_of(hidden)) do
    local names = hidden[key]
    table.sort(names)
    local rest = #names > 3 and string.format(" and %d more", #names - 3) or ""
    add(
      names.id,
      string.format(
        "%s overrides its %s%s.",
        name_of(names.winner),
        table.concat(names, ", ", 1, math.min(#names, 3)),
        rest
      )
    )
  end
  known[plan] = found
  return found
end

return conflicts
