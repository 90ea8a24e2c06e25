-- A mod menu that would do for any game.
local ms = require "moonstage"

local ROWS = 5

local menu = {}

---@param mod ms.ModInfo
---@param y number
---@param is_chosen boolean
---@return ms.Entity
local function row_of(mod, y, is_chosen)
  local row =
    ms.rect { name = mod.id, y = y, width = 600, height = 64, color = is_chosen and "#3a4a6b" or "#242e45" }
  local lamp = mod.active and "#7be08a" or mod.enabled and "#ff8a7a" or "#59637a"
  local note = mod.problem or mod.description
  row:add(ms.circle { name = "lamp", x = -268, radius = 11, color = lamp })
  row:add(ms.text { text = mod.name, x = -240, y = -12, anchor_x = 0, font = "bold", font_size = 20 })
  row:add(ms.text { name = "note", text = note, x = -240, y = 14, anchor_x = 0, font_size = 15, alpha = 0.8 })
  row:add(ms.text { text = mod.version, x = 284, y = -12, anchor_x = 1, font_size = 15, alpha = 0.6 })
  return row
end

---@return ms.Scene
function menu.scene()
  local scene, chosen = ms.scene { background = "#0b1020b8" }, 1
  scene:add(ms.text { text = "Mods", x = 400, y = 120, font = "bold", font_size = 40 })
  scene:add(
    ms.text { text = "↑ ↓ choose  ·  Enter switches  ·  M plays", x = 400, y = 165, font_size = 16 }
  )
  local list = scene:add(ms.entity { x = 400, y = 230 })

  local function refresh()
    for _, row in ipairs(list:children()) do
      row:destroy()
    end
    local mods, first = ms.mod.list(), math.max(chosen - ROWS + 1, 1)
    for index = first, math.min(first + ROWS - 1, #mods) do
      list:add(row_of(mods[index], (index - first) * 72, index == chosen))
    end
  end
  scene:on("show", refresh)
  scene:on("mods_changed", refresh)

  scene:on("key_down", function(_, e)
    local mods = ms.mod.list()
    local mod = mods[chosen]
    if e.key == "m" or e.key == "escape" then
      ms.director.pop()
    elseif e.key == "up" or e.key == "down" then
      chosen = math.max(math.min(chosen + (e.key == "up" and -1 or 1), #mods), 1)
      refresh()
    elseif e.key == "enter" and mod then
      local switch = mod.enabled and ms.mod.disable or ms.mod.enable
      switch(mod.id)
    end
  end)
  return scene
end

return menu
