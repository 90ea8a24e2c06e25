-- Plays by input alone.
local ms = require "moonstage"

local player = {}

function player.screen()
  return table.concat(ms.director.stack(), " ")
end

function player.press(t, ...)
  for _, key in ipairs { ... } do
    t:press(key)
    t:step()
  end
end

function player.click(t, name)
  local widget = t.scene:find(name)
  t:click(widget:to_scene(0, 0))
  t:step()
end

---One tick of serving, or of keeping under the ball so as to send it at the lowest brick.
function player.aim(t)
  local ball, bricks = t.scene:find("ball"), t.scene:find("bricks"):children()
  local target = bricks[#bricks] or ball
  local offset = math.deg(math.atan2(target.x - ball.x, 550 - target.y)) * 68 / 60
  t:pointer_move(ball.x - math.max(-45, math.min(45, ball.velocity_y > 0 and offset or 0)), 500)
  player.press(t, "space")
end

---One tick of serving, or of keeping away from the ball.
function player.dodge(t)
  local ball = t.scene:find("ball")
  if ball.velocity_y > 0 and ball.y < 480 then
    t:pointer_move(ball.x + ball.velocity_x * (540 - ball.y) / ball.velocity_y < 400 and 760 or 40, 500)
  end
  player.press(t, "space")
end

---Plays with `aim` or `dodge` until the game ends, or until `is_enough` says so.
function player.play(t, style, is_enough)
  for _ = 1, 30000 do
    if player.screen() ~= "play" or is_enough and is_enough() then
      return
    end
    style(t)
  end
  error("the game did not end")
end

return player
