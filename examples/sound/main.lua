-- One chime becomes a keyboard by its pitch and pan, over music that loops and fades.
local ms = require "moonstage"

local KEYS = { "a", "s", "d", "f", "g", "h", "j", "k" }
local SEMITONES = { 0, 2, 4, 5, 7, 9, 11, 12 }
local COLORS = { "#ff7eb6", "#ff9f80", "#ffd166", "#8cf0b4", "#62e6dc", "#62d6ff", "#8f9cff", "#c792ff" }
local MUSIC = { volume = 0.5, fade = 1.5 }

local game = {}

---@param load ms.Load
---@return table<string, ms.Sound>
function game.resources(load)
  return { chime = load.sound("chime.wav"), theme = load.music("theme.wav") }
end

---@param res table<string, ms.Sound>
---@return ms.Scene
function game.scene(res)
  local scene = ms.scene { background = "#12142e" }

  for index, key in ipairs(KEYS) do
    local pitch, pan = 2 ^ (SEMITONES[index] / 12), (index - 4.5) / 4
    local bar = scene:add(
      ms.rect { x = 400 + pan * 330, y = 230, width = 68, height = 320 - 20 * index, color = COLORS[index] }
    )
    bar:add(ms.text { text = key:upper(), font_size = 28, color = "#12142e" })
    bar:on("key_down", function(self, e)
      if e.key == key then
        res.chime:play { pitch = pitch, pan = pan }
        self.scale = 1.15
        self:run(ms.to { scale = 1, duration = 0.4, ease = "cubic_out" })
      end
    end)
  end

  local label = scene:add(ms.text { text = "Music is on", x = 400, y = 440, font_size = 20 })
  scene:add(ms.rect { x = 400, y = 480, width = 400, height = 14, color = "#1f2450" })
  local level =
    scene:add(ms.rect { name = "volume", x = 200, y = 480, anchor_x = 0, height = 14, color = "#8cf0b4" })

  ---@param volume number
  local function set_volume(volume)
    ms.audio.set_volume("music", math.max(0, math.min(1, volume)))
    level.width = 400 * ms.audio.volume("music")
  end
  set_volume(0.7)

  local is_playing = true
  ms.audio.play_music(res.theme, MUSIC)
  scene:on("key_down", function(_, e)
    if e.key == "left" or e.key == "right" then
      set_volume(ms.audio.volume("music") + (e.key == "left" and -0.1 or 0.1))
    elseif e.key == "m" then
      is_playing = not is_playing
      label.text = is_playing and "Music is on" or "Music is off"
      if is_playing then
        ms.audio.play_music(res.theme, MUSIC)
      else
        ms.audio.stop_music(MUSIC.fade)
      end
    end
  end)

  local help = "Strike the bars with their keys  ·  M fades the music  ·  ← → set its volume"
  scene.hud:add(ms.text { text = help, font_size = 18, x = 400, y = 564, color = "#aab0e8" })
  return scene
end

return game
