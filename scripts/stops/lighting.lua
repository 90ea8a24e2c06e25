-- A canvas of lights multiplies the night, and assets/lake.wgsl mirrors it. Change these lines and save while it runs.
local DARKNESS = "#34346a"
local RIPPLE = 4
local LANTERN_REACH = 5
local WISPS = { "#40ffb0", "#ff60c0", "#50b0ff" }

local ms = require "moonstage"
local guide = require "guide"
local night = require "night"
local Spirit = require "spirit"

local Picture = ms.canvas:extend { anchor_x = 0, anchor_y = 0, width = 960, height = 540 }

local lighting = { resources = require "resources" }

---@param res table
---@return ms.Scene
function lighting.scene(res)
  local scene = ms.scene {}
  local picture = scene:add(Picture { name = "picture", effect = res.lake, effect_ripple = RIPPLE })
  -- The land is raised to make room for the water.
  local land = picture:add(night(res))
  land.y = -130

  -- The background is the light that is everywhere. Soft lights need few texels.
  local lights =
    picture:add(Picture { name = "lights", background = DARKNESS, blend = "multiply", resolution = 0.25 })
  ---@param source ms.Entity
  ---@param color ms.Color
  ---@param reach number
  local function shine(source, color, reach)
    local light = lights:add(ms.sprite { image = res.glow, color = color, scale = reach, blend = "add" })
    light:on("late_update", function(self)
      self.x, self.y = source.x, source.y
    end)
  end

  shine(picture:add(ms.sprite { image = res.moon, x = 760, y = 130, scale = 0.6 }), "#c0c8ff", 4)
  for index, color in ipairs(WISPS) do
    local wisp = picture:add(ms.sprite { image = res.glow, scale = 0.4, color = color, blend = "add" })
    wisp:add(ms.circle { radius = 9 })
    wisp:on("update", function(self)
      local phase = ms.time.seconds * 0.4 + index * 2.1
      self.x, self.y = 480 + 400 * math.sin(phase), 280 + 50 * math.sin(phase * 3.3)
    end)
    shine(wisp, color, 4)
  end
  local spirit = picture:add(Spirit { name = "spirit", res = res, x = 480, y = 305 })
  spirit:obey(scene)
  shine(spirit, "#ffd9a0", LANTERN_REACH)

  guide.add(scene, "stops.lighting", { DARKNESS = DARKNESS, RIPPLE = RIPPLE })
  return scene
end

return lighting
