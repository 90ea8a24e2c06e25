local author = require("author")
local ms = require("moonstage")
local physics = require("physics")

local FLOOR, KINEMATIC = physics.FLOOR, { type = "kinematic" }
local WIDTH, HEIGHT = 320, 160

local function between(least, most)
  return least + math.random() * (most - least)
end

local function walls(t, thickness)
  physics.block(t, -thickness, -thickness, WIDTH + 2 * thickness, thickness)
  physics.block(t, -thickness, HEIGHT, WIDTH + 2 * thickness, thickness)
  physics.block(t, -thickness, 0, thickness, HEIGHT)
  physics.block(t, WIDTH, 0, thickness, HEIGHT)
end

-- Each closes the space from 0, 0 to WIDTH, HEIGHT.
local ROOMS = {
  blocks = function(t)
    walls(t, 16)
  end,
  ["thin blocks"] = function(t)
    walls(t, 1)
  end,
  ["a chain"] = function(t)
    local points = { { 0, 0 }, { WIDTH, 0 }, { WIDTH, HEIGHT }, { 0, HEIGHT }, { 0, 0 } }
    t.scene:add(ms.line { points = points, body = "fixed" })
  end,
  tiles = function(t)
    local solid, hollow = ("1,"):rep(22), "1," .. ("0,"):rep(20) .. "1,"
    t:edit(
      "assets/room.tmx",
      '<map orientation="orthogonal" width="22" height="12" tilewidth="16" tileheight="16">'
        .. '<tileset firstgid="1" source="tiles.tsx"/>'
        .. '<layer name="walls" width="22" height="12"><data encoding="csv">'
        .. (solid .. hollow:rep(10) .. solid):sub(1, -2)
        .. "</data></layer></map>"
    )
    local map = ms.load.tilemap("room.tmx")
    t.scene:add(ms.tilemap { map = map, x = WIDTH / 2, y = HEIGHT / 2, body = { tiles = "walls" } })
  end,
}

---A character that is anchored at its middle, so that it grows into its floor.
local function figure(t, x, y)
  return t.scene:add(ms.rect { x = x, y = y, width = 20, height = 40, body = "character" })
end

local function there_and_back(block, x, y)
  block:run(ms.sequence { ms.by { x = x, y = y, duration = 0.5 }, ms.by { x = -x, y = -y, duration = 0.5 } })
end

---The furthest that the entity's anchor is outside the room after any tick. It is negative inside.
local function furthest_out(t, ticks, entity)
  return select(
    2,
    physics.range(t, ticks, function()
      return math.max(-entity.x, entity.x - WIDTH, -entity.y, entity.y - HEIGHT)
    end)
  )
end

for name, room in pairs(ROOMS) do
  describe("a character in a room of " .. name, function()
    before_each(room)

    it("stays on the floor under a press", function(t)
      local hero = physics.hero(t, 160, HEIGHT)
      there_and_back(physics.block(t, 60, 40, 200, 60, KINEMATIC), 0, 58)
      physics.near({ physics.range_of(t, 70, hero, "y") }, { HEIGHT, HEIGHT }, 0.5)
      expect(hero.body.on_floor).to_be(true)
    end)

    it("stays under the ceiling on a lift", function(t)
      local hero = physics.hero(t, 160, 90)
      there_and_back(physics.block(t, 60, 90, 200, 60, KINEMATIC), 0, -85)
      expect((physics.range_of(t, 70, hero, "y"))).to_be_near(40, 0.5)
    end)

    for _, side in ipairs { -1, 1 } do
      it("stays at the wall on side " .. side .. " before a ram", function(t)
        local hero = physics.hero(t, 160 + side * 100, HEIGHT)
        there_and_back(physics.block(t, 120, 10, 80, 149, KINEMATIC), side * 118, 0)
        t:step(70)
        physics.near(hero, { x = 160 + side * 150, y = HEIGHT }, 0.5)
      end)
    end

    for _, scale in ipairs { 1, 8 } do
      it("never leaves it among random crushers at a time scale of " .. scale, { seed = scale }, function(t)
        ms.time.scale = scale
        local hero, crushers = figure(t, 60, 100), {}
        for index = 1, 3 do
          crushers[index] = physics.block(
            t,
            between(120, 250),
            between(0, 120),
            between(10, 150),
            between(10, 100),
            KINEMATIC
          )
        end
        for _ = 1, 20 do
          for _, crusher in ipairs(crushers) do
            crusher.velocity_x = (hero.x + between(-60, 60) - crusher.x) * 3 / scale
            crusher.velocity_y = (hero.y + between(-60, 60) - crusher.y) * 3 / scale
            crusher.angular_velocity = between(-200, 200)
          end
          hero.velocity_x, hero.velocity_y = between(-500, 500), between(-500, 100)
          expect(furthest_out(t, 20, hero)).to_be_less_than(0)
        end
      end)
    end

    it("never leaves it as it takes random sizes", { seed = 2 }, function(t)
      local hero = figure(t, 60, 100)
      for _ = 1, 40 do
        hero.scale_x, hero.scale_y = between(0.3, 6), between(0.3, 3.5)
        hero.velocity_x, hero.velocity_y = between(-800, 800), between(-800, 100)
        expect(furthest_out(t, 10, hero)).to_be_less_than(0)
      end
    end)
  end)
end

it("does not press a character through a one-way ledge", function(t)
  physics.block(t, 0, FLOOR, 400, 10, { one_way = true })
  local hero = physics.hero(t, 200, FLOOR)
  there_and_back(physics.block(t, 100, 380, 200, 60, KINEMATIC), 0, 58)
  t:step(90)
  physics.near(hero, { x = 200, y = FLOOR }, 0.5)
end)

describe("a character that grows", function()
  for name, grow in pairs {
    height = function(hero)
      hero.height = 120
    end,
    scale = function(hero)
      hero.scale_y = 3
    end,
    body = function(hero)
      hero.body = { type = "character", height = 120 }
    end,
  } do
    for _, is_one_way in ipairs { false, true } do
      it("by its " .. name .. " stays on a thin " .. (is_one_way and "one-way ledge" or "ledge"), function(t)
        physics.block(t, -100, FLOOR, 200, 2, { one_way = is_one_way })
        local hero = figure(t, 0, FLOOR - 20)
        t:step(5)
        grow(hero)
        t:step(30)
        physics.near(hero, { x = 0, y = FLOOR - 60 }, 0.5)
      end)
    end
  end

  it("by an edit stays on its ledge", function(t)
    local save = author.game(
      t,
      [[scene:add(ms.rect { y = 502, width = 200, height = 4, body = { type = "fixed", one_way = true } })
      scene:add(ms.rect { name = "hero", y = 480, width = 20, height = <<40|140>>, body = "character" })]]
    )
    t:step(10)
    save()
    t:step(30)
    expect(t.scene:find("hero").y).to_be_near(430, 0.5)
  end)

  it("in a tunnel walks on, and has its whole height outside", function(t)
    physics.floor(t)
    physics.block(t, -100, 400, 200, 76)
    local hero = physics.hero(t, 0, FLOOR)
    hero.height = 20
    t:step(5)
    hero.height, hero.data.speed = 40, 100
    t:step(120)
    physics.near(hero, { x = 200, y = FLOOR }, 0.5)
    expect(t.scene:cast_ray(200, 0, 200, FLOOR).y).to_be_near(FLOOR - 40, 0.5)
  end)
end)

it("a lift that shoots away does not carry its rider through a wall", function(t)
  physics.block(t, 0, 0, 16, 160)
  local lift, hero = physics.block(t, 150, 120, 80, 40, { type = "kinematic" }), physics.hero(t, 190, 120)
  t:step(5)
  lift.velocity_x = -30000
  t:step()
  expect(hero.x).to_be_near(26, 0.1)
end)
