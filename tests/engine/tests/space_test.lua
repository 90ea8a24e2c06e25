local ms = require "moonstage"

local function circle(x, y, radius)
  return ms.circle { x = x, y = y, radius = radius }
end

local function square(x, y, side)
  return ms.rect { x = x, y = y, width = side, height = side }
end

local function line(x1, y1, x2, y2)
  return ms.line { points = { { x1, y1 }, { x2, y2 } } }
end

---A cup of 60 by 60, open at the top, whose hollow is 20 wide and 40 deep.
local function cup()
  return ms.polygon {
    points = { { 0, 0 }, { 20, 0 }, { 20, 40 }, { 40, 40 }, { 40, 0 }, { 60, 0 }, { 60, 60 }, { 0, 60 } },
  }
end

local function triangle(x, y)
  return ms.polygon { x = x, y = y, points = { { 0, -5 }, { 5, 5 }, { -5, 5 } } }
end

local function flat_ellipse(rotation)
  return ms.circle { width = 100, height = 10, rotation = rotation }
end

-- Each row makes two shapes, and says whether they collide.
local PAIRS = {
  { "circles that overlap", true, { circle, 0, 0, 10 }, { circle, 14, 14, 10 } },
  { "circles whose boxes overlap", false, { circle, 0, 0, 10 }, { circle, 14.3, 14.3, 10 } },
  { "circles that touch", true, { circle, 0, 0, 10 }, { circle, 12, 16, 10 } },
  { "a circle within a circle", true, { circle, 0, 0, 50 }, { circle, 5, 5, 1 } },
  { "a circle over a corner", true, { circle, 17, 17, 10 }, { square, 0, 0, 20 } },
  { "a circle beside a corner", false, { circle, 17.2, 17.2, 10 }, { square, 0, 0, 20 } },
  { "a circle within a square", true, { circle, 0, 0, 2 }, { square, 0, 0, 50 } },
  { "a square within a circle", true, { circle, 0, 0, 50 }, { square, 9, 9, 2 } },
  { "squares that touch", true, { square, 0, 0, 20 }, { square, 20, 0, 20 } },
  { "squares just apart", false, { square, 0, 0, 20 }, { square, 20.01, 0, 20 } },
  { "a line through a circle", true, { circle, 0, 0, 10 }, { line, -50, 9, 50, 9 } },
  { "a line past a circle", false, { circle, 0, 0, 10 }, { line, -50, 11, 50, 11 } },
  { "a line that stops short of a circle", false, { circle, 0, 0, 10 }, { line, 11, 0, 50, 0 } },
  { "lines that overlap end to end", true, { line, 0, 0, 10, 10 }, { line, 5, 5, 20, 20 } },
  { "a line that ends on another", true, { line, 0, 0, 10, 0 }, { line, 5, 0, 5, 9 } },
  { "a circle in a hollow", false, { cup }, { circle, 30, 20, 9 } },
  { "a circle too wide for a hollow", true, { cup }, { circle, 30, 20, 11 } },
  { "a triangle in a hollow", false, { cup }, { triangle, 30, 20 } },
  { "a triangle within a polygon", true, { cup }, { triangle, 10, 30 } },
  { "a line in a hollow", false, { cup }, { line, 30, -10, 30, 39 } },
  { "a line within a polygon", true, { cup }, { line, 5, 50, 55, 50 } },
  { "a circle at the tip of an ellipse", true, { flat_ellipse, 0 }, { circle, 53, 0, 5 } },
  { "a circle above an ellipse", false, { flat_ellipse, 0 }, { circle, 0, 12, 5 } },
  { "a square at the tip of a turned ellipse", true, { flat_ellipse, 90 }, { square, 0, 48, 2 } },
  { "a square where a turned ellipse was", false, { flat_ellipse, 90 }, { square, 48, 0, 2 } },
  { "ellipses that cross", true, { flat_ellipse, 0 }, { flat_ellipse, 90 } },
}

describe("collides_with", function()
  for _, row in ipairs(PAIRS) do
    it("is " .. tostring(row[2]) .. " for " .. row[1], function(t)
      local first = t.scene:add(row[3][1](unpack(row[3], 2)))
      local second = t.scene:add(row[4][1](unpack(row[4], 2)))
      expect({ first:collides_with(second), second:collides_with(first) }).to_equal { row[2], row[2] }
    end)
  end

  it("follows a parent's change at once", function(t)
    local group = t.scene:add(ms.entity {})
    local ball, wall = group:add(circle(10, 0, 5)), t.scene:add(square(50, 0, 20))
    expect(ball:collides_with(wall)).to_be_false()
    group.scale = 3
    expect(ball:collides_with(wall)).to_be_true()
  end)

  it("counts neither children nor a line's thickness", function(t)
    local wall, parent = t.scene:add(square(50, 0, 20)), t.scene:add(square(0, 0, 2))
    parent:add(square(50, 0, 20))
    local beam = t.scene:add(line(0, 12, 100, 12))
    beam.thickness = 30
    expect({ parent:collides_with(wall), beam:collides_with(wall) }).to_equal { false, false }
  end)
end)

describe("contains", function()
  it("follows a circle's outline and its anchor", function(t)
    local ball = t.scene:add(circle(0, 0, 10))
    expect({ ball:contains(7, 7), ball:contains(7.2, 7.2) }).to_equal { true, false }
    ball.anchor_x = 0
    expect({ ball:contains(19, 0), ball:contains(-1, 0) }).to_equal { true, false }
  end)

  it("leaves out a polygon's hollow, and ignores its anchor", function(t)
    local shape = t.scene:add(cup())
    shape.anchor_x = 1
    expect({ shape:contains(10, 40), shape:contains(30, 20), shape:contains(-5, 40) }).to_equal {
      true,
      false,
      false,
    }
  end)

  it("covers nothing beside an entity with a scale of 0", function(t)
    local flat = t.scene:add(ms.rect { width = 20, height = 20, scale = 0 })
    expect(flat:contains(5, 5)).to_be_false()
  end)
end)

describe("an entity's space", function()
  it("has its origin on the anchor, and turns clockwise", function(t)
    local parent =
      t.scene:add(ms.rect { x = 50, y = 60, width = 20, height = 20, anchor_x = 0, rotation = 90 })
    local child = parent:add(ms.entity {})
    expect({ child:to_scene(0, 0) }).to_equal { 50, 60 }
    local x, y = child:to_scene(10, 0)
    expect(x).to_be_near(50)
    expect(y).to_be_near(70)
  end)

  it("does not depend on the camera", function(t)
    local entity = t.scene:add(ms.entity { x = 5, y = 6 })
    t.scene.camera.x, t.scene.camera.zoom = 500, 3
    t:step()
    expect({ entity:to_scene(1, 1) }).to_equal { 6, 7 }
  end)
end)
