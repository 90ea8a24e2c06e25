-- What happens in a tick.
function distance(a, b)
  return math.sqrt((a.x - b.x) ^ 2 + (a.y - b.y) ^ 2)
end

function advance_quests(what)
  for _, quest in ipairs(quests) do
    if quest.counts == what and not quest.done then
      quest.progress = quest.progress + 1
      if quest.progress >= quest.goal then
        quest.done = true
        gold = gold + quest.reward
        message = quest.title .. " is done"
      end
    end
  end
end

function gain(amount)
  hero.experience = hero.experience + amount
  if hero.experience >= hero.level * 10 then
    hero.level = hero.level + 1
    hero.health = hero.health + 2
  end
end

function walk(dt)
  local dx = (ms.input.down("right") and 1 or 0) - (ms.input.down("left") and 1 or 0)
  local dy = (ms.input.down("down") and 1 or 0) - (ms.input.down("up") and 1 or 0)
  hero.x = math.max(20, math.min(780, hero.x + dx * WALK_SPEED * dt))
  hero.y = math.max(TOP, math.min(TOP + ROWS * TILE, hero.y + dy * WALK_SPEED * dt))
  if dx ~= 0 or dy ~= 0 then
    steps = steps + 1
  end
  hero_shape.x, hero_shape.y = hero.x, hero.y
end

function pick_up()
  for _, coin in ipairs(coin_group:children()) do
    if distance(coin, hero) < 45 then
      cells[coin.data.line][coin.data.place] = "floor"
      gold = gold + math.random(1, 3)
      coin:destroy()
      advance_quests("coin")
    end
  end
  for _, item in ipairs(items) do
    if not item.taken and distance(item, hero) < 40 then
      item.taken = true
      item_shapes[item.id]:destroy()
      table.insert(hero.bag, item.id)
      gain(item.worth)
      advance_quests("item")
    end
  end
end

function spawn_slime()
  local slime = { x = hero.x + math.random(80, 160), y = math.random(220, 380), health = 2 }
  slime.look = world:add(ms.circle { x = slime.x, y = slime.y, radius = 12, color = "green" })
  table.insert(slimes, slime)
end

function move_slimes(dt)
  for index = #slimes, 1, -1 do
    local slime = slimes[index]
    slime.x = slime.x + (hero.x - slime.x) * dt
    slime.y = slime.y + (hero.y - slime.y) * dt
    slime.look.x, slime.look.y = slime.x, slime.y
    if ms.input.pressed("space") and distance(slime, hero) < 90 then
      slime.health = slime.health - 1
      slime.look.alpha = 0.5
    end
    if slime.health <= 0 then
      slime.look:destroy()
      table.remove(slimes, index)
      gain(4)
      advance_quests("slime")
    elseif distance(slime, hero) < 20 and not slime.has_bitten then
      slime.has_bitten = true
      hero.health = hero.health - 1
    end
  end
end
