-- `preload` fills a progress bar while the game goes on, and can fail or be cancelled.
local ms = require "moonstage"

local game = {}

---@param load ms.Load
local function missing_file(load)
  load.image("pluto.png")
end

---@return ms.Scene
function game.scene()
  local scene = ms.scene { background = "#12142e" }
  local spinner = scene:add(ms.entity { x = 400, y = 190, angular_velocity = 200 })
  for dot = 1, 8 do
    local angle = dot * math.pi / 4
    spinner:add(ms.circle { x = 40 * math.cos(angle), y = 40 * math.sin(angle), radius = 8, alpha = dot / 8 })
  end
  local track = scene:add(ms.rect { x = 400, y = 300, width = 480, height = 20, color = "#1f2450" })
  local bar = track:add(ms.rect { name = "bar", x = -240, anchor_x = 0, width = 480, height = 20 })
  bar.color = "#8cf0b4"
  local status = scene:add(ms.text { name = "status", x = 400, y = 360, width = 700, align = "center" })
  status.font_size = 20
  local help = "L loads  ·  C loads and cancels  ·  E loads a missing file"
  scene:add(ms.text { text = help, font_size = 18, x = 400, y = 564, color = "#aab0e8" })

  ---@type ms.Preload?
  local job

  ---@param what string|fun(load: ms.Load)
  ---@return ms.Preload
  local function start(what)
    if job then
      job:cancel()
    end
    bar.scale_x, status.text = 0, "Loading"
    job = ms.director.preload(what, {
      on_progress = function(progress)
        bar.scale_x = progress
      end,
      on_finish = function()
        status.text = "Ready: press Enter"
      end,
      on_error = function(message)
        status.text = message
      end,
      on_cancel = function()
        status.text = "Cancelled"
      end,
    })
    return job
  end

  scene:on("show", function()
    start("planets")
  end)
  scene:on("key_down", function(_, e)
    if e.key == "l" then
      start("planets")
    elseif e.key == "c" then
      -- These files are so small that no player could cancel in time.
      start("planets"):cancel()
    elseif e.key == "e" then
      start(missing_file)
    elseif e.key == "enter" and bar.scale_x == 1 then
      ms.director.push("planets", nil, { transition = "cross_fade" })
    end
  end)
  return scene
end

return game
