-- Outlines, spans, wrapping and a typewriter. Change these lines and save while it runs.
local HEADLINE = "Good evening"
local INK = "#ffd95e"
local LETTERS_A_SECOND = 45
local PAGES = {
  {
    "I am the lantern of this valley. My words ",
    { "wrap by themselves", color = INK },
    ", and come one letter at a time.",
  },
  {
    "I have travelled a little: ",
    { "Καλησπέρα! Добрый вечер! Buona sera!", color = INK },
  },
  { "Rewrite ", { "this very page", color = INK }, " and save. I will not lose my place." },
}

local ms = require "moonstage"
local guide = require "guide"
local night = require "night"
local Spirit = require "spirit"

local Letter =
  ms.text:extend { font = "bold", font_size = 76, outline = 5, outline_color = "#2a1a5e", shadow_y = 6 }

local text = { resources = require "resources" }

---Each letter is an entity, so that it can ride the wave by itself.
---@return ms.Entity
local function headline()
  local word, width = ms.entity { name = "headline", y = 170 }, 0
  for character in HEADLINE:gmatch(utf8.charpattern) do
    local letter = word:add(Letter { text = character, x = width, anchor_x = 0, color = INK })
    letter:on("update", function(self)
      self.y = 12 * math.sin(ms.time.seconds * 3 - self.x / 70)
    end)
    width = width + letter.width + 3
  end
  word.x = 480 - width / 2
  return word
end

---@param res table
---@return ms.Scene
function text.scene(res)
  local scene = ms.scene {}
  scene:add(night(res))
  scene:add(headline())
  scene:add(Spirit { res = res, x = 190, y = 400, target_x = 190 })

  local bubble =
    scene:add(ms.rect { x = 550, y = 350, width = 540, height = 140, corner_radius = 18, color = "#14123a" })
  bubble:add(ms.polygon { points = { { -268, 10 }, { -305, 44 }, { -268, 44 } }, color = "#14123a" })
  local speech = bubble:add(ms.text { name = "speech", y = -48, anchor_y = 0, width = 490, font_size = 22 })
  local number =
    bubble:add(ms.text { name = "page", pin = "bottom_right", margin = 14, font = "mono", color = "#9aa0d8" })

  local page, shown = 1, 0
  speech:on("update", function(self, dt)
    self.spans, number.text = PAGES[page] or PAGES[1], page .. "/" .. #PAGES
    shown = math.min(shown + LETTERS_A_SECOND * dt, self.length)
    self.reveal = shown
  end)
  guide.on_act(scene, function()
    page, shown = page % #PAGES + 1, 0
  end)

  guide.add(scene, "stops.text", { HEADLINE = HEADLINE, INK = INK })
  return scene
end

return text
