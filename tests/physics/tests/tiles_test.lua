local ms = require("moonstage")
local physics = require("physics")

-- Tiled's flags for a tile that is flipped across, and down.
local FLIP_X, FLIP_Y = 2 ^ 31, 2 ^ 30
local TILES = { ["."] = 0, ["#"] = 1, ["/"] = 2, ["-"] = 3, _ = 4, L = 2 + FLIP_X, ["^"] = 4 + FLIP_Y }

---Cells are 16 pixels: "#" is solid, "/" and "L" are ramps, "-" is one-way, and "_" and "^" are half full.
local function tmx(rows, more)
  local cells = {}
  for letter in table.concat(rows):gmatch(".") do
    cells[#cells + 1] = ("%.0f"):format(TILES[letter])
  end
  local size = ('width="%d" height="%d"'):format(#rows[1], #rows)
  return ('<map orientation="orthogonal" %s tilewidth="16" tileheight="16">'):format(size)
    .. '<tileset firstgid="1" source="tiles.tsx"/>'
    .. ('<layer name="ground" %s><data encoding="csv">%s</data></layer>'):format(
      size,
      table.concat(cells, ",")
    )
    .. (more or "")
    .. "</map>"
end

local function level(t, rows, more, body)
  t:edit("assets/level.tmx", tmx(rows, more))
  return t.scene:add(ms.tilemap {
    name = "level",
    map = ms.load.tilemap("level.tmx"),
    anchor_x = 0,
    anchor_y = 0,
    body = body or { tiles = "ground" },
  })
end

local function objects(t, text)
  return level(t, { "#" }, '<objectgroup name="walls">' .. text .. "</objectgroup>", { tiles = "walls" })
end

---The y of the first surface down from high above.
local function top(t, x)
  local hit = t.scene:cast_ray(x, -500, x, 1000)
  return hit and math.floor(hit.y * 4 + 0.5) / 4 or "nothing"
end

local LONG = { ("."):rep(100), ("#"):rep(100), ("#"):rep(100) }

describe("seams", function()
  for name, body in pairs {
    box = {},
    ["upright box"] = { fixed_rotation = true },
    circle = { shape = "circle" },
  } do
    it("do not catch a sliding " .. name, function(t)
      level(t, LONG, nil, { tiles = "ground", friction = 0 })
      local crate = physics.crate(t, 30, 0, body, { velocity_x = 400 })
      local log = physics.log(crate, "contact", "contact_end")
      physics.near({ physics.range_of(t, 210, crate, "y") }, { 0, 0 }, 0.2)
      physics.near(crate, { x = 1430, velocity_x = 400, rotation = 0 }, 0.1)
      expect(log).to_equal { "contact level" }
    end)
  end

  it("do not catch a box that is pressed against a wall as it falls", function(t)
    local rows = {}
    for row = 1, 60 do
      rows[row] = "...#"
    end
    level(t, rows, nil, { tiles = "ground", friction = 0 })
    t.scene.gravity_x = 2000
    local crate = physics.crate(t, 32, 30)
    t:step(60)
    physics.near(crate, { x = 32, velocity_y = physics.G, rotation = 0 }, 0.5)
  end)

  it("do not turn a ball that rebounds from one", function(t)
    level(t, LONG)
    physics.weightless(t)
    local ball = physics.ball(
      t,
      100,
      -54,
      { bounce = 1, friction = 0 },
      { velocity_x = 300, velocity_y = 300 }
    )
    t:step(30)
    physics.near(ball, { velocity_x = 300, velocity_y = -300 }, 1)
  end)

  it("do not catch a character that climbs no steps", function(t)
    level(t, LONG)
    local hero = physics.hero(t, 20, 16, { step_height = 0 })
    hero.data.speed = 480
    physics.near({ physics.range_of(t, 180, hero, "y") }, { 16, 16 }, 0.05)
    expect(hero.x).to_be_near(1460, 0.05)
  end)

  it("do not catch a box between tiles and objects", function(t)
    local text = '<objectgroup name="walls"><object id="1" x="64" y="16" width="50" height="30"/>'
      .. '<object id="2" x="114" y="16" width="400" height="7"/></objectgroup>'
    level(t, { "....", "####" }, text, { tiles = { "ground", "walls" }, friction = 0 })
    local crate = physics.crate(t, 20, 0, {}, { velocity_x = 300 })
    t:step(60)
    physics.near(crate, { x = 320, y = 0, velocity_x = 300, rotation = 0 }, 0.2)
  end)
end)

describe("tiles", function()
  it("are solid by their own shapes, flipped as they are drawn", function(t)
    level(t, { "#./L_^" })
    expect({ top(t, 8), top(t, 24), top(t, 36), top(t, 52), top(t, 72), top(t, 88) }).to_equal {
      0,
      "nothing",
      12,
      4,
      8,
      0,
    }
    expect(t.scene:cast_ray(88, 100, 88, 0).y).to_be_near(8, 1e-3)
  end)

  it("agree with get_tile in a random map", { seed = 3 }, function(t)
    local rows = {}
    for row = 1, 20 do
      rows[row] = ("."):rep(40):gsub(".", function()
        return math.random(3) == 1 and "#" or "."
      end)
    end
    local map = level(t, rows)
    for row = 0, 19 do
      for column = 0, 38 do
        local x, y = map:from_cell(column, row)
        if map:get_tile("ground", column, row) == 0 then
          local hit, wall = t.scene:cast_ray(x, y, 1000, y), rows[row + 1]:find("#", column + 1)
          expect(hit and hit.x or -1).to_be_near(wall and wall * 16 - 16 or -1, 0.01)
        end
      end
    end
  end)

  it("are found by bodies_at", function(t)
    level(t, { "###.", "###.", "###." })
    expect({ physics.names(t.scene:bodies_at(24, 24)), physics.names(t.scene:bodies_at(56, 24)) }).to_equal {
      "level",
      "",
    }
  end)

  it("follow the tilemap's anchor, place and scale", function(t)
    local map = level(t, { "..", ".#" })
    map.anchor_x, map.anchor_y, map.x, map.y, map.scale_x, map.scale_y = 0.5, 0.5, 100, 200, 3, 3
    expect({ top(t, 99), top(t, 101), top(t, 147), top(t, 149) }).to_equal { "nothing", 200, 200, "nothing" }
  end)

  it("hold a crate when the tilemap is mirrored", function(t)
    level(t, LONG).scale_x = -1
    local crate = physics.crate(t, -100, -50)
    t:step(60)
    expect(crate.y).to_be_near(0, 0.3)
  end)

  it("take a character over a hill of ramps without leaving the ground", function(t)
    local map = level(t, { "..../##L....", ".../####L...", "############" })
    local hero = physics.hero(t, 12, 32, { step_height = 0 })
    t:step()
    hero.data.speed = 84
    for tick = 1, 120 do
      t:step()
      expect(hero.body.floor).to_be(map)
      if tick == 60 then
        physics.near(hero, { x = 96, y = 0 }, 0.2)
      end
    end
    physics.near(hero, { x = 180, y = 32 }, 0.2)
  end)

  it("let a character and a crate up through planks, and hold them", function(t)
    level(t, { "--------", "........", "........", "........", "########" })
    local hero, crate = physics.hero(t, 20, 64), physics.crate(t, 90, 48, {}, { velocity_y = -450 })
    hero.velocity_y = -450
    t:step(90)
    physics.near({ hero.y, crate.y }, { 0, -16 }, 0.3)
    hero.body:drop_through()
    t:step(60)
    expect(hero.y).to_be_near(64, 0.05)
  end)

  it("open and close with set_tile, under a body at rest too", function(t)
    local map, ball = level(t, { "###", "...", "..." }), physics.ball(t, 24, -5, {}, { radius = 5 })
    t:step(300)
    map:set_tile("ground", 1, 0, 0)
    map:set_tile("ground", 1, 2, 1)
    expect(top(t, 17)).to_be(32)
    t:step(60)
    expect(ball.y).to_be_near(27, 0.3)
  end)

  it("follow a saved map, and keep the cells that play has set", function(t)
    local map = level(t, { "...", "##." })
    map:set_tile("ground", 2, 1, 1)
    t:step(5)
    t:edit("assets/level.tmx", tmx { "#..", "#.." })
    expect({ top(t, 8), top(t, 24), top(t, 40) }).to_equal { 0, "nothing", 16 }
  end)

  it("carry a character as a kinematic body", function(t)
    local map = level(t, { "####" }, nil, { tiles = "ground", type = "kinematic" })
    local hero = physics.hero(t, 30, 0)
    t:step(5)
    map.velocity_x, map.velocity_y = 60, -30
    t:step(60)
    physics.near(hero, { x = 90, y = -30 }, 0.1)
  end)

  it("are heard of as a sensor for as long as a body is inside", function(t)
    level(t, { "###", "###", "###", "###" }, nil, { tiles = "ground", sensor = true })
    local ball = physics.ball(t, 24, -10, { gravity_scale = 0 }, { radius = 4, velocity_y = 60 })
    local log = physics.log(ball, "contact", "contact_end")
    t:step(100)
    expect(log).to_equal { "contact level", "contact_end level" }
  end)
end)

describe("objects", function()
  it("are solid in every shape that has an outline, and other layers are not", function(t)
    objects(
      t,
      [[<object id="1" x="100" y="50" width="40" height="10"/>
      <object id="2" x="200" y="50" width="40" height="20"><ellipse/></object>
      <object id="3" x="300" y="50"><polygon points="0,0 40,40 0,40"/></object>
      <object id="4" x="400" y="50"><polyline points="0,0 40,-20"/></object>
      <object id="5" x="500" y="50" width="40" height="10" rotation="90"/>
      <object id="6" x="600" y="50"><point/></object>
      <object id="7" gid="1" x="700" y="50" width="32" height="32"/>]]
    )
    local tops = { top(t, 120), top(t, 220), top(t, 310), top(t, 420), top(t, 495), top(t, 730) }
    physics.near(tops, { 50, 50, 60, 40, 50, 18 }, 0.3)
    expect({ top(t, 8), top(t, 520), top(t, 600) }).to_equal { "nothing", "nothing", "nothing" }
  end)

  it("are one-way by their property", function(t)
    objects(
      t,
      '<object id="1" x="0" y="100" width="100" height="10"><properties>'
        .. '<property name="one_way" type="bool" value="true"/></properties></object>'
    )
    local hero = physics.hero(t, 50, 170)
    hero.velocity_y = -450
    t:step(90)
    expect(hero.y).to_be_near(100, 0.05)
  end)

  it("are not solid once they are spawned", function(t)
    local map = objects(t, '<object id="1" type="coin" x="100" y="50" width="40" height="10"/>')
    expect(top(t, 120)).to_be(50)
    map:spawn { coin = ms.circle:extend { radius = 4 } }
    expect(top(t, 120)).to_be("nothing")
  end)
end)

it("refuses a misspelt layer, and a dynamic map", function(t)
  local map = level(t, { "#" })
  physics.refuses("ground", function()
    map.body = { tiles = "grund" }
  end)
  physics.refuses("kinematic", function()
    map.body.type = "dynamic"
  end)
  expect({ map.body.type, top(t, 8) }).to_equal { "fixed", 0 }
end)
