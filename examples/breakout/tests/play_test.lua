local player = require "player"

local PLAY = { scene = "play" }

local function speed_of(ball)
  return math.sqrt(ball.velocity_x ^ 2 + ball.velocity_y ^ 2)
end

local function score(t)
  return tonumber(t.scene:find("score").text)
end

local function change(t, path, old, new)
  local text, count = t:read(path):gsub(old, new, 1)
  expect(count).to_be(1)
  expect(t:edit(path, text)).to_equal {}
end

local function play_a_while(t)
  player.play(t, player.aim, function()
    return score(t) >= 60
  end)
  t:step(5)
end

describe("the paddle", function()
  it("follows the keys as far as the wall, with the ball on it", PLAY, function(t)
    t:key_down("left")
    t:step(60)
    expect(t.scene:find("paddle").x).to_be_near(102, 0.01)
    expect(t.scene:find("ball").x).to_be_near(102, 0.01)
  end)

  it("follows a stick, and a pad's button serves", PLAY, function(t)
    t:pad_axis("pad_left_x", 1)
    t:step(6)
    t:pad_down("pad_south")
    t:step()
    expect(t.scene:find("paddle").x).to_be_greater_than(460)
    expect(t.scene:find("ball").velocity_y).to_be_less_than(-300)
  end)

  it("follows a finger, and lifting it serves", PLAY, function(t)
    t:touch_down(1, 400, 500)
    t:touch_move(1, 250, 500)
    t:step(2)
    expect(t.scene:find("ball").x).to_be_near(250, 0.01)
    t:touch_up(1, 250, 500)
    t:step()
    expect(t.scene:find("ball").velocity_y).to_be_less_than(-300)
  end)

  for side, way in pairs { left = -1, right = 1 } do
    it("sends the ball to the " .. side .. " from that end", PLAY, function(t)
      local ball = t.scene:find("ball")
      player.press(t, "space")
      t:step_until(function()
        return ball.velocity_y > 0
      end)
      t:step_until(function()
        t:pointer_move(ball.x - 45 * way, 500)
        return ball.velocity_y < 0 and ball.y > 500
      end)
      expect(ball.velocity_x * way).to_be_greater_than(200)
    end)
  end
end)

describe("a brick", function()
  it("breaks, scores and turns the ball back at the same speed", PLAY, function(t)
    local ball = t.scene:find("ball")
    t:pointer_move(375, 500)
    player.press(t, "space")
    t:step_until(function()
      return score(t) > 0
    end)
    t:step()
    expect({ score(t), t.scene:find("bricks").child_count }).to_equal { 10, 44 }
    expect(t:sounds()).to_contain("shatter.wav")
    expect(ball.velocity_y).to_be_greater_than(0)
    expect(speed_of(ball)).to_be_near(420, 0.1)
  end)

  it("loses its armour before it breaks", { scene = "play", params = { level = 3 } }, function(t)
    local bricks = t.scene:find("bricks")
    local count = bricks.child_count
    player.play(t, player.aim, function()
      return score(t) > 0
    end)
    expect(bricks.child_count).to_be(count)
  end)
end)

describe("a run", function()
  it("is won by clearing three walls, and sets the best score", { save = { best = 50 } }, function(t)
    local levels = {}
    player.press(t, "enter")
    player.play(t, player.aim, function()
      levels[t.scene:find("level").text] = true
    end)
    expect(levels).to_equal { ["LEVEL 1"] = true, ["LEVEL 2"] = true, ["LEVEL 3"] = true }
    expect(t.scene:find("heading").text).to_be("YOU WIN")
    local points, best = t.scene:find("result").text:match("(%d+)%D+(%d+)")
    expect(best).to_be(points)
    player.click(t, "Title")
    expect(t.scene:find("best").text).to_be("Best  " .. points)
  end)

  it("is lost with the third ball, and leaves a better score alone", { save = { best = 9000 } }, function(t)
    player.press(t, "enter")
    player.play(t, player.dodge)
    local misses = select(2, table.concat(t:sounds()):gsub("miss", ""))
    expect({ t.scene:find("heading").text, misses }).to_equal { "GAME OVER", 3 }
    expect(t.scene:find("result").text).to_contain("Best  9000")
    player.press(t, "enter")
    expect({ score(t), t.scene:find("lives").text }).to_equal { 0, "♥♥♥" }
  end)
end)

describe("an edit in mid-play", function()
  it("changes the speed and the paddle, and keeps the rest", PLAY, function(t)
    play_a_while(t)
    local ball, bricks, paddle = t.scene:find("ball"), t.scene:find("bricks"), t.scene:find("paddle")
    local before = { score(t), bricks.child_count, ball.x, ball.y, paddle.x }
    change(t, "scripts/play.lua", "= 380", "= 200")
    change(t, "scripts/play.lua", "= 120", "= 300")
    expect({ score(t), bricks.child_count, ball.x, ball.y, paddle.x }).to_equal(before)
    t:step()
    expect(speed_of(ball)).to_be_near(240, 0.1)
    expect(t.scene:bodies_at(paddle.x + 140, paddle.y)).to_equal { paddle }
  end)

  it("adds bricks to the wall, and leaves the broken ones broken", PLAY, function(t)
    play_a_while(t)
    local count = t.scene:find("bricks").child_count
    change(t, "scripts/levels.lua", " 111111111 ", "11111111111")
    expect(t.scene:find("bricks").child_count).to_be(count + 2)
  end)

  it("leaves the hash alone if it is only a comment", PLAY, function(t)
    play_a_while(t)
    local before = t:hash()
    change(t, "scripts/play.lua", "^", "-- A comment.\n")
    expect(t:hash()).to_be(before)
  end)
end)
