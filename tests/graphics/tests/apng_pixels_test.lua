local build = require("build")
local graphics = require("graphics")
local ms = require("moonstage")

local function sheet(t, frames, poster)
  t:edit("assets/images/made.png", build.apng(frames, poster))
  return ms.load.sheet("images/made.png")
end

it("replaces or overlays a part of the frame before", function(t)
  local image = sheet(t, { { "RRR" }, { "G.", x = 1, blend = 1 }, { ".B", x = 1 } })
  expect(build.frames(t, image)).to_be("RRR RGR R.B")
end)

it("clears or restores what a frame covered", function(t)
  local image = sheet(t, { { "RRR" }, { "G", dispose = 1 }, { "B", x = 1, dispose = 2 }, { "W", x = 2 } })
  expect(build.frames(t, image)).to_be("RRR GRR .BR .RW")
end)

it("leaves out the picture for viewers that do not animate", function(t)
  expect(build.frames(t, sheet(t, { { "R" }, { "G" } }, "M"))).to_be("R G")
end)

it("plays with its own durations", function(t)
  local sprite =
    graphics.sprite(t, sheet(t, { { "R", milliseconds = 50 }, { "G", milliseconds = 500 }, { "B" } }))
  sprite:animate {}
  local seen = {}
  for index, ticks in ipairs { 2, 2, 28, 2 } do
    t:step(ticks)
    seen[index] = sprite.frame
  end
  expect(seen).to_equal { 1, 2, 2, 3 }
end)
