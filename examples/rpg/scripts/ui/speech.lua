-- The box that shows what someone says, a line at a time.
local menu = require "ui.menu"
local ms = require "moonstage"
local sounds = require "sounds"
local theme = require "ui.theme"

local LETTERS_PER_SECOND, WIDTH = 50, 350

local speech = {}

---@return boolean
local function is_hurried()
  return ms.input.pressed("use") or ms.input.pressed("attack") or ms.input.pressed("mouse_left")
end

---Types a line, and waits until it has been read.
---@param label ms.Text
---@param line ms.Phrase
---@param pitch? number Of the voice, if it has one.
local function type_line(label, line, pitch)
  label.text, label.reveal = line, 0
  local typing = label:run(ms.to { reveal = label.length, duration = label.length / LETTERS_PER_SECOND })
  local babble = label:every(0.07, function()
    if pitch then
      sounds.talk:play { bus = "speech", pitch = pitch * (0.9 + math.random() * 0.2) }
    end
  end)
  repeat
    ms.wait()
  until typing.done or is_hurried()
  typing:cancel()
  babble:cancel()
  label.reveal = nil
  repeat
    ms.wait()
  until is_hurried()
end

---@class emberfall.Speech
---@field lines string[] The ids of messages.
---@field name? string The id of the speaker's name.
---@field pitch? number
---@field on_finish? fun()

---@param scene ms.Scene
---@param hero emberfall.Hero
function speech.add(scene, hero)
  local name = ms.label { name = "speaker", theme = { text = theme.GOLD } }
  local label = ms.text { name = "line", width = WIDTH - 18, font_size = 10, color = theme.CREAM }
  local more = menu.label {
    text = ms.input.prompt "use",
    pin = "bottom_end",
    margin = 8,
    font_size = 8,
    color = theme.GOLD,
  }
  more:run(ms.loop { ms.to { from = { alpha = 1 }, alpha = 0.3, duration = 0.8 } })
  local box = scene.hud:add(ms.column {
    name = "speech",
    pin = "bottom",
    margin = 5,
    width = WIDTH,
    height = 68,
    panel = true,
    justify = "start",
    gap = 1,
    visible = false,
    name,
    label,
    more,
  })

  ---@param said emberfall.Speech
  hero:on("speech", function(_, said)
    hero.is_busy, box.visible, name.text = true, true, said.name and ms.tr(said.name) or ""
    name.visible = said.name ~= nil
    box:task(function()
      for _, line in ipairs(said.lines) do
        type_line(label, ms.tr(line), said.pitch)
      end
      hero.is_busy, box.visible = false, false
      if said.on_finish then
        said.on_finish()
      end
    end)
  end)
end

return speech
