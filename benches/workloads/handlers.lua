-- Workloads in which a Lua function runs for each sprite in each tick.
local ms = require "moonstage"

local W, H = 800, 600
local random, abs = math.random, math.abs

---@type table<string, fun(scene: ms.Scene, count: integer, disc: ms.Image)>
local workloads = {}

---@class bench.Ball: ms.Sprite
---@field vx number
---@field vy number
---@field state string
---@field is_armed boolean

---@param disc ms.Image
---@return table
local function anywhere(disc)
  return { image = disc, x = random() * W, y = random() * H, vx = random() * 200, vy = random() * 200 }
end

---@param update fun(self: bench.Ball, dt: number)
local function each_with(update)
  return function(scene, count, disc)
    local Class = ms.sprite:extend { vx = 0, vy = 0, state = "out", is_armed = false, update = update }
    for _ = 1, count do
      scene:add(Class(anywhere(disc)))
    end
  end
end

workloads.script = each_with(function(self, dt)
  self.x, self.y, self.vy = self.x + self.vx * dt, self.y + self.vy * dt, self.vy + 500 * dt
  if self.x > W then
    self.vx = -abs(self.vx)
  elseif self.x < 0 then
    self.vx = abs(self.vx)
  end
  if self.y > H then
    self.y, self.vy = H, -abs(self.vy) * 0.85
  end
end)

-- `script`, as the tutorial teaches it: a closure for each sprite, and its state in `data`.
function workloads.data(scene, count, disc)
  for _ = 1, count do
    local ball = scene:add(ms.sprite {
      image = disc,
      x = random() * W,
      y = random() * H,
      data = { vx = random() * 200, vy = random() * 200 },
    })
    ball:on("update", function(self, dt)
      local data = self.data
      self.x, self.y, data.vy = self.x + data.vx * dt, self.y + data.vy * dt, data.vy + 500 * dt
      if self.x > W then
        data.vx = -abs(data.vx)
      elseif self.x < 0 then
        data.vx = abs(data.vx)
      end
      if self.y > H then
        self.y, data.vy = H, -abs(data.vy) * 0.85
      end
    end)
  end
end

function workloads.mixed(scene, count, disc)
  local Ball, handlers = ms.sprite:extend { vx = 0, vy = 0 }, {}
  for index = 1, 300 do
    local source = "local b, dt = ... b.x = (b.x + b.vx * dt * %f) %% 800 b.y = (b.y + b.vy * dt) %% 600"
    handlers[index] = assert(load(source:format(1 + index / 300)))
  end
  for _ = 1, count do
    scene:add(Ball(anywhere(disc))):on("update", handlers[random(#handlers)])
  end
end

workloads.closures = each_with(function(self, dt)
  local function moved(from, speed)
    return from + speed * dt
  end
  self.x, self.y = moved(self.x, self.vx) % W, moved(self.y, self.vy) % H
end)

workloads.methods = each_with(function(self, dt)
  self.rotation = self.rotation + self.vx * dt
  local x, y = self:to_scene(8, 0)
  if self:contains(W / 2, H / 2) or x > W or y > H then
    self.vx = -self.vx
  end
end)

local EFFECTS = { haste = 1.5, mud = 0.5, wind = 1.1, weight = 0.9 }

workloads.pairs = each_with(function(self, dt)
  local speed = self.vx
  for _, factor in pairs(EFFECTS) do
    speed = speed * factor
  end
  self.x = (self.x + speed * dt) % W
end)

workloads.fields = each_with(function(self, dt)
  if self.state == "out" then
    self.x = self.x + self.vx * dt
    if self.x > W then
      self.state, self.is_armed = "back", not self.is_armed
    end
  else
    self.x = self.x - self.vx * dt * (self.is_armed and 2 or 1)
    if self.x < 0 then
      self.state = "out"
    end
  end
end)

return workloads
