describe("patrol", function()
  it("shows the walk of each leg, round after round", function(t)
    local guard, rows = t.scene:find("guard"), {}
    for _, ticks in ipairs { 90, 150, 150, 150, 150 } do
      t:step(ticks)
      table.insert(rows, math.ceil(guard.frame / 2))
    end
    expect(rows).to_equal { 1, 2, 3, 4, 1 }
  end)

  it("zooms with a pinch", function(t)
    t:touch_down(1, 380, 280)
    t:touch_down(2, 420, 280)
    t:touch_move(2, 460, 280)
    t:step()
    expect(t.scene.camera.zoom).to_be_near(2)
  end)

  it("keeps the ground under a drag", function(t)
    t:pointer_down(400, 300)
    for x = 420, 500, 20 do
      t:pointer_move(x, 300)
      t:step()
    end
    expect(t.scene.camera.x).to_be_near(300)
  end)
end)
