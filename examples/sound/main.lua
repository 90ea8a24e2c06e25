-- One chime becomes a keyboard by its pitch and pan, over music that loops, pauses and fades.
local ms = require "moonstage"

local KEYS = { "a", "s", "d", "f", "g", "h", "j", "k" }
local SEMITONES = { 0, 2, 4, 5, 7, 9, 11, 12 }
local COLORS = { "#ff7eb6", "#ff9f80", "#ffd166", "#8cf0b4", "#62e6dc", "#62d6ff", "#8f9cff", "#c792ff" }
local MUSIC = { volume = 0.5, fade = 1.5 }

local game = {}

---@param load ms.Load
---@return table<string, ms.Sound>
function game.resources(load)
  return {
    chime = load.sound("chime.wav"),
    theme = load.music("theme.wav"),
    tracker = load.music("steps.mod"),
  }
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
    local function strike()
      res.chime:play { pitch = pitch, pan = pan }
      bar.scale = 1.15
      bar:run(ms.to { scale = 1, duration = 0.4, ease = "cubic_out" })
    end
    bar:on("pointer_down", strike)
    bar:on("key_down", function(_, e)
      if e.key == key then
        strike()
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

  local is_playing, piece = true, res.theme
  local voice = ms.audio.play_music(piece, MUSIC)
  scene:on("key_down", function(_, e)
    if e.key == "left" or e.key == "right" then
      set_volume(ms.audio.volume("music") + (e.key == "left" and -0.1 or 0.1))
    elseif e.key == "m" then
      is_playing = not is_playing
      label.text = is_playing and "Music is on" or "Music is off"
      if is_playing then
        voice = ms.audio.play_music(piece, MUSIC)
      else
        ms.audio.stop_music(MUSIC.fade)
      end
    elseif e.key == "p" and voice.paused then
      voice:resume()
    elseif e.key == "p" then
      voice:pause()
    elseif e.key == "t" and is_playing then
      piece = piece == res.theme and res.tracker or res.theme
      voice = ms.audio.play_music(piece, MUSIC)
    end
  end)

  local help =
    "Strike the bars  ·  M fades  ·  P pauses  ·  T swaps in a tracker module  ·  ← → volume"
  scene.hud:add(ms.text { text = help, font_size = 18, x = 400, y = 564, color = "#aab0e8" })
  return scene
end

return game
