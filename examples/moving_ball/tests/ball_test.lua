describe("moving ball", function()
  it("follows AndEngine's recorded path", function(t)
    local path = fixture("path.json")
    local ball, steps, bounces = t.scene:find("ball"), path.steps[1], {}
    expect({ ball.width, ball.height }).to_equal(path.size)
    expect(#path.expect.x * path.sample_every).to_be(1800)

    for tick = 1, steps.count do
      local velocity_x, velocity_y = ball.velocity_x, ball.velocity_y
      t:step()
      if ball.velocity_x ~= velocity_x then
        table.insert(bounces, { tick, "bounce_x" })
      end
      if ball.velocity_y ~= velocity_y then
        table.insert(bounces, { tick, "bounce_y" })
      end
      if tick % path.sample_every == 0 then
        local sample = tick / path.sample_every
        expect(ball.x - ball.width / 2).to_be_near(path.expect.x[sample], 0.01)
        expect(ball.y - ball.height / 2).to_be_near(path.expect.y[sample], 0.01)
      end
    end
    expect(bounces).to_equal(path.expect.events)
  end)

  it("alternates its two faces", function(t)
    local ball, frames = t.scene:find("ball"), {}
    t:step(5)
    for index = 1, 3 do
      frames[index] = ball.frame
      t:step(15)
    end
    expect(frames).to_equal { 1, 2, 1 }
  end)

  it("is yellow on blue", function(t)
    expect({ t:pixel(0, 0) }).to_equal { 25, 160, 224, 255 }
    local red, _, blue = t:pixel(360, 240)
    expect(red - blue).to_be_greater_than(100)
  end)

  it("logs every five seconds", function(t)
    local lines, real_print = {}, print
    _G.print = function(line)
      table.insert(lines, line)
    end
    t:step(600)
    _G.print = real_print
    expect(lines).to_equal { "5 s: 60.0 ticks a second", "10 s: 60.0 ticks a second" }
  end)
end)
