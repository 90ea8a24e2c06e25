-- A new rule, made by wrapping two of the game's functions.
local ms = require "moonstage"
local rules = require "game:rules"

-- Other mods get this table from `require "combo:main"`.
local combo = { streak = 0 }

---@return integer
function combo.multiplier()
  return 1 + math.floor(combo.streak / ms.mod.settings.catches_per_level)
end

ms.mod.wrap(rules, "catch", function(original, fruit)
  local points = original(fruit) * combo.multiplier()
  combo.streak = combo.streak + 1
  return points
end)

ms.mod.wrap(rules, "miss", function(original, fruit)
  combo.streak = 0
  return original(fruit)
end)

ms.on("scene_built", function(scene, name)
  if name == "main" then
    local label = ms.text { name = "combo", text = "", x = 780, y = 40, anchor_x = 1, font = "bold" }
    label.font_size, label.color = 26, "#ffe08a"
    scene.hud:add(label):on("update", function(self)
      self.text = "Combo ×" .. combo.multiplier()
    end)
  end
end)

return combo
