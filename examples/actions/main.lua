-- Actions and an axis from runtime.toml serve keys and pads alike, and can be rebound during play.
local ms = require "moonstage"

local GROUND, SPEED = 452, 320

local game = {}

---@return ms.Scene
function game.scene()
  local scene = ms.scene { background = "#12142e" }
  scene:add(ms.rect { x = 400, y = 540, width = 800, height = 120, color = "#1f2450" })
  local label = scene:add(ms.text { name = "label", font = "mono", font_size = 22, x = 400, y = 110 })
  local help = "Arrows, A and D or a stick walk  ·  Tab or Select rebinds jump"
  scene:add(ms.text { text = help, font_size = 18, x = 400, y = 200, color = "#aab0e8" })

  local hero = scene:add(ms.circle { name = "hero", x = 400, y = GROUND, radius = 28, color = "#ffd166" })
  hero:on("update", function(self, dt)
    self.x = math.max(28, math.min(772, self.x + ms.input.axis("walk") * SPEED * dt))
  end)

  local is_choosing = false
  scene:on("action_down", function(_, e)
    if e.action == "jump" and hero.y == GROUND then
      hero:run(ms.sequence {
        ms.to { y = GROUND - 180, duration = 0.3, ease = "quad_out" },
        ms.to { y = GROUND, duration = 0.3, ease = "quad_in" },
      })
    elseif e.action == "rebind" then
      is_choosing = true
    end
  end)

  ---@return boolean consumed So that the chosen control starts no action.
  local function choose(_, e)
    if not is_choosing then
      return false
    end
    ms.input.bind("jump", e.key or e.button)
    is_choosing = false
    return true
  end
  scene:on("key_down", choose)
  scene:on("pad_down", choose)
  scene:on("pad_connected", function(_, e)
    ms.toast(("Pad %d: %s"):format(e.pad, e.name))
  end)

  label:on("update", function(self)
    local jump = is_choosing and "press a key or button" or table.concat(ms.input.bindings("jump"), ", ")
    self.text = ("jump  %s\nwalk  %+.2f\npads  %d"):format(jump, ms.input.axis("walk"), #ms.input.pads())
  end)
  return scene
end

return game
