-- Pictures as tools export them: an Aseprite sheet with tags, a packed atlas and an SVG.
local ms = require "moonstage"

local ITEMS = { "coin", "gem", "key", "potion" }

local game = {}

---@param load ms.Load
---@return table<string, ms.Image>
function game.resources(load)
  local res = {
    slime = load.sheet("slime.json", { filter = "nearest" }),
    -- An SVG is drawn at the size you ask for, so both are sharp.
    small = load.image("planet.svg", { width = 64 }),
    large = load.image("planet.svg", { width = 160 }),
  }
  -- A name picks one picture from an atlas, or a numbered run: coin_1 to coin_4.
  for _, name in ipairs(ITEMS) do
    res[name] = load.sheet("items.json", { name = name, filter = "nearest" })
  end
  return res
end

---@param res table<string, ms.Image>
---@return ms.Scene
function game.scene(res)
  local scene = ms.scene { background = "#12142e" }
  for row, title in ipairs { "Aseprite tags", "Atlas names", "One SVG" } do
    local card =
      scene:add(ms.rect { x = 400, y = row * 192 - 84, width = 752, height = 176, color = "#1f2450" })
    card:add(ms.text { text = title, x = -350, anchor_x = 0, font_size = 22 })
  end

  ---@param sprite ms.Sprite
  ---@param y number
  local function show(sprite, y)
    scene:add(sprite)
    scene:add(ms.text { text = sprite.name, x = sprite.x, y = y, font = "mono", color = "#aab0e8" })
  end

  -- A tag brings its frames, their order and how long each lasts.
  for index, tag in ipairs { "idle", "hop", "sleep" } do
    local slime = ms.sprite { name = tag, image = res.slime, x = 120 + index * 180, y = 92, scale = 4 }
    show(slime, 176)
    slime:animate { tag = tag }
  end

  for index, name in ipairs(ITEMS) do
    local item = ms.sprite { name = name, image = res[name], x = 180 + index * 120, y = 288, scale = 5 }
    show(item, 360)
    if res[name].frames > 1 then
      item:animate { fps = 8 }
    end
  end

  show(ms.sprite { name = "64 px", image = res.small, x = 360, y = 480 }, 560)
  show(ms.sprite { name = "160 px", image = res.large, x = 580, y = 480 }, 560)
  return scene
end

return game
