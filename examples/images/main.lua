-- What happens to a picture as it loads: its format, its filter and its colours. Space loads and unloads one more.
local ms = require "moonstage"

local FORMATS = { "png", "jpg", "webp", "bmp", "gif" }
local TEAMS = { "#ff7eb6", "#8cf0b4" }

local game = {}

---@param load ms.Load
---@return { [1]: string, [2]: ms.Image }[] Captions and images.
function game.resources(load)
  local res = {}
  for index, format in ipairs(FORMATS) do
    res[index] = { format, load.image("moon." .. format) }
  end
  table.insert(res, { "linear", load.image("gem.png") })
  table.insert(res, { "nearest", load.image("gem.png", { filter = "nearest" }) })
  table.insert(res, { "color_key", load.image("gem.png", { filter = "nearest", color_key = "magenta" }) })
  for _, team in ipairs(TEAMS) do
    table.insert(res, { team, load.image("shield.svg", { width = 112, colors = { ["#ff0000"] = team } }) })
  end
  return res
end

---@param res { [1]: string, [2]: ms.Image }[]
---@return ms.Scene
function game.scene(res)
  local scene = ms.scene { background = "#12142e" }
  for index, entry in ipairs(res) do
    local x, y = 104 + (index - 1) % 5 * 148, index <= 5 and 90 or 270
    scene:add(ms.sprite { name = entry[1], image = entry[2], x = x, y = y, width = 112, height = 112 })
    scene:add(ms.text { text = entry[1], font = "mono", x = x, y = y + 76, color = "#aab0e8" })
  end

  local help = "Space loads a larger shield, and unloads it again"
  scene:add(ms.text { text = help, font_size = 18, x = 400, y = 570, color = "#aab0e8" })
  scene:on("key_down", function(_, e)
    local late = scene:find("late")
    if e.key == "space" and late then
      -- An image that an entity still shows would stay.
      local image = late.image
      late:destroy()
      ms.load.unload(image)
    elseif e.key == "space" then
      scene:add(
        ms.sprite { name = "late", image = ms.load.image("shield.svg", { width = 160 }), x = 400, y = 460 }
      )
    end
  end)
  return scene
end

return game
