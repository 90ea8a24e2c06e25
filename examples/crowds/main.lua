-- Six crowds, picked with the keys 1 to 6. The engine batches them by itself; F3 shows the draw calls.
local ms = require "moonstage"
local workloads = require "workloads"

local game = {}

---@return ms.Options
function game.engine_options()
  return { title = "Crowds", width = 720, height = 480 }
end

---@param load ms.Load
---@return table<string, ms.Image>
function game.resources(load)
  return { face = load.sheet("face.svg", { columns = 2 }) }
end

---@param res table<string, ms.Image>
---@param params { number: integer? }
---@return ms.Scene
function game.scene(res, params)
  local scene, number = ms.scene { background = "#12142e" }, params.number or 1
  workloads[number].fill(scene:add(ms.entity { name = "crowd" }), res.face)

  local bar = scene.hud:add(ms.rect { pin = "top", width = 720, height = 36, color = "#12142ee0" })
  bar:add(ms.text { text = ("%d of %d: %s"):format(number, #workloads, workloads[number].title) })
  scene:on("key_down", function(_, e)
    if workloads[tonumber(e.key)] then
      ms.director.replace("main", { number = tonumber(e.key) })
    end
  end)
  return scene
end

return game
