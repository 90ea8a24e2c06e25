local author = require("support.author")
local ms = require("moonstage")

it("stays flat over 300 reloads", function(t)
  local game, save = author.start(t, {
    top = [[
      game.calls = 0
      local Enemy = ms.rect:extend { hp = <<1|2>> }
      function Enemy:update() game.calls = game.calls + 1 end
      function game.created() ms.on("update", function() game.calls = game.calls + 1 end) end
      function game.make() return function() return <<1|2>> end end
    ]],
    scene = [[
      scene:add(Enemy {}):every(1 / 60, function() game.calls = game.calls + 1 end)
      <<|scene:add(ms.text { text = "extra" }):run(ms.loop { ms.by { x = 1, duration = 1 } })>>
    ]],
    menu = author.scene("", "scene:add(ms.rect { x = <<1|2>> })"),
  })
  game.held = game.make()
  ms.director.push("menu", nil, { update_below = true })
  t:step()
  local function kilobytes_after(reloads)
    for number = 1, reloads do
      save(number % 2)
      game.calls = 0
      t:step()
      expect(game.calls).to_equal(3)
    end
    collectgarbage()
    collectgarbage()
    return collectgarbage("count")
  end
  local before = kilobytes_after(100)
  -- The VM's own memory rises and falls by some 300 KB, and one build that was kept would be 20 KB.
  expect(kilobytes_after(200) - before).to_be_less_than(500)
end)
