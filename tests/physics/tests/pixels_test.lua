local ms = require("moonstage")
local physics = require("physics")

local color = physics.color

describe("show_shapes", function()
  ---Whether anything is drawn within a pixel of a point.
  local function is_marked(t, x, y)
    for dx = -1, 1 do
      if color(t, x + dx, y + dx) ~= "000000" or color(t, x + dx, y - dx) ~= "000000" then
        return true
      end
    end
    return false
  end

  before_each(function(t)
    physics.weightless(t)
    t.scene.show_shapes = true
  end)

  it("outlines bodies, hit boxes and joints, until it is off", function(t)
    physics.block(t, 100, 100, 100, 50, {}, { visible = false })
    local ball = physics.ball(t, 400, 100, { radius = 40 }, { alpha = 0 })
    t.scene:add(ms.entity { x = 600, y = 100, rotation = 90, hit_box = { width = 100, height = 20 } })
    t.scene:add(ms.joint { type = "distance", a = ball, x = 400, y = 300 })
    t:step()
    for _, point in ipairs { { 150, 100 }, { 200, 125 }, { 440, 100 }, { 610, 140 }, { 400, 220 } } do
      expect({ point, is_marked(t, unpack(point)) }).to_equal { point, true }
    end
    for _, point in ipairs { { 150, 125 }, { 438, 138 }, { 650, 100 } } do
      expect({ point, is_marked(t, unpack(point)) }).to_equal { point, false }
    end
    t.scene.show_shapes = false
    expect(is_marked(t, 150, 100)).to_be_false()
  end)

  it("follows the camera, and forgets what is destroyed", function(t)
    local block = physics.block(t, 0, 0, 50, 50, {}, { visible = false })
    t.scene.camera.x, t.scene.camera.y, t.scene.camera.zoom = 0, 0, 2
    t:step()
    expect({ is_marked(t, 500, 350), is_marked(t, 450, 350) }).to_equal { true, false }
    block:destroy()
    t:step()
    expect(is_marked(t, 500, 350)).to_be_false()
  end)

  it("draws over the scene's own pictures", function(t)
    physics.block(t, 100, 100, 100, 50)
    t.scene:add(ms.rect { width = 900, height = 900, color = "#000000", z = 5 })
    t:step()
    expect(is_marked(t, 150, 100)).to_be_true()
  end)
end)
