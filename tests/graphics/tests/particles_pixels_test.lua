local graphics = require("graphics")
local ms = require("moonstage")

local function burst(t, count, settings)
  local emitter = t.scene:add(ms.particles {
    image = ms.load.image("images/yellow.png"),
    x = 32,
    y = 32,
    emitting = false,
    speed = 0,
    colors = "#ffffff",
    lifetime = 2,
  })
  for key, value in pairs(settings) do
    emitter[key] = value
  end
  emitter:snap()
  emitter:burst(count)
  t:step()
  return emitter
end

for shape, picture in pairs { point = "Y..", circle = "YY.", ring = ".Y.", box = "YYY" } do
  it("fills a " .. shape, function(t)
    burst(t, 2000, { shape = shape, area_width = 48, area_height = 48, sizes = 0.5 })
    t:step()
    expect(graphics.at(t, 32, 32) .. graphics.at(t, 55, 32) .. graphics.at(t, 54, 54)).to_be(picture)
  end)
end

it("changes colour and size over life", function(t)
  burst(t, 1, { colors = { "#ff0000", "#00ff00" }, sizes = { 1, 5 } })
  expect(graphics.at(t, 32, 32) .. graphics.at(t, 42, 32)).to_be("R.")
  t:step(60)
  local red, green = t:pixel(42, 32)
  expect(red).to_be_near(128, 4)
  expect(green).to_be_near(128, 4)
  expect(graphics.at(t, 46, 32)).to_be(".")
end)

it("flies in its direction and falls", function(t)
  burst(t, 1, { speed = 20, direction = 0, spread = 0, gravity_y = 40 })
  t:step(60)
  expect(graphics.at(t, 52, 52) .. graphics.at(t, 32, 32)).to_be("Y.")
end)

for attached, picture in pairs { no = "Y.", yes = ".Y" } do
  it("moves with its emitter: " .. attached, function(t)
    burst(t, 1, { attached = attached == "yes" }).x = 10
    t:step(2)
    expect(graphics.at(t, 32, 32) .. graphics.at(t, 10, 32)).to_be(picture)
  end)
end

it("bursts in two places in one tick", function(t)
  local emitter = burst(t, 0, {})
  for _, x in ipairs { 10, 50 } do
    emitter.x = x
    emitter:burst(1)
  end
  t:step(2)
  expect(graphics.at(t, 10, 32) .. graphics.at(t, 50, 32)).to_be("YY")
end)

describe("a trail", function()
  local fleet, ship, smoke

  before_each(function(t)
    fleet = t.scene:add(ms.entity {})
    ship = fleet:add(ms.entity { x = 8, y = 32 })
    local image = ms.load.image("images/yellow.png")
    smoke = ship:add(ms.particles { image = image, rate = 3000, speed = 0, colors = "#ffffff" })
    t:step(2)
  end)

  local function trail(t)
    t:step(3)
    return graphics.row(t, 8, 32, 5, 12)
  end

  for _, who in ipairs { "emitter", "parent", "grandparent" } do
    it("skips the jump when its " .. who .. " snaps", function(t)
      local jumper = ({ emitter = smoke, parent = ship, grandparent = fleet })[who]
      jumper.x = jumper.x + 48
      jumper:snap()
      expect(trail(t)).to_be("Y...Y")
    end)
  end

  for _, event in ipairs { "update", "late_update", "draw" } do
    it("skips a jump that is made in " .. event, function(t)
      ship:on(event, function()
        if ship.x == 8 then
          ship.x = 56
          ship:snap()
        end
      end)
      expect(trail(t)).to_be("Y...Y")
    end)
  end

  it("covers the next move after a snap", function(t)
    ship:snap()
    t:step(2)
    ship.x = 56
    expect(trail(t)).to_be("YYYYY")
  end)

  it("covers a move when only a sibling snaps", function(t)
    ship.x = 56
    ship:add(ms.entity {}):snap()
    expect(trail(t)).to_be("YYYYY")
  end)
end)
