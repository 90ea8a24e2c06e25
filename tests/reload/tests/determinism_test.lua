local author = require("support.author")
local ms = require("moonstage")

it("keeps a game that is seeded from the clock", function(t)
  local _, save = author.start(t, {
    scene = [[
      math.randomseed(os.time() + os.clock() * 1e6)
      for _ = 1, 5 do scene:add(ms.rect { x = math.random(1000), y = <<1|2>> }) end
    ]],
  })
  t:step()
  local places = author.each(t.scene, "x")
  save()
  expect({ author.each(t.scene, "x"), author.each(t.scene, "y") }).to_equal({ places, { 2, 2, 2, 2, 2 } })
end)

it("leaves the random stream alone once play has drawn from it", function(t)
  local _, save = author.start(t, {
    scene = "math.randomseed(7) <<|math.random()>>",
  })
  math.randomseed(7)
  local expected = { math.random(), math.random() }
  math.randomseed(7)
  local first = math.random()
  save()
  expect({ first, math.random() }).to_equal(expected)
end)

it("follows an edited seed while play has not drawn", function(t)
  local _, save = author.start(t, {
    scene = "math.randomseed(<<7|8>>)",
  })
  t:step()
  save()
  local drawn = math.random()
  math.randomseed(8)
  expect(drawn).to_equal(math.random())
end)

it("draws the same random level in a pushed scene", function(t)
  local _, save = author.start(t, {
    level = author.scene("", "for _ = 1, 3 do scene:add(ms.rect { x = math.random(1000), y = <<1|2>> }) end"),
  })
  math.random()
  ms.director.push("level")
  t:step()
  local places = author.each(t.scene, "x")
  math.random()
  save()
  expect(author.each(t.scene, "x")).to_equal(places)
end)

it("has the same hash however many frames are drawn", function(t)
  author.start(t, {
    scene = "scene:add(ms.rect { velocity_x = 60 }) scene.camera:shake(9, 5)",
  })
  t:step(5)
  local hash = t:hash()
  for _ = 1, 3 do
    t:pixel(0, 0)
  end
  expect(t:hash()).to_equal(hash)
end)

it("hashes data, modifiers, timers and the random state", function(t)
  local game = author.start(t, {
    scene = "game.box = scene:add(ms.rect {})",
  })
  local box = game.box
  for _, change in ipairs({
    function()
      box.data.hp = 1
    end,
    function()
      box:run(ms.delay(1))
    end,
    function()
      box:after(1, function() end)
    end,
    math.random,
  }) do
    local hash = t:hash()
    change()
    expect(t:hash() == hash).to_equal(false)
  end
end)
