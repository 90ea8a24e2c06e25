describe("physics", function()
  local toys
  before_each(function(t)
    toys = t.scene:find("toys")
    for _, toy in ipairs(toys:children()) do
      toy:destroy()
    end
  end)

  local function drop(t, x, y)
    t:click(x, y)
    t:step()
    return toys:children()[toys.child_count]
  end

  it("stops a hexagon on the sieve, and lets a ball through", function(t)
    local ball, hexagon = drop(t, 80, 200), drop(t, 200, 200)
    t:step(240)
    expect(hexagon.y).to_be_near(263, 2)
    expect(ball.y).to_be_near(532, 2)
  end)

  it("turns the mill at the speed of its motor", function(t)
    t:step(60)
    expect(t.scene:find("mill").angular_velocity).to_be_near(60, 1)
  end)

  it("keeps the weight on its chain", function(t)
    local weight = t.scene:find("weight")
    t:step_until(function()
      return weight.x >= 620
    end, 120)
    expect(weight.y).to_be_near(130 + 166, 8)
  end)

  for hand, ticks in pairs { slow = 5, quick = 0 } do
    it("lifts a toy with a " .. hand .. " hand, and drops it again", function(t)
      local toy = drop(t, 100, 520)
      t:step(60)
      t:pointer_down(toy.x, toy.y)
      t:step(ticks)
      t:pointer_move(150, 400)
      t:step(90)
      expect(toy.y).to_be_near(400, 5)
      t:pointer_up(150, 400)
      t:step(150)
      expect(toy.y).to_be_greater_than(520)
    end)
  end

  it("kicks a toy at a tap, and removes it at a right click", function(t)
    local toy = drop(t, 100, 520)
    t:step(60)
    t:click(toy.x, toy.y)
    t:step(10)
    expect(toy.y).to_be_less_than(470)
    t:click(toy.x, toy.y, "right")
    t:step()
    expect(toys.child_count).to_be(0)
  end)

  it("turns gravity", function(t)
    local toy = drop(t, 200, 400)
    t:press("left")
    t:step(240)
    expect(toy.x).to_be_near(28, 1)
  end)
end)
