local game = require "main"
local ms = require "moonstage"

local DEFAULTS = { scale_x = 1, scale_y = 1, anchor_x = 0.5, anchor_y = 0.5 }
for key in ("red green blue alpha"):gmatch("%S+") do
  DEFAULTS[key] = 1
end
for key in ("x y z rotation skew_x skew_y width height angular_velocity"):gmatch("%S+") do
  DEFAULTS[key] = 0
end
for key in ("velocity_x velocity_y acceleration_x acceleration_y"):gmatch("%S+") do
  DEFAULTS[key] = 0
end

describe("the number", function()
  for key, default in pairs(DEFAULTS) do
    it(key .. " has its default, and reads back exactly", function(t)
      local entity = t.scene:add(ms.rect {})
      expect(entity[key]).to_be(default)
      for _, value in ipairs { 0.1, -1 / 3, 16777217, 725.5, 1e-300 } do
        entity[key] = value
        t:step()
        expect(entity[key]).to_be(value)
        expect(ms.rect({ [key] = value })[key]).to_be(value)
      end
    end)

    it(key .. " changes no other, and refuses what is not a number", function()
      local entity = ms.rect {}
      entity[key] = 0.75
      for _, wrong in ipairs { 0 / 0, "1", true, {} } do
        expect(function()
          entity[key] = wrong
        end).to_fail(key .. " must be a number")
      end
      for other, value in pairs(DEFAULTS) do
        expect(entity[other]).to_be(other == key and 0.75 or value)
      end
    end)
  end
end)

describe("a property", function()
  it("that is unknown reads as nil", function()
    expect(ms.rect({}).speed).to_be_nil()
  end)

  it("named beside a shorthand wins over it", function()
    local entity = ms.rect { scale = 2, scale_y = 3, color = "#00000000", red = 1, alpha = 0.5 }
    expect({ entity.scale, entity.scale_x, entity.scale_y }).to_equal { 2, 2, 3 }
    expect({ entity.color, entity.alpha }).to_equal { "#ff0000", 0.5 }
  end)

  it("color takes every notation, and leaves alpha alone unless it is given", function()
    for _, row in ipairs {
      { "#19a0E0", "#19a0e0", 0.5 },
      { "#f80", "#ff8800", 0.5 },
      { "#f803", "#ff8800", 0.2 },
      { "#10203033", "#102030", 0.2 },
      { "cyan", "#00ffff", 0.5 },
      { { 1, 0.2, 0 }, "#ff3300", 0.5 },
      { { 1, 0.2, 0, 0.25 }, "#ff3300", 0.25 },
    } do
      local entity = ms.rect { alpha = 0.5 }
      entity.color = row[1]
      expect({ row[1], entity.color, entity.alpha }).to_equal(row)
    end
  end)

  it("data is a plain table for each entity", function()
    local first, second = ms.entity {}, ms.entity {}
    first.data.score = 1
    expect({ first.data, second.data }).to_equal { { score = 1 }, {} }
    expect(getmetatable(first.data)).to_be_nil()
  end)

  it("points reads as a copy, and gives the size", function()
    local polygon = ms.polygon { points = { { -5, 0 }, { 25, 0 }, { 0, 10 } } }
    polygon.points[1][1] = 99
    expect({ polygon.points[1], polygon.width, polygon.height }).to_equal { { -5, 0 }, 30, 10 }
  end)

  it("radius sets the width and height", function()
    local circle = ms.circle { radius = 4 }
    expect({ circle.radius, circle.width, circle.height }).to_equal { 4, 8, 8 }
  end)
end)

describe("a sprite", function()
  it("takes the size of one frame, until it is given another", function()
    local sprite = ms.sprite { image = game.images.twelve_frames }
    expect({ sprite.width, sprite.height, sprite.frame }).to_equal { 6, 4, 1 }
    sprite.image = game.images.island
    expect({ sprite.width, sprite.height }).to_equal { 8, 8 }
    expect(ms.sprite({ image = game.images.island, width = 50 }).width).to_be(50)
  end)

  it("plays every frame at 10 a second by default", function(t)
    local sprite = t.scene:add(ms.sprite { image = game.images.island })
    sprite:animate()
    for step = 1, 20 do
      t:step(6)
      expect(sprite.frame).to_be(step % 9 + 1)
    end
  end)

  it("plays backwards, in place of the animation before", function(t)
    local sprite = t.scene:add(ms.sprite { image = game.images.island })
    local before = sprite:animate()
    sprite:animate { first = 7, last = 5, fps = 1, count = 1 }
    expect(before.done).to_be_true()
    for _, frame in ipairs { 7, 6, 5, 5 } do
      expect(sprite.frame).to_be(frame)
      t:step(1, 1)
    end
  end)

  it("ends its animation on frame 1 when the image changes", function(t)
    local sprite = t.scene:add(ms.sprite { image = game.images.twelve_frames })
    local handle = sprite:animate { frames = { 12, 11 } }
    sprite.image = game.images.island
    t:step(10)
    expect({ handle.done, sprite.frame }).to_equal { true, 1 }
  end)
end)

describe("text", function()
  it("grows with its length, size and lines", function()
    local word = ms.text { text = "abcd", font = "mono" }
    expect(word.width).to_be_greater_than(16)
    expect(word.height).to_be_at_least(16)
    expect(ms.text({ text = "abcdabcd", font = "mono" }).width).to_be_near(word.width * 2, 1)
    expect(ms.text({ text = "abcd", font = "mono", font_size = 32 }).width).to_be_near(word.width * 2, 1)
    local lines = ms.text { text = "abcd\na\nab", font = "mono" }
    expect(lines.width).to_be(word.width)
    expect(lines.height).to_be_near(word.height * 3, 2)
  end)

  it("is measured again as soon as it changes", function()
    local label = ms.text { text = "iiii" }
    local narrow = label.width
    label.text = "WWWW"
    expect(label.width).to_be_greater_than(narrow * 2)
    label.text = ""
    expect(label.width).to_be(0)
  end)

  it("wraps between words at a width that is set, and keeps that width", function()
    local line = ms.text { text = "aaa bbb", font = "mono" }
    local width = line.width + 2
    local label = ms.text { text = "aaa bbb ccc ddd eee", font = "mono", width = width }
    expect(label.height).to_be_near(line.height * 3, 2)
    label.text = "a"
    expect({ label.width, label.height }).to_equal { width, line.height }
  end)

  it("takes a number, and reads as a string", function()
    expect(ms.text({ text = 12.5 }).text).to_be("12.5")
  end)

  it("counts characters and not bytes, and shows a mark for a broken one", function()
    local four = ms.text({ text = "cafe", font = "mono" }).width
    expect(ms.text({ text = "café", font = "mono" }).width).to_be(four)
    expect(ms.text({ text = "caf\195", font = "mono" }).width).to_be_greater_than(four * 0.8)
  end)
end)
