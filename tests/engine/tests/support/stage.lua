-- Scene modules made on the spot, and ways to read the picture.

local ms = require "moonstage"

local stage = {}

---Defines a scene module whose scene has the module's name.
---@param name string
---@param fill? fun(scene: ms.Scene, res: any, params: any)
---@param resources? fun(load: ms.Load): any
---@return ms.Game
function stage.define(name, fill, resources)
  local module = { resources = resources }
  function module.scene(res, params)
    local scene = ms.scene { name = name }
    if fill then
      fill(scene, res, params)
    end
    return scene
  end
  package.loaded[name] = module
  return module
end

---A rectangle that is placed by its top left corner.
---@return ms.Rect
function stage.block(x, y, width, height, color)
  return ms.rect { x = x, y = y, width = width, height = height, color = color, anchor_x = 0, anchor_y = 0 }
end

---@return string
function stage.color_at(t, x, y)
  local red, green, blue = t:pixel(x, y)
  return ("#%02x%02x%02x"):format(red, green, blue)
end

---Takes rows of `{ x, y, color }`.
function stage.expect_colors(t, rows)
  for _, row in ipairs(rows) do
    local got = stage.color_at(t, row[1], row[2])
    if got ~= row[3] then
      error(("the pixel at %g, %g is %s, not %s"):format(row[1], row[2], got, row[3]), 2)
    end
  end
end

---Checks a list of numbers, by default with room for the rounding of 8-bit blending.
---@param got number[]
---@param wanted number[]
---@param tolerance? number
function stage.expect_near(got, wanted, tolerance)
  for index, value in ipairs(wanted) do
    local is_near = math.abs(got[index] - value) <= (tolerance or 1.5)
    if not is_near then
      error(("{ %s } is not near { %s }"):format(table.concat(got, ", "), table.concat(wanted, ", ")), 2)
    end
  end
end

---How many entities and images exist.
---@return { entities: integer, images: integer }
function stage.counts(t)
  local stats = t:stats()
  return { entities = stats.entities, images = stats.images }
end

return stage
