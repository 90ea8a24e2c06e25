-- The game: all of its rules, for one level. Physics does the bouncing. Change a number and save as you play.
local ms = require "moonstage"
local effects = require "effects"
local hud = require "hud"
local levels = require "levels"

local BALL_SPEED, SPEED_PER_LEVEL, STEEPEST_AIM = 380, 40, math.rad(60)
local PADDLE_WIDTH, PADDLE_SPEED = 120, 700
local LIVES, POINTS = 3, 10
local WALLS = { { 40, 700 }, { 40, 60 }, { 760, 60 }, { 760, 700 } }
local COLORS = { "#ff4f9a", "#ff8a4c", "#ffd84f", "#5cf2a0", "#45d4ff", "#a98bff", "#f07bff" }

local Brick = ms.sprite:extend { width = 58, height = 24, hits = 1 }
local play = { resources = require "resources" }

---@param res table
---@param params { level: integer?, score: integer?, lives: integer? }
---@return ms.Scene
function play.scene(res, params)
  local run = { level = params.level or 1, score = params.score or 0, lives = params.lives or LIVES }
  local speed, combo = BALL_SPEED + SPEED_PER_LEVEL * run.level, 0
  local scene = ms.scene { gravity_y = 0 }
  scene:add(ms.line { points = WALLS, thickness = 3, color = "#45d4ff", body = "fixed" })
  local bricks = scene:add(ms.entity { name = "bricks" })
  for row, line in ipairs(levels[run.level]) do
    for column, hits in line:gmatch("()(%d)") do
      local brick = bricks:add(Brick { image = res.brick, x = 40 + column * 60, y = 100 + row * 26 })
      brick.color, brick.hits, brick.body = COLORS[(row - 1) % #COLORS + 1], tonumber(hits), "fixed"
      brick.frame = math.min(brick.hits, 2)
    end
  end
  local paddle = scene:add(ms.sprite { name = "paddle", image = res.paddle, x = 400, y = 550 })
  paddle.width, paddle.height, paddle.body = PADDLE_WIDTH, 20, "kinematic"
  local ball = scene:add(ms.circle { name = "ball", x = 400, y = 530, radius = 8 })
  ball.body = { bounce = 1, friction = 0, bullet = true }

  ---@param x number
  local function move_paddle(x)
    paddle.x = math.max(42 + paddle.width / 2, math.min(758 - paddle.width / 2, x))
  end
  ---@param angle number In radians, from straight up.
  local function hit_ball(angle)
    ball.velocity_x, ball.velocity_y = speed * math.sin(angle), -speed * math.cos(angle)
    run.served, combo = true, 0
    res.bounce:play()
  end

  scene:on("pointer_move", function(_, e)
    move_paddle(e.x)
  end)
  scene:on("pointer_up", function(_, e)
    if not run.served and not e.cancelled then
      hit_ball(0.3)
    end
  end)
  ball:on("contact", function(_, other)
    if other == paddle and ball.y < paddle.y then
      hit_ball(STEEPEST_AIM * (ball.x - paddle.x) / (paddle.width / 2 + ball.radius))
    elseif other:is(Brick) then
      other.hits, combo = other.hits - 1, combo + 1
      other.frame, run.score = other.hits > 1 and 2 or 1, run.score + POINTS * combo
      effects.shatter(scene, res, other, combo)
      if other.hits <= 0 then
        other:destroy()
      end
    end
  end)
  scene:on("update", function(_, dt)
    move_paddle(paddle.x + ms.input.axis("steer") * PADDLE_SPEED * dt)
    if bricks.child_count == 0 then
      res.clear:play()
      run.level, run.won = run.level + 1, run.level == #levels
      ms.director.replace(run.won and "ending" or "play", run, { transition = "cross_fade" })
    elseif run.lives == 0 then
      ms.director.replace("ending", run, { transition = "cross_fade" })
    elseif not run.served then
      ball.x, ball.y, ball.velocity_x, ball.velocity_y = paddle.x, paddle.y - 20, 0, 0
      if ms.input.pressed("serve") then
        hit_ball(0.3)
      end
    elseif ball.y > scene.height then
      run.lives, run.served = run.lives - 1, false
      effects.miss(scene, res, ball)
    else -- Hold the speed, and never fly so flat that the ball does not come back.
      local x = ball.velocity_x
      local y = math.max(math.abs(ball.velocity_y), speed / 4) * (ball.velocity_y < 0 and -1 or 1)
      local scale = speed / math.sqrt(x * x + y * y)
      ball.velocity_x, ball.velocity_y = x * scale, y * scale
    end
  end)

  effects.dress(scene, res, ball)
  hud(scene, run)
  return scene
end

return play
