---The frame in the middle of each of the first quarter seconds.
local function frames_of(t, name, quarters)
  local sprite, frames = t.scene:find(name), {}
  t:step(7)
  for index = 1, quarters do
    frames[index] = sprite.frame
    t:step(15)
  end
  return frames
end

describe("animation", function()
  for name, frames in pairs {
    fps = { 1, 2, 3, 4, 5, 6, 7, 8, 1 },
    ["first, last"] = { 8, 7, 6, 5, 4, 3, 2, 1, 8 },
    frames = { 3, 4, 5, 4, 3 },
    durations = { 5, 5, 5, 5, 1, 5 },
    count = { 1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 5, 5 },
  } do
    it("plays by " .. name, function(t)
      expect(frames_of(t, name, #frames)).to_equal(frames)
    end)
  end
end)
