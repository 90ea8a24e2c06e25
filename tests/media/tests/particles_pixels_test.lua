local media = require("media")
local ms = require("moonstage")

local function burst(t, count, settings)
  local sparks = t.scene:add(ms.particles {
    image = ms.load.image("images/yellow.png"),
    x = 32,
    y = 32,
    emitting = false,
    speed = 0,
    colors = "#ffffff",
    lifetime = 2,
  })
  for key, value in pairs(settings) do
    sparks[key] = value
  end
  sparks:snap()
  sparks:burst(count)
  t:step()
  return sparks
end

for shape, picture in pairs { point = "Y..", circle = "YY.", ring = ".Y.", box = "YYY" } do
  it("fills a " .. shape, function(t)
    burst(t, 2000, { shape = shape, area_width = 48, area_height = 48, sizes = 0.5 })
    t:step()
    expect(media.at(t, 32, 32) .. media.at(t, 55, 32) .. media.at(t, 54, 54)).to_be(picture)
  end)
end

it("changes colour and size over life", function(t)
  burst(t, 1, { colors = { "#ff0000", "#00ff00" }, sizes = { 1, 5 } })
  expect(media.at(t, 32, 32) .. media.at(t, 42, 32)).to_be("R.")
  t:step(60)
  local red, green = t:pixel(42, 32)
  expect(red).to_be_near(128, 4)
  expect(green).to_be_near(128, 4)
  expect(media.at(t, 46, 32)).to_be(".")
end)

it("flies in its direction and falls", function(t)
  burst(t, 1, { speed = 20, direction = 0, spread = 0, gravity_y = 40 })
  t:step(60)
  expect(media.at(t, 52, 52) .. media.at(t, 32, 32)).to_be("Y.")
end)

for attached, picture in pairs { no = "Y.", yes = ".Y" } do
  it("moves with its emitter: " .. attached, function(t)
    burst(t, 1, { attached = attached == "yes" }).x = 10
    t:step(2)
    expect(media.at(t, 32, 32) .. media.at(t, 10, 32)).to_be(picture)
  end)
end

it("bursts in two places in one tick", function(t)
  local sparks = burst(t, 0, {})
  for _, x in ipairs { 10, 50 } do
    sparks.x = x
    sparks:burst(1)
  end
  t:step(2)
  expect(media.at(t, 10, 32) .. media.at(t, 50, 32)).to_be("YY")
end)
