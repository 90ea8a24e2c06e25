local graphics = require("graphics")
local ms = require("moonstage")

it("blends its corners' colours, and moves a corner", function(t)
  local mesh = t.scene:add(ms.mesh {
    vertices = { { 0, 0, color = "red" }, { 64, 0, color = "blue" }, { 0, 64, color = "red" } },
  })
  local red, _, blue = t:pixel(32, 4)
  expect(red).to_be_near(128, 4)
  expect(blue).to_be_near(128, 4)
  mesh:move_vertex(2, 16, 0)
  t:step()
  expect(graphics.at(t, 32, 4)).to_be(".")
end)

it("contains the points of its triangles", function(t)
  local mesh = t.scene:add(ms.mesh { vertices = { { 0, 0 }, { 64, 0 }, { 0, 64 } } })
  expect({ mesh:contains(20, 20), mesh:contains(50, 50) }).to_equal { true, false }
end)

it("maps an image, and outlives the loss of vertices that its triangles name", function(t)
  local mesh = t.scene:add(ms.mesh {
    image = ms.load.image("images/quarters.png"),
    vertices = { { 0, 0, 1, 0 }, { 8, 0, 0, 0 }, { 8, 8, 0, 1 }, { 0, 8, 1, 1 } },
    triangles = { 1, 2, 3, 1, 3, 4 },
  })
  expect(graphics.quarters(t)).to_be("GRWB")
  mesh.vertices = { { 0, 0 } }
  expect(graphics.quarters(t)).to_be("....")
end)
