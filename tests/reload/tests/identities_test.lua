-- The order of objects as keys, and what `tostring` shows for them, across reloads.

local author = require("support.author")

local function order_of(set)
  local names = {}
  for _, name in pairs(set) do
    names[#names + 1] = name
  end
  return table.concat(names, " ")
end

it("keeps the order of tables and of edited functions", function(t)
  local game, save = author.start(t, {
    top = [[
      local set = {}
      game.set = set
      set[function() return <<1|2>> end] = "built"
      set[{ id = 1 }] = "table"
      function game.add(name) set[function() return <<3|4>>, name end] = name end]],
  })
  for index = 1, 20 do
    game.add(tostring(index))
    game.set[{}] = "t"
  end
  local before = order_of(game.set)
  save()
  expect(order_of(game.set)).to_be(before)
  expect(next(game.set)()).to_be(2)
end)

it("orders the keys that an edit adds or moves as a fresh start would, before those of play", function(t)
  local game, save = author.start(t, {
    top = [[
      game.set, game.all = {}, { a = { "a" }, b = { "b" }, c = { "c" } }
      for _, name in ipairs { <<"a", "c"|"a", "b", "c"|"c", "a", "b">> } do game.set[game.all[name] ] = name end]],
  })
  game.set[{}] = "play"
  save()
  expect(order_of(game.set)).to_be("a b c play")
  save()
  expect(order_of(game.set)).to_be("c a b play")
end)

it("keeps a table that is keyed by tostring working", function(t)
  local game, save = author.start(t, {
    top = [[
      game.by_text, game.all = {}, {}
      function game.add(name)
        local item = { name = name }
        game.all[name], game.by_text[tostring(item)] = item, item
      end
      game.add "a" game.add "b" <<|-- a comment|game.add "c">>]],
  })
  game.add("play")
  for _ = 1, 2 do
    save()
    for _, item in pairs(game.all) do
      expect(game.by_text[tostring(item)]).to_be(item)
    end
  end
  expect(game.all.c.name).to_be("c")
end)

it("follows edits in code that has LuaJIT's own syntax", function(t)
  local function source(step)
    return author.scene(([[
      local total = 0
      const double = x -> x * %d
      function game.maker(base)
        local add = |a, b| -> base + a + b + %d
        return || -> do
          for i = 1, 3 do
            if i != 2 && !false then continue end
            total += double(add(i, 0))
          end
          return game?.absent ?? total
        end, function() return total > 0 ? %d : 0 end
      end]]):format(step, step, step))
  end
  t:edit("scripts/main.lua", source(1))
  local data = t.scene.data
  data.count, data.last = require("main").maker(10)
  expect(data.count()).to_be(13)
  expect(t:edit("scripts/main.lua", source(2))).to_equal {}
  expect({ data.count(), data.last() }).to_equal { 13 + 28, 2 }
end)
