-- Images that do more than stretch: nine-slice panels, a repeating backdrop, mipmaps and flips.
local ms = require "moonstage"

local game = {}

---@param load ms.Load
---@return table
function game.resources(load)
  return {
    tile = load.image("tile.png", { wrap = "repeat" }),
    panel = load.image("panel.png", { borders = 20 }),
    plain_panel = load.image("panel.png"),
    rings = load.image("rings.png", { mipmaps = true }),
    plain_rings = load.image("rings.png"),
    fish = load.image("fish.png"),
  }
end

---@param parent ms.Entity
---@param text string
---@param x number
---@param y number
local function add_caption(parent, text, x, y)
  parent:add(ms.text { text = text, x = x, y = y, font = "mono", font_size = 18, color = "#e8eaff" })
end

---@param res table
---@return ms.Scene
function game.scene(res)
  local scene = ms.scene {}

  local backdrop =
    scene:add(ms.sprite { name = "backdrop", image = res.tile, x = 400, y = 300, width = 800, height = 600 })
  backdrop:run(ms.loop { ms.by { scroll_x = 48, scroll_y = 48, duration = 3 } })

  local breathe = ms.loop {
    ms.to { width = 350, height = 190, duration = 2, ease = "sine_in_out" },
    ms.to { width = 200, height = 100, duration = 2, ease = "sine_in_out" },
  }
  for index, name in ipairs { "stretched", "borders" } do
    local image = name == "borders" and res.panel or res.plain_panel
    local panel = scene:add(
      ms.sprite { name = name, image = image, x = index * 380 - 170, y = 135, width = 200, height = 100 }
    )
    panel:run(breathe)
    add_caption(panel, name, 0, 0)
  end

  local small = scene:add(ms.sprite { image = res.panel, x = 210, y = 415, width = 350, height = 300 })
  for index, name in ipairs { "plain", "mipmaps" } do
    local x, image = index * 156 - 234, name == "mipmaps" and res.rings or res.plain_rings
    small:add(ms.sprite { image = image, x = x, y = -56, scale = 0.25 })
    small:add(ms.sprite { image = image, x = x, y = 54, scale = 0.11 })
    add_caption(small, name, x, 112)
  end

  local flips = scene:add(ms.sprite { image = res.panel, x = 590, y = 415, width = 350, height = 300 })
  for index, name in ipairs { "as drawn", "flip_x", "flip_y", "both" } do
    local flip_x, flip_y = index % 2 == 0, index > 2
    local fish = flips:add(ms.sprite {
      name = name,
      image = res.fish,
      flip_x = flip_x,
      flip_y = flip_y,
      x = flip_x and 78 or -78,
      y = flip_y and 56 or -76,
    })
    -- Unlike a negative scale, a flip leaves the children readable.
    add_caption(fish, name, 0, 56)
  end

  return scene
end

return game
