describe("images", function()
  local function color_of(t, name, dx, dy)
    local sprite = t.scene:find(name)
    return { t:pixel(sprite.x + dx, sprite.y + dy) }
  end

  it("shows the same moon from every format", function(t)
    for _, format in ipairs { "png", "jpg", "webp", "bmp", "gif" } do
      expect(color_of(t, format, -24, 8)[2]).to_be_near(0xd1, 12)
    end
  end)

  it("clears the key colour, and replaces another", function(t)
    expect(color_of(t, "nearest", -50, -50)).to_equal { 255, 0, 255, 255 }
    expect(color_of(t, "color_key", -50, -50)).to_equal { 0x12, 0x14, 0x2e, 255 }
    expect(color_of(t, "#8cf0b4", -25, -20)).to_equal { 0x8c, 0xf0, 0xb4, 255 }
  end)

  it("loads an image during play, and frees it", function(t)
    t:press("space")
    t:step()
    local image = t.scene:find("late").image
    expect(image.loaded).to_be_true()
    t:press("space")
    t:step(2)
    expect(image.loaded).to_be_false()
  end)
end)
