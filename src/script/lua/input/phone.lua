-- `ms.input.tilt` and `ms.input.vibrate`.

local bindings = require("bindings")
local check = require("core/check")
local journal = require("core/journal")
local outside = require("core/outside")

local phone = {}

-- A device that lies flat, or has no sensor.
local gravity = { x = 0, y = 0, z = 1 }
-- The host is told once, whichever run of the code reads the tilt first.
local sensor = journal.timeless("tilt sensor", { is_on = false })

---@param event { x: number, y: number, z: number }
function phone.set_tilt(event)
  gravity.x, gravity.y, gravity.z = event.x, event.y, event.z
end

---@return number x, number y, number z
function phone.tilt()
  if not sensor.is_on then
    sensor.is_on = true
    bindings.watch_tilt()
  end
  return gravity.x, gravity.y, gravity.z
end

---@param seconds any
function phone.vibrate(seconds)
  outside.request { kind = "vibrate", seconds = check.between(seconds or 0.05, "the duration", 0, 10) }
end

return phone
