-- Press Space while the needle is in the green. Each of three players has a slot with their best score:
-- 1, 2 and 3 choose one, and Delete erases it. Quit, start again, and it is all still there.
local ms = require "moonstage"

local PLAYERS, ZONE = 3, 60

-- Version 1 kept a number under "highscore". Version 2 keeps a table under "record".
ms.save.migrate {
  function(data)
    data.record = data.highscore and { best = data.highscore, rounds = 1 }
    data.highscore = nil
  end,
}

local game = {}

function game.engine_options()
  return { title = "Saves", id = "moonstage-saves-example" }
end

---@param player integer
---@return { best: integer, rounds: integer }
local function record_of(player)
  return ms.save.slot("player " .. player).get("record", { best = 0, rounds = 0 })
end

---@return ms.Scene
function game.scene()
  local scene = ms.scene { background = "#171c30" }
  local player, score, phase, cards = ms.save.get("player", 1), 0, -math.pi / 2, {}
  local label =
    scene:add(ms.text { name = "score", text = 0, x = 400, y = 110, font = "bold", font_size = 80 })
  local track = scene:add(ms.rect { x = 400, y = 240, width = 620, height = 36, color = "#2a3354" })
  track:add(ms.rect { width = 2 * ZONE, height = 36, color = "#4fd18b" })
  local needle = track:add(ms.rect { name = "needle", x = -300, width = 6, height = 64 })
  local help = "Space in the green  ·  1, 2, 3 choose a player  ·  Delete erases"
  scene:add(ms.text { text = help, x = 400, y = 545, font_size = 18, color = "#9aa5d1" })

  for index = 1, PLAYERS do
    local card = scene:add(ms.rect { x = index * 215 - 30, y = 410, width = 190, height = 130 })
    card:add(ms.text { text = "Player " .. index, y = -35, font = "bold", font_size = 24 })
    card:add(ms.text { name = "record " .. index, text = "", y = 20, font_size = 20, align = "center" })
    cards[index] = card
  end

  local function refresh()
    label.text = score
    for index, card in ipairs(cards) do
      local record = record_of(index)
      card.color = index == player and "#4a5bb5" or "#2a3354"
      card:find("record " .. index).text = ("Best %d\nRounds %d"):format(record.best, record.rounds)
    end
  end
  refresh()

  local function strike()
    -- `get` gives a copy, so a change needs a `set`.
    local record = record_of(player)
    if math.abs(needle.x) <= ZONE then
      score = score + 1
      record.best = math.max(record.best, score)
    else
      score, record.rounds = 0, record.rounds + 1
    end
    phase = -math.pi / 2
    needle.x = -300
    ms.save.slot("player " .. player).set("record", record)
  end

  needle:on("update", function(self, dt)
    phase = phase + dt * (1.5 + 0.2 * score)
    self.x = 300 * math.sin(phase)
  end)
  scene:on("key_down", function(_, e)
    local number = tonumber(e.key)
    if e.key == "space" then
      strike()
    elseif e.key == "delete" then
      score = 0
      ms.save.delete("player " .. player)
    elseif number and cards[number] then
      player, score = number, 0
      ms.save.set("player", player)
    end
    refresh()
  end)
  scene:on("save_error", function()
    ms.toast("Your score could not be saved")
  end)
  return scene
end

return game
