-- Writes small LDtk projects. The tileset is tiles.svg, and the grid is 8 pixels.

local ms = require("moonstage")

local project = {}

local function with(base, more)
  for key, value in pairs(more or {}) do
    base[key] = value
  end
  return base
end

function project.tile(x, y, id, more)
  return with({ px = { x, y }, src = { (id - 1) * 8, 0 }, f = 0, a = 1 }, more)
end

function project.layer(name, kind, more)
  return with({
    __identifier = name,
    __type = kind,
    __gridSize = 8,
    __cWid = 4,
    __cHei = 2,
    layerDefUid = 1,
    visible = true,
  }, more)
end

function project.tiles(name, tiles, more)
  return project.layer(name, "Tiles", with({ __tilesetDefUid = 9, gridTiles = tiles }, more))
end

function project.field(name, kind, value)
  return { __identifier = name, __type = kind, __value = value }
end

function project.entity(kind, id, x, y, more)
  return with(
    { __identifier = kind, iid = id, px = { x, y }, __pivot = { 0.5, 1 }, width = 8, height = 8, defUid = 2 },
    more
  )
end

---Its layers are listed from the top down, as in the editor.
function project.level(name, layers, more)
  return with({
    identifier = name,
    iid = name .. "-id",
    pxWid = 32,
    pxHei = 16,
    worldX = 0,
    worldY = 0,
    __bgColor = "#40465B",
    layerInstances = layers,
  }, more)
end

function project.text(levels, more)
  local tileset = { uid = 9, relPath = "tiles.svg", pxWid = 32, pxHei = 8, tileGridSize = 8 }
  tileset.enumTags, tileset.customData =
    { { enumValueId = "Lava", tileIds = { 0 } } }, { { tileId = 0, data = "hot" } }
  local values = { { value = 1, identifier = "wall" }, { value = 2, identifier = "water" } }
  local defs = {
    tilesets = {
      tileset,
      { uid = 10, embedAtlas = "LdtkIcons", pxWid = 512, pxHei = 1024, tileGridSize = 16 },
    },
    layers = { { uid = 1, intGridValues = values } },
    entities = {
      { uid = 2, renderMode = "Tile", tileRenderMode = "Stretch" },
      { uid = 3, renderMode = "Tile", tileRenderMode = "Repeat" },
    },
  }
  return ms.json.encode(
    with({ defaultGridSize = 8, worldLayout = "Free", defs = defs, levels = levels }, more)
  )
end

function project.load(t, levels, level, more)
  t:edit("assets/world.ldtk", project.text(levels, more))
  return ms.load.tilemap("world.ldtk", { level = level, filter = "nearest" })
end

return project
