local ms = require "moonstage"
local trace = require "trace"

local game = {}

---@return ms.Scene
function game.scene()
  local scene = ms.scene { name = "game", background = "#1f2450" }
  scene:add(ms.text { text = "Game screen", font = "bold", font_size = 48, x = 240, y = 110 })
  scene:add(ms.rect { x = 240, y = 760, width = 480, height = 80, color = "#5560b8" })
  local ball = scene:add(ms.circle { x = 240, y = 690, radius = 30, color = "#ffd166" })
  ball:run(ms.loop { ms.jump { height = 140, duration = 0.9 } })

  local log = scene:add(ms.text { font = "mono", font_size = 28, x = 240, y = 190, anchor_y = 0 })
  log.color = "#aab0e8"
  log:on("update", function(self)
    self.text = table.concat(trace.lines, "\n", math.max(#trace.lines - 7, 1))
  end)
  trace.follow(scene)
  return scene
end

return game
