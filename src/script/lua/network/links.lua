-- `ms.open_link`.

local addresses = require("network/addresses")
local bindings = require("bindings")
local clock = require("core/clock")
local context = require("core/context")
local journal = require("core/journal")
local outside = require("core/outside")

local links = journal.exclude_from_snapshot {}

-- A call in every tick must not fill the browser with tabs.
local SECONDS_BETWEEN = 1

local last_tick = -math.huge

---An address can carry data away, so a mod may open only the hosts that it may reach.
---@param given any
---@return boolean is_opened
function links.open(given)
  local mod, url, host = outside.actor(), addresses.read(given, "http")
  if mod and addresses.refusal(mod, url, host) then
    return false
  elseif context.is_dry_run then
    return true
  elseif clock.tick - last_tick < SECONDS_BETWEEN * bindings.setting("tick_rate") then
    return false
  end
  last_tick = clock.tick
  outside.request { kind = "link", text = url }
  return true
end

return links
