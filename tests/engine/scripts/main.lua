-- A blank stage for the engine's own tests, which reach its images through `require("main").images`.

local ms = require "moonstage"

---@class TestImages
---@field quadrants ms.Image 2x2 pixels: red and green above, blue and white below. Nearest filter.
---@field smooth_quadrants ms.Image The same file, with the linear filter.
---@field island ms.Image 3x3 frames of 8x8 pixels with no padding: frame 5 is green, the rest magenta.
---@field sharp_island ms.Image The same sheet, with the nearest filter.
---@field twelve_frames ms.Image 4x3 frames of 6x4 pixels: frame n is red at 20 * n.
---@field fading ms.Image 3x1 pixels: white, half-clear white, fully clear red. Nearest filter.

---@class TestGame: ms.Game
---@field images TestImages
local game = {}

---@return ms.Options
function game.engine_options()
  return { title = "Engine tests", width = 200, height = 150 }
end

---@param load ms.Load
---@return TestImages
function game.resources(load)
  return {
    quadrants = load.image("quadrants.png", { filter = "nearest" }),
    smooth_quadrants = load.image("quadrants.png"),
    island = load.sheet("island.png", { columns = 3, rows = 3 }),
    sharp_island = load.sheet("island.png", { frame_width = 8, frame_height = 8, filter = "nearest" }),
    twelve_frames = load.sheet("twelve_frames.png", { columns = 4, rows = 3 }),
    fading = load.image("fading.png", { filter = "nearest" }),
  }
end

---@param images TestImages
---@return ms.Scene
function game.scene(images)
  game.images = images
  return ms.scene {}
end

return game
