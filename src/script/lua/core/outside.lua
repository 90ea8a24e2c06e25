-- The queue of deeds: what scripts ask of the world outside the game. src/script/outside.rs says when they are done.

local context = require("core/context")
local journal = require("core/journal")
local ownership = require("core/ownership")

local outside = journal.exclude_from_snapshot {}

---@class Deed
---@field kind "open"|"send"|"close"|"cancel"|"copy"|"link"|"rumble"
---@field id? integer Of a request or a socket.
---@field text? string What is sent, copied or opened; or the reason for closing.
---@field [string] any

---@type Deed[]
local queue = {}
-- How many of them the observer has seen.
local shown = 0
local tools = journal.timeless("outside", {})

---@param deed Deed
function outside.request(deed)
  queue[#queue + 1] = not context.is_dry_run and not context.is_looking and deed or nil
end

---@param observer fun(deed: Deed) A test's, which is told of each deed that would really be done.
function outside.set_observer(observer)
  tools.observer = observer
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

---The mod on whose account the running code is, even if that is a function of the game's. False for the game.
---@return string|false
function outside.actor()
  return ownership.has_mods and (context.mod or ownership.caller())
end

return outside
