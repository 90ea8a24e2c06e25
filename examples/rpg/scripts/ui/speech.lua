-- The box that shows what someone says, a line at a time.
local menu = require "ui.menu"
local ms = require "moonstage"
local sounds = require "sounds"
local words = require "words"

local LETTERS_PER_SECOND = 50

local speech = {}

---@return boolean
local function is_hurried()
  return ms.input.pressed("use") or ms.input.pressed("attack")
end

---Types a line, and waits until it has been read.
---@param label ms.Text
---@param line string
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
---@field lines string[]
---@field name? string
---@field pitch? number
---@field on_finish? fun()

---@param scene ms.Scene
---@param hero emberfall.Hero
function speech.add(scene, hero)
  local box = scene.hud:add(ms.rect {
    name = "speech",
    x = 240,
    y = 238,
    width = 340,
    height = 44,
    corner_radius = 4,
    color = menu.INK,
    stroke = "#8a78a8",
    visible = false,
  })
  local name = box:add(menu.label { x = -160, y = -22, anchor_x = 0, color = menu.GOLD })
  local label =
    box:add(menu.label { name = "line", x = -160, y = -11, width = 320, anchor_x = 0, anchor_y = 0 })
  box:add(menu.label { text = words.more, x = 161, y = 14, color = menu.GOLD }):run(ms.loop {
    ms.to { from = { alpha = 1 }, alpha = 0.3, duration = 0.8 },
  })

  ---@param said emberfall.Speech
  hero:on("speech", function(_, said)
    hero.is_busy, box.visible, name.text = true, true, said.name or ""
    box:task(function()
      for _, line in ipairs(said.lines) do
        type_line(label, line, said.pitch)
      end
      hero.is_busy, box.visible = false, false
      if said.on_finish then
        said.on_finish()
      end
    end)
  end)
end

return speech
