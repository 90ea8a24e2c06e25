local author = require("support.author")
local ms = require("moonstage")

it("swaps an image in place, at a new size", function(t)
  local game = author.start(t, {
    top = [[function game.resources(load) return { hero = load.image("quadrants.png") } end]],
    scene = [[
      game.auto = scene:add(ms.sprite { image = res.hero })
      game.sized = scene:add(ms.sprite { image = res.hero, width = 7, height = 7 })
    ]],
  })
  local image = game.auto.image
  local spawned = t.scene:add(ms.sprite({ image = image }))
  t:step()
  expect(t:edit("assets/quadrants.png", t:read("assets/island.png"))).to_equal({})
  expect({ game.auto.image == image, image.width, game.auto.width, spawned.width, game.sized.width }).to_equal({
    true,
    24,
    24,
    24,
    7,
  })
end)

it("draws the new picture", function(t)
  author.start(t, {
    top = [[
      function game.resources(load) return { hero = load.image("quadrants.png", { filter = "nearest" }) } end
    ]],
    scene = "scene:add(ms.sprite { image = res.hero, x = 50, y = 50, width = 100, height = 100 })",
  })
  expect({ t:pixel(5, 5) }).to_equal({ 255, 0, 0, 255 })
  t:edit("assets/quadrants.png", t:read("assets/island.png"))
  expect({ t:pixel(5, 5) }).to_equal({ 255, 0, 255, 255 })
end)

it("swaps an image that play loaded, and one that a layout was measured from", function(t)
  local game = author.start(t, {
    top = [[function game.resources(load) return { hero = load.image("quadrants.png") } end]],
    scene = [[
      game.box = scene:add(ms.rect { x = res.hero.width })
      scene:on("update", function() game.late = game.late or ms.load.image("twelve_frames.png") end)
    ]],
  })
  t:step(2)
  local island = t:read("assets/island.png")
  t:edit({ ["assets/quadrants.png"] = island, ["assets/twelve_frames.png"] = island })
  expect({ game.box.x, game.late.height }).to_equal({ 24, 24 })
end)

it("keeps the old picture while its file is half written or gone", function(t)
  local game = author.start(t, {
    top = [[function game.resources(load) return { hero = load.image("quadrants.png") } end]],
    scene = "game.hero = scene:add(ms.sprite { image = res.hero })",
  })
  local island = t:read("assets/island.png")
  for _, bytes in ipairs({ island:sub(1, 40), "", false }) do
    pcall(t.edit, t, "assets/quadrants.png", bytes)
    t:step()
    expect(game.hero.width).to_equal(2)
  end
  t:edit("assets/quadrants.png", island)
  expect(game.hero.width).to_equal(24)
end)

it("follows an edited path, and frees the old image", function(t)
  local game, save = author.start(t, {
    top = [[
      function game.resources(load) return { hero = load.image("<<quadrants|island>>.png") } end
    ]],
    scene = [[
      game.hero = scene:add(ms.sprite { image = res.hero })
      function game.spawn() return ms.sprite { image = res.hero } end
    ]],
  })
  local old = game.hero.image
  t:step()
  save()
  t:step()
  expect({ game.hero.width, game.spawn().width, old.loaded }).to_equal({ 24, 24, false })
end)

it("goes on animating a sheet that loses frames", function(t)
  local game, save = author.start(t, {
    top = [[
      function game.resources(load) return { run = load.sheet("twelve_frames.png", { columns = <<4|2>>, rows = <<3|1>> }) } end
    ]],
    scene = "game.hero = scene:add(ms.sprite { image = res.run })",
  })
  game.hero:animate({ fps = 60 })
  t:step(8)
  save()
  for _ = 1, 20 do
    t:step()
    expect(game.hero.frame).to_be_less_than(game.hero.image.frames + 1)
  end
  expect(game.hero.width).to_equal(12)
end)

it("keeps the progress of an animation whose speed is edited", function(t)
  local game, save = author.start(t, {
    top = [[
      function game.resources(load) return { run = load.sheet("twelve_frames.png", { columns = 4, rows = 3 }) } end
    ]],
    scene = [[
      game.hero = scene:add(ms.sprite { image = res.run }) game.hero:animate { fps = <<10|11>> }
    ]],
  })
  t:step(32)
  save()
  t:step()
  expect(game.hero.frame).to_be_greater_than(5)
end)

it("keeps the animation that play chose when the first one is edited", function(t)
  local game, save = author.start(t, {
    top = [[
      function game.resources(load) return { run = load.sheet("twelve_frames.png", { columns = 4, rows = 3 }) } end
    ]],
    scene = [[
      game.hero = scene:add(ms.sprite { image = res.run }) game.hero:animate { frames = { 1, <<2|3>> } }
    ]],
  })
  game.hero:animate({ frames = { 9 } })
  save()
  t:step(10)
  expect(game.hero.frame).to_equal(9)
end)

it("uses an image that is saved with the script", function(t)
  local game, save = author.start(t, {
    top = [[function game.resources(load) return { <<|new = load.image("new.png")>> } end]],
    scene = "<<|game.new = scene:add(ms.sprite { image = res.new })>>",
  })
  expect(save).to_fail("new.png")
  t:edit("assets/new.png", t:read("assets/island.png"))
  expect(game.new.width).to_equal(24)
end)
