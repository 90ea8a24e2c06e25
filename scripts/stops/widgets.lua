-- A panel of widgets that works the sky. Change these lines and save while it runs.
local ACCENT = "#ff9ad5"
local CORNERS = 8
local WISHES = 5

local ms = require "moonstage"
local guide = require "guide"
local night = require "night"
local Star = require "star"

local widgets = { resources = require "resources" }

---@param res table
---@return ms.Scene
function widgets.scene(res)
  local scene = ms.scene {}
  local moon = scene:add(night(res, 1)):find("moon")
  local caption = moon:add(ms.text { name = "caption", y = 92, font = "bold", font_size = 22, outline = 2 })
  local stars = scene:add(ms.entity { name = "stars" })
  local snow = scene:add(ms.particles {
    name = "snow",
    emitting = false,
    x = 480,
    shape = "box",
    area_width = 960,
    direction = 90,
    spread = 40,
    lifetime = 6,
    size_variation = 0.7,
  })
  local wishes = ms.progress_bar { name = "wishes", text = "Wishes", max = WISHES }

  scene:add(ms.column {
    name = "panel",
    x = 250,
    y = 250,
    width = 360,
    panel = true,
    theme = { accent = ACCENT, radius = CORNERS },
    ms.slider {
      name = "size",
      text = "Moon",
      min = 0.4,
      max = 2,
      value = 1,
      focused = true,
      on_change = function(_, size)
        moon.scale = size
      end,
    },
    ms.toggle {
      text = "Snow",
      on_change = function(_, is_on)
        snow.emitting = is_on
      end,
    },
    ms.text_field {
      placeholder = "Name the moon",
      max_length = 16,
      on_change = function(_, name)
        caption.text = name
      end,
    },
    ms.button {
      text = "Make a wish",
      on_click = function()
        wishes.value = wishes.value % WISHES + 1
        stars:add(
          Star { res = res, tint = ACCENT, x = math.random(700, 950), velocity_x = -160, velocity_y = 320 }
        )
      end,
    },
    wishes,
  })

  guide.add(scene, "stops.widgets", { ACCENT = ACCENT, CORNERS = CORNERS })
  return scene
end

return widgets
