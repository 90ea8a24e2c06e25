-- Lua's part of a keyframe. src/script/keyframe.rs has the rest.

local compiler = require("luajit/compiler")
local keyframe = require("luajit/keyframe")
local order = require("luajit/order")
local store = require("entity/store")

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
  keyframe.restore(copy)
  -- The copy's pointers into the world are stale.
  store.move_columns(order.forget)
end

return keyframes
