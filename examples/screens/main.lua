-- A logo shows for three seconds, and then the game screen replaces it and it is disposed of.
local ms = require "moonstage"
local trace = require "trace"

local WIDTH, HEIGHT, WINDOW_SCALE = 480, 800, 0.6

local logo = {}

---@return ms.Options
function logo.engine_options()
  return {
    title = "Screens",
    width = WIDTH,
    height = HEIGHT,
    scaling = "stretch",
    window_width = math.floor(WIDTH * WINDOW_SCALE),
    window_height = math.floor(HEIGHT * WINDOW_SCALE),
    resizable = false,
  }
end

---@param load ms.Load
---@return table
function logo.resources(load)
  return { logo = load.image("logo.png") }
end

---@param res { logo: ms.Image }
---@return ms.Scene
function logo.scene(res)
  local scene = ms.scene { name = "logo", background = "#12142e" }
  scene:add(ms.sprite { name = "picture", image = res.logo, x = 240, y = 350 })
  scene:add(ms.text { text = "Moonstage", font = "bold", font_size = 52, x = 240, y = 530 })
  scene:after(3, function()
    ms.director.replace("game")
  end)
  trace.follow(scene)
  return scene
end

return logo
