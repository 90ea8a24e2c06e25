local author = require("support.author")
local ms = require("moonstage")

local STARS = "for _ = 1, 5 do scene:add(ms.rect { x = math.random(1000), y = math.random(600) }) end"

local function places(t)
  return { author.each(t.scene, "x"), author.each(t.scene, "y") }
end

for name, edit in pairs({
  ["a call on a line of its own"] = "math.random()\n" .. STARS,
  ["a call on the same line"] = STARS:gsub("x =", "z = math.random(3), x ="),
  ["a call with the same bounds on the same line"] = STARS:gsub("x =", "z = math.random(1000), x ="),
  ["a call in the same loop"] = STARS:gsub(" do ", " do\nmath.random(1000)\n"),
  ["a helper that is extracted"] = "local function roll(n) local r = math.random(n) return r end\nroll(7)\n"
    .. STARS:gsub("math.random", "roll"),
  ["a loop that moves into a function"] = "local function stars()\n" .. STARS .. "\nend\nstars()",
}) do
  it("keeps the level and play's numbers through " .. name, function(t)
    local _, save = author.start(t, { scene = "<<" .. STARS .. "|" .. edit .. ">>" })
    t:step()
    local before = places(t)
    math.randomseed(3)
    local expected = math.random()
    math.randomseed(3)
    save()
    expect({ places(t), math.random() }).to_equal({ before, expected })
  end)
end

it("leaves the stream as it was, although play has not drawn from it", function(t)
  local _, save = author.start(t, { scene = "<<|math.random()>>\n" .. STARS })
  t:step()
  local hash = t:hash()
  save()
  expect(t:hash()).to_be(hash)
end)

it("keeps the numbers of a pushed scene, which no reload had built", function(t)
  local _, save = author.start(t, { level = author.scene("", "<<|math.random()>>\n" .. STARS) })
  ms.director.push("level")
  t:step()
  local before = places(t)
  save()
  expect(places(t)).to_equal(before)
end)

it("scales a number to edited bounds", function(t)
  local _, save = author.start(t, { scene = "scene:add(ms.rect { x = math.random(<<100|100000>>) })" })
  t:step()
  local x = t.scene:children()[1].x
  save()
  expect(math.ceil(t.scene:children()[1].x / 1000)).to_be(x)
end)

it("gives more items new numbers, and fewer items their old ones back", function(t)
  local _, save = author.start(t, {
    scene = "for _ = 1, <<2|4|1|4>> do scene:add(ms.rect { x = math.random() }) end scene.z = math.random()",
  })
  t:step()
  local two, z = author.each(t.scene, "x"), t.scene.z
  save()
  local four = author.each(t.scene, "x")
  expect({ four[1], four[2], t.scene.z, four[3] == z }).to_equal({ two[1], two[2], z, false })
  save()
  save()
  expect(author.each(t.scene, "x")).to_equal(four)
end)

it("makes another level from an edited seed, and the old one from the old seed", function(t)
  local _, save = author.start(t, { scene = "math.randomseed(<<1|2|1>>)\n" .. STARS })
  t:step()
  local first = places(t)
  save()
  math.randomseed(2)
  expect(t.scene:children()[1].x).to_be(math.random(1000))
  save()
  expect(places(t)).to_equal(first)
end)

it("keeps the numbers of a loop that is long enough to be compiled", function(t)
  local game, save = author.start(t, {
    scene = [[
      game.sum = 0
      for i = 1, 20000 do
        <<|math.random()|math.random() math.random(3)>>
        game.sum = game.sum + i * math.random(100)
      end
    ]],
  })
  t:step()
  local sum = game.sum
  save()
  save()
  expect(game.sum).to_be(sum)
end)
