-- Breakout's title. The game itself is in play.lua.
local ms = require "moonstage"
local effects = require "effects"
local menu = require "menu"
local settings = require "settings"

local THEME = {
  font = "bold",
  panel = "#120a36e0",
  surface = "#2e1d6b",
  hover = "#4a2b9c",
  accent = "#ff4f9a",
  focus = "#45d4ff",
}
local COLORS = { "#ff4f9a", "#ff8a4c", "#ffd84f", "#5cf2a0", "#45d4ff", "#a98bff", "#f07bff" }
local BOB = ms.loop {
  ms.by { y = -12, duration = 0.9, ease = "sine_in_out" },
  ms.by { y = 12, duration = 0.9, ease = "sine_in_out" },
}

local title = { resources = require "resources" }

---@param res table
---@return ms.Scene
function title.scene(res)
  local scene = menu.scene("BREAKOUT", {
    menu.link("Play", "play"),
    menu.button("Settings", settings.open),
    menu.button("Quit", ms.quit),
  })
  effects.sky(scene, res)
  for index, color in ipairs(COLORS) do
    local brick =
      scene:add(ms.sprite { image = res.brick, x = 136 + index * 66, y = 108, scale = 0.55, color = color })
    brick:run(ms.sequence { ms.delay(index * 0.15), BOB })
  end
  scene:add(ms.text {
    name = "best",
    text = "Best  " .. ms.save.get("best", 0),
    x = 400,
    y = 255,
    font = "bold",
    font_size = 24,
    color = "#ffd84f",
  })
  scene:add(ms.text {
    text = "Steer with the arrow keys, a stick or the pointer",
    pin = "bottom",
    margin = 24,
    color = "#c9bfff",
  })
  scene:on("show", function()
    ms.audio.play_music(res.theme, { fade = 1 })
  end)
  return scene
end

---Styles the widgets, and restores the player's settings.
function title.created()
  for key, value in pairs(THEME) do
    ms.theme[key] = value
  end
  settings.restore()
end

return title
