-- The queue of deeds: what scripts ask of the world outside the game. src/script/outside.rs says when they are done.

local bindings = require("bindings")
local context = require("core/context")
local journal = require("core/journal")
local ownership = require("core/ownership")

local outside = journal.exclude_from_snapshot {}

local SEARCHED_LEVELS = 300

---@class Deed
---@field kind "open"|"send"|"close"|"cancel"|"copy"|"link"|"rumble"|"vibrate"
---@field id? integer Of a request or a socket.
---@field text? string What is sent, copied or opened; or the reason for closing.
---@field [string] any

---@type Deed[]
local queue = {}
-- How many of them the observer has seen.
local shown = 0
---@type { observer: fun(deed: Deed)?, at_start: Deed[]? } A test begins to observe only once the game is built.
local tools = journal.timeless("outside", {})

---@param deed Deed
function outside.request(deed)
  queue[#queue + 1] = not context.is_dry_run and not context.is_looking and deed or nil
end

---@param observer fun(deed: Deed) A test's, which is told of each deed that would really be done.
function outside.set_observer(observer)
  tools.observer = observer
  for _, deed in ipairs(tools.at_start or {}) do
    observer(deed)
  end
  tools.at_start = nil
end

function outside.show_to_observer()
  for index = shown + 1, tools.observer and #queue or 0 do
    tools.observer(queue[index])
  end
  shown = #queue
end

---@param is_live boolean
---@return Deed[]?
function outside.take(is_live)
  local taken = queue[1] and queue
  if tools.at_start and bindings.has_ticked() then
    tools.at_start = nil
  elseif taken and not tools.observer and not bindings.has_ticked() then
    tools.at_start = table.move(taken, 1, #taken, #(tools.at_start or {}) + 1, tools.at_start or {})
  end
  if taken then
    if is_live then
      outside.show_to_observer()
    end
    queue, shown = {}, 0
  end
  return is_live and taken or nil
end

---The text that is about to be copied, if any.
---@return string?
function outside.last_copied()
  for index = #queue, 1, -1 do
    if queue[index].kind == "copy" then
      return queue[index].text
    end
  end
end

---@type table<function, integer> The functions that call a wrapped function (1) and a wrap (-1).
local wrap_callers = {}

---@param call_inner function
---@param call_wrap function
function outside.set_wrap_callers(call_inner, call_wrap)
  wrap_callers = { [call_inner] = 1, [call_wrap] = -1 }
end

---The mod on whose account the running code is, even if that is a function of the game's. False for the game. A wrap
---that is waiting for the function that it wraps does not count.
---@return string|false
function outside.actor()
  if not ownership.has_mods or context.mod then
    return context.mod
  end
  -- The game may have called a mod's function itself, as from a list of listeners.
  local open_wraps = 0
  for level = 2, SEARCHED_LEVELS do
    local fn = (debug.getinfo(level, "f") or {}).func
    if not fn or open_wraps == 0 and ownership.of(fn) then
      return ownership.of(fn)
    end
    open_wraps = math.max(open_wraps + (wrap_callers[fn] or 0), 0)
  end
  return false
end

return outside
