local graphics = require("graphics")
local ms = require("moonstage")

local function problem_of(call, path, options)
  local ok, problem = pcall(function()
    return ms.load[call](path, options).width
  end)
  return ok and "it loaded" or problem
end

local function refuses(call, path, cause, text, options)
  it("says " .. cause .. " of " .. path .. " as " .. call, function(t)
    if text then
      t:edit("assets/" .. path, type(text) == "function" and text(t) or text)
    end
    local problem = problem_of(call, path, options)
    expect(problem).to_contain(path)
    expect(problem).to_contain(cause)
  end)
end

refuses("image", "images/quarter.webp", "quarters.webp")
refuses("tilemap", "maps/levle.tmx", "level.tmx")
refuses("image", "empty.png", "empty", "")
refuses("image", "images/quarters.tiff", "export it")
refuses("image", "text.svg", "<text>", '<svg xmlns="http://www.w3.org/2000/svg"><text>a</text></svg>')
refuses("image", "huge.svg", "8192", '<svg xmlns="http://www.w3.org/2000/svg" width="99999" height="9"/>')
refuses("image", "atlases/gdx.atlas", "rotated", nil, { name = "rotaetd" })
refuses("image", "atlases/lost.atlas", "gone.png", "gone.png\na\nbounds:0,0,1,1\n")
refuses("image", "atlases/stale.atlas", "outside", "page.png\na\nbounds:30,0,8,8\n")
refuses("tilemap", "tilesets/tiles.tsx", "not a map")
refuses("tilemap", "maps/a.tmx", "gone.tsx", graphics.tmx('<tileset firstgid="9" source="gone.tsx"/>'))
refuses("tilemap", "maps/a.tmx", "tile 9", graphics.tmx(graphics.layer("9,1,1,1")))
refuses("tilemap", "maps/a.tmx", "3 tiles", graphics.tmx(graphics.layer("1,1,1")))
refuses("tilemap", "maps/a.tmx", "spiral", graphics.tmx("", { orientation = "spiral" }))
refuses("tilemap", "maps/a.tmx", "dissolve", graphics.tmx(graphics.layer("1,1,1,1", 'mode="dissolve"')))

for _, case in ipairs {
  { "image", "images/quarters.webp" },
  { "image", "images/quarters.bmp" },
  { "image", "images/lights.gif" },
  { "image", "images/turned.jpg" },
  { "image", "images/badge.svg" },
  { "image", "images/hero.aseprite" },
  { "image", "images/layers.aseprite" },
  { "image", "images/indexed.aseprite" },
  { "image", "atlases/lights.json" },
  { "image", "atlases/gdx.atlas", has_no_end = true },
  { "tilemap", "maps/level.tmx" },
} do
  local call, path = case[1], case[2]

  if not case.has_no_end then
    it("refuses two thirds of " .. path .. " as " .. call, function(t)
      local bytes = t:read("assets/" .. path)
      t:edit("assets/" .. path, bytes:sub(1, math.floor(#bytes * 2 / 3)))
      expect(problem_of(call, path)).to_contain(path)
    end)
  end

  it("loads or names a damaged " .. path .. " as " .. call, function(t)
    local bytes, files, names = t:read("assets/" .. path), {}, {}
    for round = 1, 40 do
      local at = math.random(round % 2 == 0 and #bytes or math.min(#bytes, 200))
      names[round] = path:gsub("/", "/" .. round .. "_")
      files["assets/" .. names[round]] = bytes:sub(1, at - 1)
        .. (round % 5 == 0 and "" or string.char(math.random(0, 255)) .. bytes:sub(at + 1))
    end
    t:edit(files)
    for _, name in ipairs(names) do
      local problem = problem_of(call, name)
      if problem ~= "it loaded" then
        expect(problem).to_contain(name)
        expect(problem:find("panic") and problem).to_be_nil()
      end
    end
  end)
end
