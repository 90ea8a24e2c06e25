local oracle = require "support.oracle"

local function expect_point(wanted, label, x, y)
  oracle.near(x, wanted[1], oracle.PIXELS, label .. " x")
  oracle.near(y, wanted[2], oracle.PIXELS, label .. " y")
end

---Builds the chain and checks `to_scene`, which is sound in the quirks too.
local function build_and_check_outward(t, case)
  local entity, pivot_x, pivot_y = oracle.build_chain(t.scene, case.chain)
  expect(#case.local_points).to_be_greater_than(0)
  for index, point in ipairs(case.local_points) do
    local wanted = case.expect.local_to_scene[index]
    expect_point(wanted, "to_scene " .. index, entity:to_scene(point[1] - pivot_x, point[2] - pivot_y))
  end
  return entity, pivot_x, pivot_y
end

local function check(t, case)
  local entity, pivot_x, pivot_y = build_and_check_outward(t, case)
  for index, point in ipairs(case.scene_points) do
    local x, y = entity:to_local(point[1], point[2])
    expect_point(case.expect.scene_to_local[index], "to_local " .. index, x + pivot_x, y + pivot_y)
  end
end

local function check_true_inverse(t, case)
  local entity, pivot_x, pivot_y = build_and_check_outward(t, case)
  for index, point in ipairs(case.expect.local_to_scene) do
    local x, y = entity:to_local(point[1], point[2])
    expect_point(case.local_points[index], "to_local " .. index, x + pivot_x, y + pivot_y)
  end
  for index, point in ipairs(case.scene_points) do
    expect_point(point, "round trip " .. index, entity:to_scene(entity:to_local(point[1], point[2])))
  end
end

local answers = {
  scale_zero = oracle.corrected(check, {
    local_to_scene = { { 140, 50 }, { 140, 50 }, { 140, 90 }, { 140, 90 }, { 140, 129 } },
    -- The collapsed axis answers with the anchor, which is 40 from the corner.
    scene_to_local = { { 40, 44 }, { 40, 140 }, { 40, 361 } },
  }),
}
for variant = 1, 3 do
  answers["skew_both_axes_depth1_" .. variant] = check_true_inverse
  answers["skew_both_axes_depth3_" .. variant] = check_true_inverse
end

local single_pivot_cases = {}
for _, case in ipairs(fixture("oracle/transforms.json").cases) do
  if case.common_centre or case.quirk then
    table.insert(single_pivot_cases, case)
  end
end

describe("recorded transforms", function()
  oracle.define(single_pivot_cases, check, answers)
end)
