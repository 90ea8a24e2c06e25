describe("effects", function()
  it("burns a fish away", function(t)
    local fish = t.scene:find("burning")
    expect(t:pixel(fish.x, fish.y - 15)).to_be(255)
    t:step(180)
    expect(fish.effect_amount).to_be_near(1)
    expect(t:pixel(fish.x, fish.y - 15)).to_be_less_than(100)
  end)

  it("draws the outline outside the sprite's box", function(t)
    local fish = t.scene:find("outlined")
    t:step(90)
    expect({ t:pixel(fish:to_scene(72, 4)) }).to_equal { 255, 255, 255, 255 }
  end)

  it("takes an edited shader at once", function(t)
    t:edit(
      "water.wgsl",
      "struct Uniforms { sway: f32 }\nfn effect(pixel: Pixel) -> vec4f { return vec4f(1, 0, 0, 1); }"
    )
    expect({ t:pixel(10, 10) }).to_equal { 255, 0, 0, 255 }
  end)
end)
