-- One sprite sheet, and the ways that `animate` can play it.
local ms = require "moonstage"

local ANIMATIONS = {
  { "fps", { fps = 4 } },
  { "first, last", { first = 8, last = 1, fps = 4 } },
  { "frames", { frames = { 3, 4, 5, 4 }, fps = 4 } },
  { "durations", { frames = { 5, 1 }, durations = { 1, 0.2 } } },
  { "count", { last = 5, fps = 2, count = 1 } },
}

local game = {}

---@param load ms.Load
---@return table<string, ms.Image>
function game.resources(load)
  return { phases = load.sheet("phases.png", { columns = 4, rows = 2 }) }
end

---@param res table<string, ms.Image>
---@return ms.Scene
function game.scene(res)
  local scene = ms.scene { background = "#12142e" }

  scene:add(ms.text { text = "The sheet's frames", font_size = 24, x = 400, y = 70, color = "#ffd166" })
  for frame = 1, res.phases.frames do
    local x = frame * 90 - 5
    scene:add(ms.sprite { image = res.phases, frame = frame, x = x, y = 150, scale = 0.7 })
    scene:add(ms.text { text = frame, font = "mono", x = x, y = 206, color = "#aab0e8" })
  end

  scene:add(ms.text { text = "Played with animate", font_size = 24, x = 400, y = 310, color = "#ffd166" })
  for index, animation in ipairs(ANIMATIONS) do
    local name, options = animation[1], animation[2]
    local card =
      scene:add(ms.rect { x = index * 148 - 44, y = 425, width = 136, height = 150, color = "#1f2450" })
    card:add(ms.text { text = name, font = "mono", y = 98, color = "#aab0e8" })
    card:add(ms.sprite { name = name, image = res.phases }):animate(options)
  end

  return scene
end

return game
