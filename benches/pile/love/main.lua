-- The twin of ../main.lua. A tick is one step and reading each body's place, with nothing drawn.

local WARM_UP, TICKS = 30, 600

function love.run()
  local physics, bodies, times, sum = love.physics, {}, {}, 0
  physics.setMeter(50)
  local world = physics.newWorld(0, 980)
  local function add(x, y, type, shape)
    local body = physics.newBody(world, x, y, type)
    physics.newFixture(body, shape):setFriction(0.5)
    return body
  end
  for _, wall in ipairs { { 400, 620, 880, 40 }, { -20, 0, 40, 1280 }, { 820, 0, 40, 1280 } } do
    add(wall[1], wall[2], "static", physics.newRectangleShape(wall[3], wall[4]))
  end
  add(400, 500, "kinematic", physics.newRectangleShape(160, 10)):setAngularVelocity(math.rad(30))
  for index = 0, 1999 do
    local row, column = math.floor(index / 50), index % 50
    local shape = index % 2 == 0 and physics.newRectangleShape(12, 12) or physics.newCircleShape(6)
    bodies[index + 1] = add(25 + column * 15 + row % 2 * 5, 480 - row * 14, "dynamic", shape)
  end
  for tick = 1, WARM_UP + TICKS do
    local start = love.timer.getTime()
    world:update(1 / 60)
    for _, body in ipairs(bodies) do
      local x, y = body:getPosition()
      sum = sum + x + y + body:getAngle()
    end
    times[#times + 1] = tick > WARM_UP and (love.timer.getTime() - start) * 1000 or nil
  end
  table.sort(times)
  print(string.format('{"median_ms":%.3f,"checksum":%.0f}', times[TICKS / 2], sum))
  return function()
    return 0
  end
end
