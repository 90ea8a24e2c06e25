local oracle = require "support.oracle"

local kinds = {}

function kinds.collides(t, case)
  local first, second = oracle.build_chain(t.scene, case.a), oracle.build_chain(t.scene, case.b)
  expect(first:collides_with(second)).to_be(case.expect.collides)
  expect(second:collides_with(first)).to_be(case.expect.collides)
end

function kinds.contains(t, case)
  local shape, covered = oracle.build_chain(t.scene, case.a), {}
  for index, point in ipairs(case.points) do
    covered[index] = shape:contains(point[1], point[2])
  end
  expect(covered).to_equal(case.expect.contains)
end

local function check(t, case)
  kinds[case.kind](t, case)
end

describe("recorded collision", function()
  oracle.define(fixture("oracle/collision.json").cases, check, {
    -- Turned upright at x = 50, it crosses the other line at y = 30.
    line_line_rotated = oracle.corrected(check, { collides = true }),
    -- The parent carries it 400 clear of the other line.
    line_line_in_moved_parent = oracle.corrected(check, { collides = false }),
    -- It now runs from 60 to 160, through the box from 130 to 150.
    line_after_move = oracle.corrected(check, { collides = true }),
  })
end)
