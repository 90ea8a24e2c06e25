-- Game time, which `ms.time` exposes.

local clock = { tick = 0, seconds = 0, dt = 0, scale = 1 }

---@type number The tick's length without the time scale. Transitions, gestures and sound use this.
clock.real_dt = 0

---@param real_dt number
---@return number dt
function clock.advance(real_dt)
  local dt = real_dt * clock.scale
  clock.tick, clock.seconds, clock.dt, clock.real_dt = clock.tick + 1, clock.seconds + dt, dt, real_dt
  return dt
end

---Gives `dt` a value before the first tick.
---@param tick_rate number
function clock.prime(tick_rate)
  clock.dt = 1 / tick_rate
end

---@param scale number
function clock.set_scale(scale)
  clock.scale = scale
end

return clock
