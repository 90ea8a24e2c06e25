-- A snake steps over a grid on a timer. The arrow keys turn it, and so does a direction pad on the screen.
local ms = require "moonstage"

local CELL, COLUMNS, ROWS, STEP_SECONDS = 40, 20, 15, 0.2
local WAYS =
  { left = { -1, 0, "←" }, right = { 1, 0, "→" }, up = { 0, -1, "↑" }, down = { 0, 1, "↓" } }

local Segment = ms.rect:extend { width = 36, height = 36, corner_radius = 10, color = "#8cf0b4" }

local game = {}

---@param load ms.Load
---@return table<string, ms.Sound>
function game.resources(load)
  return { blip = load.sound("blip.wav") }
end

---Each button holds an arrow key, so one action serves the key and the button.
---@param hud ms.Layer
local function add_pad(hud)
  for key, way in pairs(WAYS) do
    local x, y = 120 + way[1] * 64, 480 + way[2] * 64
    hud:add(ms.touch_button { name = key, control = key, text = way[3], x = x, y = y, alpha = 0.7 })
    ms.input.bind("turn_" .. key, key)
  end
end

---@param res table<string, ms.Sound>
---@return ms.Scene
function game.scene(res)
  local scene = ms.scene { background = "#12142e" }
  local snake = scene:add(ms.entity { name = "snake" })
  local food = scene:add(ms.circle { name = "food", x = 420, y = 300, radius = 14, color = "#ff7eb6" })
  for x = 100, 180, CELL do
    snake:add(Segment { x = x, y = 300 })
  end

  add_pad(scene.hud)
  local score = scene.hud:add(ms.text { name = "score", text = 0, font_size = 32, pin = "top", margin = 16 })
  local banner = ms.text { name = "banner", text = "Snake", font = "bold", font_size = 72, x = 400, y = 180 }
  scene.hud:add(banner):run(ms.to { scale = 0, delay = 1, duration = 0.4, ease = "back_in" })

  local heading, wanted = WAYS.right, WAYS.right
  scene:on("action_down", function(_, e)
    local way = WAYS[e.action:sub(#"turn_" + 1)]
    if way[1] ~= -heading[1] then
      wanted = way
    end
  end)

  local function lose()
    snake:cancel_all("timers")
    res.blip:play { pitch = 0.3 }
    banner:cancel_all()
    banner.text = "Game over"
    banner:run(ms.to { scale = 1, rotation = 360, from = { scale = 0 }, duration = 0.6, ease = "cubic_out" })
    scene:after(2, function()
      ms.director.replace("main", nil, { transition = "fade" })
    end)
  end

  snake:every(STEP_SECONDS, function()
    heading = wanted
    local segments = snake:children()
    local head = segments[#segments]
    local x, y = head.x + heading[1] * CELL, head.y + heading[2] * CELL
    if food:contains(x, y) then
      res.blip:play()
      score.text = tonumber(score.text) + 1
      food.x, food.y = (math.random(COLUMNS) - 0.5) * CELL, (math.random(ROWS) - 0.5) * CELL
      food:snap()
    else
      segments[1]:destroy()
    end
    if x < 0 or x > COLUMNS * CELL or y < 0 or y > ROWS * CELL or snake:find_at(x, y)[1] then
      lose()
    else
      snake:add(Segment { x = x, y = y })
    end
  end)
  return scene
end

return game
