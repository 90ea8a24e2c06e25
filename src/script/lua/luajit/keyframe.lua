-- Copying all of Lua's heap and putting it back, which luajit/lib_keyframe.c adds to the VM.

local native_keyframe = require("table.keyframe")

local keyframe = {}

local excluded, timeless = setmetatable({}, { __mode = "k" }), {}
excluded[excluded], excluded[timeless] = true, true

---Leaves an object, and what only it leads to, out of all keyframes.
---@generic T
---@param object T
---@return T
function keyframe.exclude(object)
  excluded[object] = true
  return object
end

---The same table for every call with this name, even if the module that asks was unloaded by going back in time.
---@param name string
---@param initial table Used by the first call.
---@return table
function keyframe.timeless(name, initial)
  timeless[name] = timeless[name] or keyframe.exclude(initial)
  return timeless[name]
end

---@param last table It may refer to what only excluded objects lead to, and that is left out all the same.
---@return userdata copy, integer bytes
function keyframe.take(last)
  return native_keyframe.take(excluded, last)
end

---@type fun(copy: userdata) No coroutine may be running.
keyframe.restore = native_keyframe.restore
---@type fun(copy: userdata) Frees most of its memory now, without waiting for the collector.
keyframe.free = native_keyframe.free

return keyframe
