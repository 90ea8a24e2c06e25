-- Lua's part of a keyframe. src/script/keyframe.rs has the rest.

local compiler = require("luajit/compiler")
local events = require("entity/events")
local keyframe = require("luajit/keyframe")
local order = require("luajit/order")
local store = require("entity/store")
local voices = require("audio/voices")

local keyframes = {}

---@return userdata copy, integer bytes, function free
function keyframes.take()
  -- A reload's snapshots list everything, even a test's own tables.
  local copy, bytes = keyframe.take(package.loaded["reload/history"] or {})
  return copy, bytes, keyframe.free
end

---@param copy userdata
function keyframes.restore(copy)
  -- Compiled code has upvalues built in.
  compiler.flush()
  -- A test may hold the handle of a handler or a voice that is newer than the copy. The others get their states back.
  for _, list in pairs(events.listeners) do
    for _, listener in ipairs(list or {}) do
      listener.state = "done"
    end
  end
  for _, voice in ipairs(voices.playing) do
    voice.done = true
  end
  keyframe.restore(copy)
  -- The copy's pointers into the world are stale.
  store.move_columns(order.forget)
  store.drop_pooled_handles()
end

return keyframes
