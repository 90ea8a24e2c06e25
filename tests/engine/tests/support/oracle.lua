-- Turns the recorded cases in tests/oracle into tests.

local ms = require "moonstage"

local oracle = {}

oracle.PIXELS, oracle.FRACTIONS, oracle.CURVES = 0.01, 2e-4, 1e-5

---@alias CaseCheck fun(t: ms.Test, case: table)

---Defines one test for each case: `check` for a sound one, and its entry in `answers` for a quirk.
---@param cases table[]
---@param check CaseCheck
---@param answers table<string, CaseCheck>
function oracle.define(cases, check, answers)
  local quirks = {}
  for _, case in ipairs(cases) do
    quirks[case.name] = case.quirk and true
    it(case.quirk and case.name .. " (corrected)" or case.name, function(t)
      local run = case.quirk and assert(answers[case.name], "this quirk has no answer") or check
      run(t, case)
    end)
  end

  it("has recorded cases, and a quirk for each corrected answer", function()
    expect(#cases).to_be_greater_than(0)
    for name in pairs(answers) do
      assert(quirks[name], name .. " is answered, but is not a quirk")
    end
  end)
end

---Replays a case with other expected values.
---@param check CaseCheck
---@param expected table
---@return CaseCheck
function oracle.corrected(check, expected)
  return function(t, case)
    check(t, setmetatable({ expect = expected }, { __index = case }))
  end
end

---@param got number
---@param wanted number
---@param tolerance number
---@param label string
function oracle.near(got, wanted, tolerance, label)
  local is_near = math.abs(got - wanted) <= tolerance
  if not is_near then
    error(string.format("%s is %.9g, not %.9g within %g", label, got, wanted, tolerance), 2)
  end
end

---Runs a case's steps, and calls `sample` with the index of each entry in the expected arrays.
---@param t ms.Test
---@param case table
---@param sample fun(index: integer)
---@return integer samples
function oracle.play(t, case, sample)
  local every, samples = case.sample_every or 1, 0
  for _, steps in ipairs(case.steps) do
    for _ = 1, steps.count do
      t:step(1, steps.dt)
      if ms.time.tick % every == 0 then
        samples = samples + 1
        sample(samples)
      end
    end
  end
  return samples
end

local FRACTIONAL = { scale_x = true, scale_y = true, alpha = true, red = true, green = true, blue = true }

---Plays a case, holding each of `properties` to its recorded track, or to its start if it has none.
---@param t ms.Test
---@param case table
---@param entity ms.Entity
---@param properties string[]
function oracle.follow(t, case, entity, properties)
  local starts = {}
  for _, key in ipairs(properties) do
    starts[key] = entity[key]
  end
  local samples = oracle.play(t, case, function(index)
    for _, key in ipairs(properties) do
      local track = case.expect[key]
      local tolerance = FRACTIONAL[key] and oracle.FRACTIONS or oracle.PIXELS
      local wanted = track and track[index] or starts[key]
      oracle.near(entity[key], wanted, tolerance, key .. " after step " .. ms.time.tick)
    end
  end)
  for key, track in pairs(case.expect) do
    if key ~= "events" then
      expect(properties).to_contain(key)
      expect(track).to_have_length(samples)
    end
  end
end

---@param link table
---@return ms.Entity entity, number pivot_x, number pivot_y
local function shape_of(link)
  if link.x2 then
    local half_x, half_y = (link.x2 - link.x) / 2, (link.y2 - link.y) / 2
    local points = { { -half_x, -half_y }, { half_x, half_y } }
    return ms.line { points = points, thickness = link.line_width }, half_x, half_y
  end
  local pivot = link.centre or { (link.width or 0) / 2, (link.height or 0) / 2 }
  local entity = link.width
      and ms.rect {
        width = link.width,
        height = link.height,
        anchor_x = pivot[1] / link.width,
        anchor_y = pivot[2] / link.height,
      }
    or ms.entity {}
  return entity, pivot[1], pivot[2]
end

---Builds a recorded chain. Returns its innermost entity and the pivot by which its local points shift.
---@param scene ms.Scene
---@param chain table[]
---@return ms.Entity entity, number pivot_x, number pivot_y
function oracle.build_chain(scene, chain)
  ---@type ms.Entity, number, number
  local parent, origin_x, origin_y = scene, 0, 0
  for _, link in ipairs(chain) do
    local entity, pivot_x, pivot_y = shape_of(link)
    local corner = link.then_move_to or { link.x or 0, link.y or 0 }
    entity.x, entity.y = corner[1] + pivot_x - origin_x, corner[2] + pivot_y - origin_y
    for _, key in ipairs { "rotation", "scale_x", "scale_y", "skew_x", "skew_y" } do
      entity[key] = link[key] or entity[key]
    end
    parent, origin_x, origin_y = parent:add(entity), pivot_x, pivot_y
  end
  return parent, origin_x, origin_y
end

return oracle
