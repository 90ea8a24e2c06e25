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
    {
      "find_at",
      members,
      function(x, y)
        return group:find_at(x, y)
      end,
    },
    {
      "find_in",
      members,
      function(x, y)
        return group:find_in(x, y, 64, 64)
      end,
    },
    {
      "find_near",
      members,
      function(x, y)
        return group:find_near(x, y, 48)
      end,
    },
    {
      "find_along",
      members,
      function(x, y)
        return group:find_along(x, y, x + 80, y + 50)
      end,
    },
    {
      "cast_ray",
      bodies,
      function(x, y)
        return scene:cast_ray(x, y, x + 80, y + 50)
      end,
    },
    {
      "cast_shape",
      bodies,
      function(x, y)
        return scene:cast_shape({ radius = 6 }, x, y, x + 80, y + 50)
      end,
    },
    {
      "bodies_at",
      bodies,
      function(x, y)
        return scene:bodies_at(x, y)
      end,
    },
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

---Starts 2,000 in each tick on new entities, as a busy game does.
---@param scene ms.Scene
---@param name string
---@param start fun(entity: ms.Entity)
local function time_starts(scene, name, start)
  local times = {}
  for tick = 1, 200 do
    local group = scene:add(ms.entity {})
    for _ = 1, 2000 do
      group:add(ms.entity {})
    end
    local entities, began = group:children(), os.clock()
    for _, entity in ipairs(entities) do
      start(entity)
    end
    times[tick] = (os.clock() - began) / #entities
    group:after(0.1, group.destroy)
    ms.wait()
  end
  table.sort(times)
  print(("%s\t%.3f"):format(name, times[#times / 2] * 1e6))
end

return {
  scene = function()
    local scene = ms.scene {}
    scene:task(function()
      time_starts(scene, "starting a tween", function(entity)
        entity:run(ms.to { y = entity.y - 30, alpha = 0, duration = 0.6 })
      end)
      time_starts(scene, "starting a timer", function(entity)
        entity:after(1, function()
          entity:destroy()
        end)
      end)
      time_starts(scene, "starting a handler", function(entity)
        entity:on("update", function(_, dt)
          entity.x = entity.x + dt
        end)
      end)
      time_queries(scene)
      ms.quit()
    end)
    return scene
  end,
}
