-- The pilot of the title's demo. It tries each way that it could steer, and takes the one that looks safest.
local geometry = require("geometry")
local ms = require("moonstage")

local HOME_X, SIGHT, ELBOW_ROOM = 190, 150, 26
local SECONDS_AHEAD = { 0.04, 0.12, 0.22, 0.34 }
-- It cannot plan a turn, so it assumes that it steers for this long and then stops.
local STEER_SECONDS = 0.16
local PANIC = 1500

local WAYS = { { x = 0, y = 0 } }
for direction = 0, 315, 45 do
  local x, y = geometry.vector(direction, 1)
  table.insert(WAYS, { x = x, y = y })
end

---@class deeplight.Autopilot: deeplight.Pilot
---@overload fun(properties: table): deeplight.Autopilot
local Autopilot = ms.entity:extend {}

---@param submarine deeplight.Submarine
---@return ms.Entity[]
local function threats_near(submarine)
  local threats = {}
  for _, group in ipairs { submarine.dive.bullets, submarine.dive.enemies } do
    for _, threat in ipairs(group:find_in(submarine.x - SIGHT, submarine.y - SIGHT, SIGHT * 2, SIGHT * 2)) do
      table.insert(threats, threat)
    end
  end
  return threats
end

---@param submarine deeplight.Submarine
---@param way { x: number, y: number }
---@param threats ms.Entity[]
---@return number
local function danger_of(submarine, way, threats)
  local danger = 0
  for _, seconds in ipairs(SECONDS_AHEAD) do
    local distance = submarine.speed * math.min(seconds, STEER_SECONDS)
    local x, y = submarine.x + way.x * distance, submarine.y + way.y * distance
    for _, threat in ipairs(threats) do
      local dx, dy = threat.x + threat.velocity_x * seconds - x, threat.y + threat.velocity_y * seconds - y
      local gap = geometry.length(dx, dy) - (threat.width / 2 - ELBOW_ROOM / 2)
      danger = danger + math.max(ELBOW_ROOM - gap, 0) ^ 2 / seconds / 10
    end
  end
  return danger
end

---The height of the oldest enemy ahead, or else of the oldest pearl.
---@param submarine deeplight.Submarine
---@return number
local function height_to_hold(submarine)
  for _, group in ipairs { submarine.dive.enemies, submarine.dive.pearls } do
    local target = group:find_in(submarine.x + 60, 0, geometry.WIDTH, geometry.HEIGHT)[1]
    if target then
      return target.y
    end
  end
  return geometry.HEIGHT / 2
end

---@param submarine deeplight.Submarine
---@return deeplight.Orders
function Autopilot:orders(submarine)
  local threats, goal_y = threats_near(submarine), height_to_hold(submarine)
  local best, least_cost, least_danger = WAYS[1], math.huge, math.huge
  for _, way in ipairs(WAYS) do
    local danger = danger_of(submarine, way, threats)
    local cost = danger
      + geometry.length(submarine.x + way.x * 20 - HOME_X, submarine.y + way.y * 20 - goal_y)
    least_danger = math.min(least_danger, danger)
    if cost < least_cost then
      best, least_cost = way, cost
    end
  end
  local has_target = submarine.dive.enemies.child_count > 0
  return { x = best.x, y = best.y, fire = has_target, flare = least_danger > PANIC and submarine.shield == 0 }
end

return Autopilot
