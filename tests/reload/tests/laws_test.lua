local author = require("support.author")

local GAME = {
  top = [[
    local SPEED, score = <<60|90>>, 0
    local Enemy = ms.circle:extend { radius = <<4|6>>, hp = 3<<|, armor = 1>> }
    function Enemy:update(dt) self.y = self.y + SPEED * dt end
    function game.engine_options() return { width = <<800|640>> } end
    function game.resources(load) return { run = load.sheet("<<island|twelve_frames>>.png", { rows = 3 }) } end
  ]],
  scene = [[
    for i = 1, <<3|5>> do scene:add(Enemy { x = math.random(100) + i }) end
    <<scene:add(ms.text { text = "old" })|scene.hud:add(ms.text { text = "new", width = 20 })>>
    local hero = scene:add(ms.sprite { image = res.run, data = { bag = { 1<<|, 2>> } } })
    hero:animate { fps = <<10|12>> }
    <<|hero:run(ms.by { y = 5, duration = 2 })>>
    hero:run(ms.loop { ms.by { x = SPEED, duration = 0.3 } })
    hero:task(function(self) while true do self.data.roll = math.random(<<6|8>>) ms.wait(0.2) end end)
    scene.camera:follow(hero, { smoothing = <<0.1|0.2>> })
    scene:every(<<0.1|0.15>>, function()
      score = score + 1
      scene:add(Enemy { x = math.random(100), hp = score }):after(0.3, function(self) self:destroy() end)
    end)
  ]],
}

it("keeps the hash through edits without effect", function(t)
  author.start(t, GAME)
  for _, prefix in ipairs({ "-- A comment.\n", "local function unused() end\n", "\n\n", "local _ = {}\n" }) do
    local hash = t:hash()
    local notes = t:edit("scripts/main.lua", function(text)
      return prefix .. text
    end)
    expect({ notes, t:hash() }).to_equal({ {}, hash })
    t:step(17)
  end
end)

it("gives the same game before the first tick, whatever was there before", function(t)
  local blank = { text = t:read("scripts/main.lua"), hash = t:hash() }
  local _, save = author.start(t, GAME)
  local first = t:hash()
  save(1)
  local second, text = t:hash(), t:read("scripts/main.lua")
  save(0)
  expect(t:hash()).to_be(first)
  t:edit("scripts/main.lua", blank.text)
  expect(t:hash()).to_be(blank.hash)
  t:edit("scripts/main.lua", text)
  expect(t:hash()).to_be(second)
end)
