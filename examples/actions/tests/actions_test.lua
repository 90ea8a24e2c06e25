describe("actions", function()
  local hero
  before_each(function(t)
    hero = t.scene:find("hero")
  end)

  it("walks and jumps with a pad", function(t)
    t:pad_axis("pad_left_x", 1)
    t:pad_down("pad_south")
    t:step(15)
    expect(hero.x).to_be_near(480)
    expect(hero.y).to_be_less_than(300)
  end)

  it("jumps with the chosen key, and no longer with the old one", function(t)
    for _, key in ipairs { "tab", "j", "space" } do
      t:press(key)
      t:step(2)
    end
    expect(hero.y).to_be(452)
    t:press("j")
    t:step(15)
    expect(hero.y).to_be_less_than(300)
  end)
end)
