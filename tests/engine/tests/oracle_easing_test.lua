local ms = require "moonstage"
local oracle = require "support.oracle"

local recorded = fixture("oracle/easing.json")

---Checks the curve itself, and a modifier that names it.
local function check_curve(t, name, values)
  expect(values).to_have_length(#recorded.t)
  local entity = t.scene:add(ms.entity {})
  entity:run(ms.to { x = 1, duration = 1, ease = name })
  for index, progress in ipairs(recorded.t) do
    oracle.near(ms.ease[name](progress), values[index], oracle.CURVES, "the curve at " .. progress)
    t:step(1, progress - (recorded.t[index - 1] or 0))
    oracle.near(entity.x, values[index], oracle.CURVES, "x at " .. progress)
  end
end

---The recording is `offset` too low between 0 and `limit`.
local function lifted(offset, limit)
  return function(t, case)
    local values = {}
    for index, progress in ipairs(recorded.t) do
      values[index] = case.values[index] + (progress > 0 and progress < limit and offset or 0)
    end
    check_curve(t, case.name, values)
    expect(ms.ease[case.name](0)).to_be(0)
    expect(ms.ease[case.name](1)).to_be(1)
  end
end

describe("recorded easing", function()
  oracle.define(recorded.cases, function(t, case)
    check_curve(t, case.name, case.values)
  end, {
    exponential_in = lifted(0.001, math.huge),
    exponential_in_out = lifted(0.0005, 0.5),
  })

  it("covers every curve of ms.ease", function()
    local names = {}
    for _, case in ipairs(recorded.cases) do
      names[#names + 1] = case.name
    end
    for name in pairs(ms.ease) do
      expect(names).to_contain(name)
    end
  end)
end)
