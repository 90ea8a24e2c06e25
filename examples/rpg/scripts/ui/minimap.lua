-- The whole cave in a corner of the screen: its cells, unlit, with marks in place of what is in it.
local menu = require "ui.menu"
local ms = require "moonstage"

local ZOOM, MARGIN = 1 / 16, 6
local MARKS = { campfire = "#ff8a30", ember = "#ff3050" }

local minimap = {}

---@param scene ms.Scene
---@param land emberfall.Land
function minimap.add(scene, land)
  local width, height = land.width * ZOOM, land.height * ZOOM
  local left = scene.width - width - MARGIN
  local map = scene:add(ms.layer {
    name = "minimap",
    z = 3,
    source = scene,
    without = land:children(),
    viewport = { left / scene.width, MARGIN / scene.height, width / scene.width, height / scene.height },
  })
  map.camera.x, map.camera.y, map.camera.zoom = land.width / 2, land.height / 2, ZOOM
  scene.hud:add(ms.rect {
    x = left + width / 2,
    y = MARGIN + height / 2,
    width = width + 1,
    height = height + 1,
    filled = false,
    color = "#8a78a8",
  })

  for _, thing in ipairs(land:children()) do
    if MARKS[thing.name] then
      local mark = map:add(ms.circle { x = thing.x, y = thing.y, radius = 24, color = MARKS[thing.name] })
      thing:on("destroy", function()
        mark:destroy()
      end)
    end
  end
  map:add(ms.circle { radius = 28, stroke = menu.INK, thickness = 10 }):on("late_update", function(mark)
    mark.x, mark.y = land.hero.x, land.hero.y
  end)
end

return minimap
