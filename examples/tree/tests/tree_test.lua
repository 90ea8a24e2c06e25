local function distance(a, b)
  local a_x, a_y = a:to_scene(0, 0)
  local b_x, b_y = b:to_scene(0, 0)
  return math.sqrt((a_x - b_x) ^ 2 + (a_y - b_y) ^ 2)
end

describe("tree", function()
  it("carries a moon along with its planet", function(t)
    local earth = t.scene:find("earth")
    local _, start_y = earth:to_scene(0, 0)
    t:step(120)
    local _, y = earth:to_scene(0, 0)
    expect(start_y - y).to_be_greater_than(50)
    expect(distance(earth, t.scene:find("sun"))).to_be_near(145, 0.01)
    expect(distance(earth, t.scene:find("moon"))).to_be_near(36, 0.01)
  end)

  it("fades a moon with its planet", function(t)
    local moon = t.scene:find("giant_moon")
    expect((t:pixel(moon:to_scene(2, 3)))).to_be(255)
    t.scene:find("giant").alpha = 0.2
    expect((t:pixel(moon:to_scene(2, 3)))).to_be_less_than(100)
  end)

  it("zooms the world but not the hud", function(t)
    t:step(240)
    expect(t.scene:find("zoom").text).to_contain("1.30")
    expect({ t:pixel(400, 228) }).to_equal { 0xff, 0xd1, 0x66, 255 }
    expect({ t:pixel(2, 558) }).to_equal { 0x1f, 0x24, 0x50, 255 }
  end)
end)
