-- The menu of a tour of Moonstage. Change these two lines and save while it runs.
local MOON_SIZE = 1
local TITLE = "Moonstage"

local ms = require "moonstage"
local guide = require "guide"
local night = require "night"
local Spirit = require "spirit"
local Star = require "star"
local tour = require "tour"

local STAR_COLORS = { "#ffd95e", "#7fe3ff", "#ff9ad5" }

local menu = { resources = require "resources" }

---@param res table
---@param params { from: string? } The stop that the visitor comes back from.
---@return ms.Scene
function menu.scene(res, params)
  local scene = ms.scene {}
  scene:add(night(res, MOON_SIZE))
  local stars = scene:add(ms.entity { name = "stars" })
  scene:add(Spirit { name = "spirit", res = res, stars = stars, x = 600, y = 440 })
  scene:every(0.45, function(_, count)
    local tint = STAR_COLORS[count % #STAR_COLORS + 1]
    stars:add(
      Star { res = res, tint = tint, x = math.random(540, 920), y = -20, velocity_x = -40, velocity_y = 220 }
    )
  end)

  scene:add(ms.text {
    name = "title",
    text = TITLE,
    x = 56,
    y = 66,
    anchor_x = 0,
    font = "bold",
    font_size = 60,
    color = "#ffeec2",
    shadow_y = 4,
    shadow_color = "#6a45b8",
  })
  scene:add(
    ms.text { text = "Edit a running game, and lose nothing.", x = 60, y = 122, anchor_x = 0, font_size = 19 }
  )

  local stops = scene:add(ms.column {
    x = 60,
    y = 156,
    anchor_x = 0,
    anchor_y = 0,
    width = 270,
    gap = 6,
    padding = 12,
    panel = true,
  })
  for index = 2, #tour do
    local stop = tour[index]
    stops:add(ms.button {
      name = stop.module,
      text = stop.title,
      height = 38,
      focused = index == 2 or stop.module == params.from,
      on_click = function()
        guide.visit(stop)
      end,
    })
  end

  guide.add(scene, "main", { MOON_SIZE = MOON_SIZE, TITLE = TITLE })
  return scene
end

---Gives every widget the colours of the night.
function menu.created()
  ms.theme.panel, ms.theme.surface, ms.theme.hover = "#0d0c2cd8", "#2a2762", "#453d94"
end

return menu
