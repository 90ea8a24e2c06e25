-- Catch the fruit with the arrow keys, and press M to switch the mods in mods/ while you play.
-- Only menu.lua knows that mods exist.
local ms = require "moonstage"
local rules = require "rules"

local SPEED, GROUND = 620, 570

local game = { score = 0 }

---@param load ms.Load
function game.resources(load)
  return { orchard = load.image("orchard.png"), basket = load.image("basket.png") }
end

---@param scene ms.Scene
---@param points number
---@param x number
local function score(scene, points, x)
  game.score = math.max(game.score + points, 0)
  scene:find("score").text = game.score
  local note = scene:add(ms.text { text = ("%+d"):format(points), x = x, y = 480, font = "bold" })
  note.font_size, note.color = 28, points > 0 and "white" or "#ff8a7a"
  note:run(ms.to { y = 420, alpha = 0, duration = 0.9, ease = "quad_in", on_finish = note.destroy })
end

---@param scene ms.Scene
---@param fruit orchard.Fruit
---@param x number
function game.drop(scene, fruit, x)
  local sprite = scene:add(ms.sprite { name = "fruit", image = ms.load.image(fruit.image), x = x, y = 70 })
  sprite.velocity_y, sprite.angular_velocity, sprite.scale = fruit.speed, math.random(-90, 90), 0.2
  sprite:run(ms.to { scale = 1, duration = 0.2 })
  sprite:on("update", function(self)
    local is_caught = self:collides_with(scene:find("basket"))
    if is_caught or self.y > GROUND then
      score(scene, is_caught and rules.catch(fruit) or -rules.miss(fruit), self.x)
      self:destroy()
    end
  end)
end

---@return ms.Scene
function game.scene(res)
  local scene = ms.scene {}
  scene:add(ms.sprite { image = res.orchard, x = 400, y = 300 })
  scene.hud:add(ms.text { name = "score", text = game.score, x = 400, y = 40, font = "bold", font_size = 44 })
  scene.hud:add(ms.text { text = "← → move  ·  M mods", x = 400, y = 586, font_size = 16 })

  local basket = scene:add(ms.sprite { name = "basket", image = res.basket, x = 400, y = 535, z = 1 })
  basket:on("update", function(self, dt)
    self.x = math.min(math.max(self.x + ms.input.axis("move") * SPEED * dt, 60), 740)
  end)

  scene:every(1, function()
    game.drop(scene, rules.next_fruit(), math.random(80, 720))
  end)
  scene:on("key_down", function(_, e)
    if e.key == "m" then
      ms.director.push("menu", nil, { draw_below = true })
    end
  end)
  return scene
end

return game
