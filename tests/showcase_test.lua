local ms = require "moonstage"
local tour = require "tour"

local function press(t, key)
  t:press(key)
  t:step()
end

local function click(t, name)
  t:click(t.scene:find(name):to_scene(0, 0))
  t:step()
end

describe("the menu", function()
  it("has a spirit that plays behind it", function(t)
    t:step(180)
    expect(t.scene:find("spirit").caught).to_be_greater_than(0)
  end)

  it("opens each stop from the keys, and comes back to its button", function(t)
    for index = 2, #tour do
      press(t, "enter")
      expect(ms.director.stack()).to_equal { tour[index].module }
      press(t, "escape")
      press(t, "down")
    end
  end)

  it("is worked by the pointer, whose Next leads through every stop and home", function(t)
    click(t, tour[2].module)
    for index = 2, #tour do
      expect(ms.director.stack()).to_equal { tour[index].module }
      click(t, "next")
    end
    expect(ms.director.stack()).to_equal { "main" }
  end)

  it("is worked by a pad", function(t)
    for _, step in ipairs { { "pad_south", 2 }, { "pad_right_shoulder", 3 }, { "pad_east", 1 } } do
      t:pad_down(step[1])
      t:step()
      expect(ms.director.stack()).to_equal { tour[step[2]].module }
    end
  end)
end)

describe("physics", function()
  it("swings the moon into the pile", { scene = "stops.physics" }, function(t)
    local crates = t.scene:find("crates"):children()
    local top = crates[#crates]
    t:step(25)
    expect(top.y).to_be_near(284, 3)
    t:step(200)
    expect(top.y).to_be_greater_than(340)
  end)

  it("lets the pointer lift a crate and drop it", { scene = "stops.physics" }, function(t)
    local crates = t.scene:find("crates"):children()
    local top = crates[#crates]
    t:step()
    t:pointer_down(top.x, top.y)
    t:step()
    t:pointer_move(880, 100)
    t:step(90)
    expect(top.y).to_be_near(100, 15)
    t:pointer_up(880, 100)
    t:step(60)
    expect(top.y).to_be_greater_than(300)
  end)

  it("adds a crate for Space, up to a limit", { scene = "stops.physics" }, function(t)
    for _ = 1, 70 do
      press(t, "space")
    end
    expect(t.scene:find("crates").child_count).to_be(80)
  end)
end)

it("sets off a firework at the pointer", { scene = "stops.particles" }, function(t)
  t:click(200, 150)
  t:step()
  local emitter = t.scene:find("fireworks"):children()[2]
  expect({ emitter.x, emitter.y, emitter.count }).to_equal { 200, 150, 200 }
end)

it("carries light with the lantern, and mirrors it in the lake", { scene = "stops.lighting" }, function(t)
  t:step()
  local land, water = t:pixel(200, 250), t:pixel(200, 397)
  t:pointer_move(200, 300)
  t:step(60)
  expect((t:pixel(200, 250))).to_be_greater_than(land + 30)
  expect((t:pixel(200, 397))).to_be_greater_than(water + 60)
end)

it("types each page from its start", { scene = "stops.text" }, function(t)
  local speech = t.scene:find("speech")
  t:step(180)
  expect(speech.reveal).to_be(speech.length)
  press(t, "space")
  expect(speech.text).to_contain("travelled")
  expect(speech.reveal).to_be_less_than(2)
end)

it("jumps, and lands where it stood", { scene = "stops.modifiers" }, function(t)
  local jumper = t.scene:find("jumper")
  press(t, "space")
  t:step(20)
  expect(jumper.y).to_be_less_than(340)
  press(t, "space")
  t:step(60)
  expect(jumper.y).to_be_near(440)
end)

it("works the sky from the widgets", { scene = "stops.widgets" }, function(t)
  for _, key in ipairs { "right", "down", "enter", "down" } do
    press(t, key)
  end
  t:type("Luna")
  press(t, "down")
  press(t, "enter")
  expect(t.scene:find("moon").scale).to_be_greater_than(1)
  expect(t.scene:find("snow").emitting).to_be_true()
  expect(t.scene:find("caption").text).to_be("Luna")
  expect({ t.scene:find("wishes").value, t.scene:find("stars").child_count }).to_equal { 1, 1 }
end)
