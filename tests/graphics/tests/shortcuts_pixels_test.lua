-- A software device leaves out the steps that a batch has no use for, and instancing, and draws a long batch in slices.
local graphics = require("graphics")
local ms = require("moonstage")

local function corner(t)
  local pixels = {}
  for index = 0, 24 * 24 - 1 do
    pixels[#pixels + 1] = graphics.color(t, index % 24, math.floor(index / 24))
  end
  return table.concat(pixels, " ")
end

for name, properties in pairs {
  plain = {},
  flipped = { flip_x = true, flip_y = true },
  ["between pixels"] = { x = 4.5 },
  stretched = { scale_x = 2 },
  turned = { x = 12, rotation = 90 },
  tinted = { color = "#ff8000" },
  faint = { alpha = 0.5 },
  added = { blend = "add" },
} do
  it("draws a sprite that is " .. name .. " the same in any company", function(t)
    local image = ms.load.image("images/quarters.png", { filter = "linear" })
    graphics.box(t.scene, "white", 0, 0, 8, 24)
    properties.image, properties.x, properties.y = image, properties.x or 4, 4
    graphics.add(t.scene, "sprite", properties)
    local alone = corner(t)
    t.scene:add(ms.circle { x = 50, y = 50, radius = 4, color = "red" })
    t.scene:add(ms.sprite { image = image, x = 40, y = 50, rotation = 30 })
    expect(corner(t)).to_be(alone)
    expect(graphics.points(t, 50, 50, 46, 46)).to_be("R.")
    expect(t:stats().draw_calls).to_be(1)
  end)
end

it("draws each of thousands of boxes once, in order and inside its clip", function(t)
  local clipped = graphics.add(t.scene, "entity", { width = 64, height = 32, clip = true })
  for index = 0, 64 * 48 - 1 do
    local x, y = index % 64, math.floor(index / 64)
    graphics.box(clipped, "black", x, y, 1)
    graphics.box(clipped, "red", x, y, 1).alpha = 0.5
    if index == 1000 then
      clipped:add(ms.line { points = { { 0, 20 }, { 64, 20 } }, thickness = 4, color = "blue" })
    end
  end
  local half_red = graphics.at(t, 0, 0)
  expect((t:pixel(0, 0))).to_be_near(128, 1)
  for y = 0, 47 do
    expect(graphics.row(t, 0, y, 64)).to_be((y < 32 and half_red or "."):rep(64))
  end
end)

it("draws the same among so many that it is instanced, as on a GPU", function(t)
  local image = ms.load.image("images/quarters.png", { filter = "linear" })
  t.scene:add(ms.sprite { image = image, x = 8, y = 8, rotation = 30, scale = 1.5, color = "#ff8000" })
  t.scene:add(ms.circle { x = 16, y = 16, radius = 5, color = "#00ff0080" })
  local alone = corner(t)
  for _ = 1, 70000 do
    graphics.box(t.scene, "red", 50, 50, 1)
  end
  expect(corner(t)).to_be(alone)
  expect(graphics.points(t, 50, 50, 51, 50)).to_be("R.")
end)
