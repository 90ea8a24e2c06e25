-- A dungeon walk, with everything in globals and plain tables.
ms = require "moonstage"
require "data"
require "rules"

function build_level()
  coin_group = world:add(ms.entity {})
  for row = 1, ROWS do
    for column = 1, COLUMNS do
      if cells[row][column] == "coin" then
        local coin = ms.circle { x = (column - 0.5) * TILE, y = TOP + (row - 0.5) * TILE, radius = 5 }
        coin.data.line, coin.data.place = row, column
        coin_group:add(coin)
      end
    end
  end
  item_shapes = {}
  for _, item in ipairs(items) do
    item_shapes[item.id] =
      world:add(ms.rect { x = item.x, y = item.y, width = 14, height = 14, color = item.tint })
  end
end

function build_hud()
  status_label = world.hud:add(ms.text { x = 400, y = 20 })
  bag_label = world.hud:add(ms.text { x = 400, y = 50 })
  quest_labels = {}
  for index = 1, #quests do
    quest_labels[index] = world.hud:add(ms.text { x = 400, y = 420 + index * 26 })
  end
end

function refresh_hud()
  status_label.text = ("gold %d  health %d  level %d  steps %d"):format(gold, hero.health, hero.level, steps)
  bag_label.text = message .. ": " .. table.concat(hero.bag, ", ") .. " (" .. hero.experience .. ")"
  for index, quest in ipairs(quests) do
    quest_labels[index].text = quest.title .. " " .. quest.progress .. "/" .. quest.goal
    quest_labels[index].color = quest.done and "green" or "white"
  end
end

function tick(_, dt)
  walk(dt)
  pick_up()
  move_slimes(dt)
  refresh_hud()
end

game = {}

function game.scene()
  world = ms.scene { background = "#201810" }
  slimes = {}
  make_level()
  build_level()
  hero_shape = world:add(ms.rect { name = "hero", x = hero.x, y = hero.y, width = 20, height = 28 })
  build_hud()
  refresh_hud()
  world:on("update", tick)
  world:every(SLIME_SECONDS, spawn_slime)
  return world
end

return game
