local function run_up(t)
  t:key_down("right")
  t:step(46)
end

local function jump(t)
  t:press("space")
  t:step(95)
  return t.scene:find("label").text
end

it("falls short, and clears the gap after a rewind and an edit", function(t)
  run_up(t)
  local at_the_edge = t:hash()
  expect(jump(t)).to_be("Too short")

  t:rewind(95)
  expect(t:hash()).to_be(at_the_edge)
  t:edit("main.lua", function(text)
    return (text:gsub("JUMP_SPEED = 380", "JUMP_SPEED = 560"))
  end)
  expect(jump(t)).to_be("Made it!")
end)
