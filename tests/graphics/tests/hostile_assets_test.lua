-- Pictures and meshes that ask for the impossible are errors at the script's line, and the game goes on.

local graphics = require("graphics")
local ms = require("moonstage")

---`mistake` must fail with that text, at a line of this file.
local function refuses(text, mistake)
  local ok, problem = pcall(mistake)
  expect(ok and "it was accepted" or problem).to_contain(text)
  expect(problem).to_match("^tests/hostile_assets_test%.lua:%d+: ")
end

describe("an SVG", function()
  local function svg(t, name, body)
    t:edit(
      "assets/" .. name,
      '<svg xmlns="http://www.w3.org/2000/svg" width="8" height="8">' .. body .. "</svg>"
    )
  end

  ---Each of six levels uses the one before it thirty times.
  local function nested(element, uses)
    local body = ('<%s id="n0"><rect width="4" height="4"/></%s>'):format(element, element)
    for level = 1, 6 do
      local inside = uses:gsub("@", "url(#n" .. level - 1 .. ")")
      body = body .. ('<%s id="n%d" width="1" height="1">%s</%s>'):format(element, level, inside, element)
    end
    return body .. uses:gsub("@", "url(#n6)")
  end

  for name, case in pairs {
    markers = { "elements", nested("marker", '<path marker-mid="@" d="M0 0' .. (" l1 1"):rep(30) .. '"/>') },
    patterns = { "elements", nested("pattern", ('<rect width="8" height="8" fill="@"/>'):rep(30)) },
    dashes = { "dashes", '<path d="M0 0L8 8" stroke="red" stroke-dasharray="0.00001"/>' },
    clip = {
      "stray point",
      '<clipPath id="c"><path d="M2 2L6 4L4 -1e9z"/></clipPath><rect width="8" height="8" clip-path="url(#c)"/>',
    },
  } do
    it("that asks too much by its " .. name .. " is refused", function(t)
      svg(t, "greedy.svg", case[2])
      refuses(case[1], function()
        assert(ms.load.image("greedy.svg").width)
      end)
    end)
  end

  local function patterned(attributes)
    return '<pattern id="weave" patternUnits="userSpaceOnUse" '
      .. attributes
      .. '><rect width="4" height="4" fill="#0f0"/></pattern><rect width="8" height="8" fill="url(#weave)"/>'
  end

  local FAR = '<path d="M1 1L7 2L4 -2e9z"/>'

  for _, case in ipairs {
    { "a far corner", FAR, "16777216" },
    {
      "a corner that a transform sends far",
      '<path d="M1 1L7 2L4 -9z" transform="scale(1 2e8)"/>',
      "16777216",
    },
    { "a far corner in a faint group", '<g opacity="0.5">' .. FAR .. "</g>", "16777216" },
    { "a vast stroke", '<path d="M0 0L7 7L1 3" stroke="red" stroke-width="1e9"/>', "16777216" },
    {
      "a far corner in a clip",
      '<clipPath id="cut">' .. FAR .. '</clipPath><rect width="8" height="8" clip-path="url(#cut)"/>',
      "odd.svg",
    },
    { "a vast pattern", patterned('width="900000" height="900000"'), '"weave"' },
    {
      "a vastly magnified pattern",
      patterned('width="8" height="8" patternTransform="scale(1e5)"'),
      '"weave"',
    },
  } do
    it("is refused for " .. case[1] .. ", and others still load", function(t)
      svg(t, "odd.svg", case[2])
      refuses(case[3], function()
        graphics.sprite(t, ms.load.image("odd.svg"))
      end)
      expect(ms.load.image("images/badge.svg").width).to_be(4)
    end)
  end

  it("is measured at the size that it is drawn at", function(t)
    svg(t, "spike.svg", '<path d="M1 1L7 2L4 -1e6z"/>')
    expect(ms.load.image("spike.svg").width).to_be(8)
    refuses("16777216", function()
      graphics.sprite(t, ms.load.image("spike.svg", { width = 1024 }))
    end)
  end)

  it("may reach well outside its picture, and have a modest pattern", function(t)
    svg(
      t,
      "fine.svg",
      '<path d="M-9000 -9000H9000V9000H-9000z" fill="red"/>' .. patterned('width="8" height="8"')
    )
    expect(ms.load.image("fine.svg").width).to_be(8)
  end)
end)

describe("a mesh", function()
  local SQUARE, LOWER_LEFT = { { 0, 0 }, { 8, 0 }, { 8, 8 }, { 0, 8 } }, { 1, 3, 4 }

  local function halves(mesh)
    return { lower_left = mesh:contains(1, 6), upper_right = mesh:contains(6, 1) }
  end

  for _, order in ipairs { { "vertices", "triangles" }, { "triangles", "vertices" } } do
    it("takes its " .. order[1] .. " before its " .. order[2], function(t)
      local mesh, lists = t.scene:add(ms.mesh {}), { vertices = SQUARE, triangles = LOWER_LEFT }
      for _, key in ipairs(order) do
        mesh[key] = lists[key]
      end
      t:step()
      expect(halves(mesh)).to_equal { lower_left = true, upper_right = false }
    end)
  end

  it("grows by triangles first", function(t)
    local mesh = t.scene:add(ms.mesh { vertices = { { 0, 0 }, { 8, 0 }, { 8, 8 } } })
    t:step()
    expect(halves(mesh)).to_equal { lower_left = false, upper_right = true }
    mesh.triangles = LOWER_LEFT
    mesh.vertices = SQUARE
    t:step()
    expect(halves(mesh)).to_equal { lower_left = true, upper_right = false }
  end)

  it("names the line of triangles that never get their vertices", function(t)
    t:edit("scripts/shaper.lua", "return function(mesh)\n\n  mesh.triangles = { 1, 2, 5 }\nend")
    require("shaper")(t.scene:add(ms.mesh { vertices = SQUARE }))
    expect(function()
      t:step()
    end).to_fail("scripts/shaper.lua:3: triangles[3] must be a whole number from 1 to 4, not 5")
  end)

  it("refuses at once to be made with too few vertices", function()
    refuses("triangles[2]", function()
      ms.mesh { vertices = SQUARE, triangles = { 1, 5, 2 } }
    end)
  end)

  it("forgets triangles that are replaced or destroyed before the tick ends", function(t)
    local mended = t.scene:add(ms.mesh { vertices = SQUARE })
    local doomed = t.scene:add(ms.mesh {})
    mended.triangles, doomed.triangles = { 7, 8, 9 }, { 7, 8, 9 }
    mended.triangles = LOWER_LEFT
    doomed:destroy()
    t:step()
    expect(halves(mended)).to_equal { lower_left = true, upper_right = false }
  end)
end)
