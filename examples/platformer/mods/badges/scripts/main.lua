-- A library of badges. A mod that lists it under [depends] calls `add` as it loads, and `award` during play.
-- What is shown or saved for a badge belongs to that mod, so it goes with the mod, and two mods' keys never clash.
local menu = require "game:menu"
local ms = require "moonstage"

local GOLD, GREY = "#ffd94a", "#d8cce0"
local NOTICES_TOP, SHELF_TOP, ROW_HEIGHT = 32, 106, 13

---@class badges.Badge
---@field id string Its key in its mod's saves.
---@field title string
---@field owner ms.ModCaller

---@type badges.Badge[]
local shelf = {}

local badges = {}

---A medal, with words on its right.
---@param name string
---@param text string
---@param is_earned boolean
---@param y number
---@return ms.Entity
local function medal(name, text, is_earned, y)
  local res = { font = ms.load.font("images/font.fnt", { filter = "nearest" }) } --[[@as platformer.Assets]]
  local color = is_earned and GOLD or GREY
  local row = ms.entity { name = name, x = 13, y = y }
  row:add(ms.circle { radius = 5, color = "#2a1d33" })
  row:add(ms.circle { name = "medal", radius = 4, color = color, visible = is_earned })
  row:add(menu.label(res, { name = "words", text = text, x = 9, anchor_x = 0, color = color }))
  return row
end

---Puts a badge on the title screen.
---@param id string It need only differ from the calling mod's other badges.
---@param title string
---@return badges.Badge
function badges.add(id, title)
  local badge = { id = id, title = title, owner = ms.mod.caller() }
  table.insert(shelf, badge)
  return badge
end

---Saves a badge as earned, and tells the player the first time.
---@param badge badges.Badge
function badges.award(badge)
  if badge.owner.save.get(badge.id) then
    return
  end
  badge.owner.save.set(badge.id, true)
  badge.owner.run(function()
    local hud, place = ms.director.scene().hud, 1
    -- Badges that are earned together take a row each.
    while hud:find("badge notice " .. place) do
      place = place + 1
    end
    local y = NOTICES_TOP + place * ROW_HEIGHT
    local notice = hud:add(medal("badge notice " .. place, "New badge: " .. badge.title, true, y))
    notice:run(ms.to { alpha = 0, delay = 3, duration = 0.4, on_finish = notice.destroy })
    ms.load.sound("sounds/chime.ogg"):play { pitch = 1.5 }
  end)
end

-- A library loads before its users, so only now are all the badges here.
ms.on("mods_loaded", function()
  table.sort(shelf, function(a, b)
    return a.title < b.title
  end)
end)

ms.on("scene_built", function(scene, name)
  if name == "main" then
    for place, badge in ipairs(shelf) do
      badge.owner.run(function()
        local is_earned, y = badge.owner.save.get(badge.id, false), SHELF_TOP + place * ROW_HEIGHT
        scene.hud:add(medal(badge.owner.id .. " " .. badge.id, badge.title, is_earned, y))
      end)
    end
  end
end)

return badges
