-- The crowds, after AndEngine's benchmarks.
local ms = require "moonstage"

local COLORS = { "#ffd166", "#ff7eb6", "#62d6ff", "#8cf0b4" }
local LETTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

-- One modifier serves any number of entities.
local DANCE = ms.loop {
  ms.by { rotation = 90, duration = 2 },
  ms.to { alpha = 0, duration = 1.5 },
  ms.to { alpha = 1, duration = 1.5 },
  ms.to { scale = 0.5, duration = 2.5 },
  ms.delay(0.5),
  ms.parallel { ms.to { scale = 5, duration = 2 }, ms.by { rotation = 90, duration = 2 } },
  ms.to { scale = 1, rotation = 0, duration = 2 },
}

---@param crowd ms.Entity
---@param image ms.Image
---@param count integer
---@return ms.Sprite[]
local function scatter(crowd, image, count)
  for index = 1, count do
    local x, y = math.random(16, 704), math.random(16, 464)
    crowd:add(ms.sprite { image = image, x = x, y = y, color = COLORS[index % 4 + 1] })
  end
  return crowd:children()
end

---@type { title: string, fill: fun(crowd: ms.Entity, image: ms.Image) }[]
return {
  {
    title = "5,000 sprites",
    fill = function(crowd, image)
      scatter(crowd, image, 5000)
    end,
  },
  {
    title = "2,000 animations",
    fill = function(crowd, image)
      for _, sprite in ipairs(scatter(crowd, image, 2000)) do
        sprite:animate { fps = 1000 / math.random(50, 149) }
      end
    end,
  },
  {
    title = "2,000 modifiers",
    fill = function(crowd, image)
      for _, sprite in ipairs(scatter(crowd, image, 2000)) do
        sprite:run(DANCE)
      end
    end,
  },
  {
    title = "200 sprites a second, detached and added again",
    fill = function(crowd, image)
      local sprites = scatter(crowd, image, 2000)
      crowd:every(0.005, function()
        local sprite = sprites[math.random(#sprites)]
        sprite:detach()
        crowd:add(sprite)
      end)
    end,
  },
  {
    title = "224 bodies",
    fill = function(crowd, image)
      for index, sprite in ipairs(scatter(crowd, image, 224)) do
        local column, row = (index - 1) % 16 + 1, math.ceil(index / 16)
        sprite.x, sprite.y, sprite.frame = column * 720 / 17 + row, row * 32, (column + row) % 2 + 1
        sprite.body = { shape = sprite.frame == 1 and "circle" or "box", bounce = 0.5 }
      end
      local walls = { { 0, 0 }, { 0, 480 }, { 720, 480 }, { 720, 0 } }
      crowd.body = { type = "fixed", shape = "chain", points = walls }
    end,
  },
  {
    title = "200 texts, letter by letter",
    fill = function(crowd)
      for index = 1, 200 do
        local text = crowd:add(ms.text { text = LETTERS, font = "bold", font_size = 22, anchor_x = 0 })
        text.x, text.y, text.color = math.random(0, 29), math.random(10, 470), COLORS[index % 4 + 1]
        text:run(ms.to { from = { reveal = 0 }, reveal = #LETTERS, duration = #LETTERS / math.random(5, 10) })
      end
    end,
  },
}
