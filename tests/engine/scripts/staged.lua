-- A second scene, which records how the engine builds it.

local ms = require "moonstage"

---@class StagedScene: ms.Game
---@field calls string[]
local staged = { calls = {} }

---@param call string
local function note(call)
  table.insert(staged.calls, call)
end

---@param load ms.Load
---@return { sheet: ms.Image }
function staged.resources(load)
  note("resources")
  return { sheet = load.sheet("twelve_frames.png", { frame_width = 6, rows = 3 }) }
end

---@param res { sheet: ms.Image }
---@param params { level: integer }
---@return ms.Scene
function staged.scene(res, params)
  note(("scene(%d frames, level %d)"):format(res.sheet.frames, params.level))
  local scene = ms.scene { name = "staged" }
  scene:on("show", function()
    note("show")
  end)
  scene:on("resize", function(_, width, height)
    note(("resize(%d, %d)"):format(width, height))
  end)
  scene:on("update", function()
    note("update")
  end)
  return scene
end

---@param scene ms.Scene
---@param res { sheet: ms.Image }
function staged.populate(scene, res)
  note(("populate(%s, %d frames)"):format(scene.name, res.sheet.frames))
end

return staged
