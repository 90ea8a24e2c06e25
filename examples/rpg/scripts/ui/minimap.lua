-- The whole cave in a corner of the screen: its cells, unlit, with marks in place of what is in it.
local ms = require "moonstage"
local theme = require "ui.theme"

local ZOOM, MARGIN = 1 / 16, 6
local MARKS = { campfire = "#ff8a30", ember = "#ff3050" }

local minimap = {}

---@param scene ms.Scene
---@param land emberfall.Land
function minimap.add(scene, land)
  local width, height = land.width * ZOOM, land.height * ZOOM
  local map = scene:add(ms.layer {
    name = "minimap",
    z = 3,
    source = scene,
    without = land:children(),
    viewport = { 0, 0, width / scene.width, height / scene.height },
  })
  map.camera.x, map.camera.y, map.camera.zoom = land.width / 2, land.height / 2, ZOOM
  local frame = scene.hud:add(ms.rect {
    pin = "top_end",
    margin = MARGIN,
    width = width + 1,
    height = height + 1,
    filled = false,
    color = "#8a78a8",
  })
  -- The frame changes sides with the language, and the map goes with it.
  frame:on("draw", function()
    local left, top = frame.x - width / 2, frame.y - height / 2
    map.viewport = { left / scene.width, top / scene.height, width / scene.width, height / scene.height }
  end)

  for _, thing in ipairs(land:children()) do
    if MARKS[thing.name] then
      local mark = map:add(ms.circle { x = thing.x, y = thing.y, radius = 24, color = MARKS[thing.name] })
      thing:on("destroy", function()
        mark:destroy()
      end)
    end
  end
  map:add(ms.circle { radius = 28, stroke = theme.INK, thickness = 10 }):on("late_update", function(mark)
    mark.x, mark.y = land.hero.x, land.hero.y
  end)
end

return minimap
