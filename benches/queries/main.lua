-- Times queries among 20,000 entities, and the starting of runs and handlers. Prints microseconds per call.
local ms = require "moonstage"

local COUNT, SIDE, CALLS = 20000, 6000, 100000
local random = math.random

---@param name string
---@param call fun(index: integer)
local function time(name, call)
  local best = math.huge
  for round = 0, 4 do
    local start = os.clock()
    for index = round * CALLS / 5 + 1, (round + 1) * CALLS / 5 do
      call(index)
    end
    best = math.min(best, os.clock() - start)
  end
  print(("%s\t%.3f"):format(name, best / (CALLS / 5) * 1e6))
end

---@param scene ms.Scene
---@param body? ms.BodyOptions
---@return ms.Entity
local function scattered(scene, body)
  local group = scene:add(ms.entity {})
  for _ = 1, COUNT do
    group:add(ms.rect { x = random() * SIDE, y = random() * SIDE, width = 16, height = 16, body = body })
  end
  return group
end

---@param scene ms.Scene
local function time_queries(scene)
  local group, walls = scattered(scene), scattered(scene, { type = "fixed" })
  local members, bodies = group:children(), walls:children()
  ---@type { [1]: string, [2]: ms.Entity[], [3]: fun(x: number, y: number): any }[]
  local queries = {
    { "find_at", members, function(x, y) return group:find_at(x, y) end },
    { "find_in", members, function(x, y) return group:find_in(x, y, 64, 64) end },
    { "find_near", members, function(x, y) return group:find_near(x, y, 48) end },
    { "find_along", members, function(x, y) return group:find_along(x, y, x + 80, y + 50) end },
    { "cast_ray", bodies, function(x, y) return scene:cast_ray(x, y, x + 80, y + 50) end },
    { "cast_shape", bodies, function(x, y) return scene:cast_shape({ radius = 6 }, x, y, x + 80, y + 50) end },
    { "bodies_at", bodies, function(x, y) return scene:bodies_at(x, y) end },
  }
  for _, query in ipairs(queries) do
    local name, movers, ask = query[1], query[2], query[3]
    time(name, function()
      ask(random() * SIDE, random() * SIDE)
    end)
    time(name .. " after a move", function(index)
      local mover = movers[index % COUNT + 1]
      mover.x = mover.x + 2
      ask(mover.x, mover.y)
    end)
  end
end

---@param scene ms.Scene
local function time_starts(scene)
  local entities = {}
  for index = 1, CALLS do
    entities[index] = scene:add(ms.entity {})
  end
  time("starting a tween", function(index)
    entities[index]:run(ms.to { y = index, alpha = 0, duration = 0.6 })
  end)
  time("starting a timer", function(index)
    entities[index]:after(1, function()
      entities[index]:destroy()
    end)
  end)
  time("starting a handler", function(index)
    entities[index]:on("update", function(self, dt)
      self.x = self.x + dt * index
    end)
  end)
end

return {
  scene = function()
    local scene = ms.scene {}
    scene:after(0, function()
      time_queries(scene)
      time_starts(scene)
      ms.quit()
    end)
    return scene
  end,
}
