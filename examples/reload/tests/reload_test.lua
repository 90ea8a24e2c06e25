---An edit for `t:edit` that replaces the first match of a pattern.
---@param pattern string
---@param replacement string
---@return fun(old: string): string
local function replace(pattern, replacement)
  return function(old)
    local new, count = old:gsub(pattern, replacement, 1)
    expect(count).to_be(1)
    return new
  end
end

describe("reload", function()
  local ball, bricks, label

  before_each(function(t)
    ball, bricks, label = t.scene:find("ball"), t.scene:find("bricks"), t.scene:find("score")
    t:step_until(function()
      return bricks.child_count == 29
    end)
  end)

  it("widens the paddle, and keeps the ball, the score and the broken brick", function(t)
    local x, score = ball.x, label.text
    local notes = t:edit("main.lua", replace("PADDLE_WIDTH = %d+", "PADDLE_WIDTH = 333"))
    expect(notes).to_equal {}
    expect(t.scene:find("paddle").width).to_be(333)
    expect({ ball.x, label.text, bricks.child_count }).to_equal { x, score, 29 }
  end)

  it("speeds up the ball in flight", function(t)
    t:edit("main.lua", replace("BALL_SPEED = %d+", "BALL_SPEED = 500"))
    t:step()
    expect(math.sqrt(ball.velocity_x ^ 2 + ball.velocity_y ^ 2)).to_be_near(500)
  end)

  it("adds a row of bricks", function(t)
    t:edit("main.lua", replace("(ROWS = {.-) }", '%1, "orange" }'))
    expect(bricks.child_count).to_be(39)
  end)

  it("keeps the score under another name, and the broken brick through an undo", function(t)
    local score, source = tonumber(label.text), t:read("main.lua"):gsub("score", "total")
    expect(t:edit("main.lua", source)).to_equal {}
    t:edit("main.lua", replace("  for row, color.-\n  end\n", ""))
    expect(bricks.child_count).to_be(0)
    t:edit("main.lua", source)
    expect(bricks.child_count).to_be(29)
    t:step_until(function()
      return bricks.child_count == 28
    end)
    expect(tonumber(label.text) > score).to_be_true()
  end)

  it("changes nothing for a comment, or for an edit that does not compile", function(t)
    local hash = t:hash()
    t:edit("main.lua", "-- A comment.\n" .. t:read("main.lua"))
    expect(function()
      t:edit("main.lua", "local = 1")
    end).to_fail("main.lua:1")
    expect(t:hash()).to_be(hash)
  end)
end)
