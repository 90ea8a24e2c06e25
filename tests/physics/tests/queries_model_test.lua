-- Large groups are searched through an index that follows changes. Whatever changes, even in the same tick, a query must
-- give what a test of each member gives.

local ms = require "moonstage"

local random = math.random

local function any(list)
  return list[random(#list)]
end

local function new_entity()
  local x, y, size = random() * 700, random() * 500, 4 + random() ^ 4 * 120
  return any {
    function()
      return ms.rect { x = x, y = y, width = size, height = size / 2 }
    end,
    function()
      return ms.rect { x = x, y = y, width = size, height = 9, rotation = random(360) }
    end,
    function()
      return ms.circle { x = x, y = y, radius = size / 2 }
    end,
    function()
      return ms.polygon { x = x, y = y, points = { { 0, 0 }, { size, 3 }, { 5, size } } }
    end,
    function()
      return ms.entity { x = x / 9, y = y / 9 }
    end,
  }()
end

local function descendants(parent, list)
  for _, child in ipairs(parent:children()) do
    list[#list + 1] = child
    descendants(child, list)
  end
  return list
end

local function is_container(entity)
  return not (entity:is(ms.rect) or entity:is(ms.circle) or entity:is(ms.polygon))
    and entity.width == 0
    and not entity.hit_box
end

local function members(group, list)
  for _, child in ipairs(group:children()) do
    if is_container(child) then
      members(child, list)
    else
      list[#list + 1] = child
    end
  end
  return list
end

local CHANGES = {
  function(entity)
    entity.x = entity.x + random() * 6
  end,
  function(entity)
    entity.x, entity.y = random() * 700, random() * 500
  end,
  function(entity)
    entity.rotation, entity.scale = random(0, 3) * 30, 0.5 + random()
  end,
  function(entity)
    entity.width, entity.height = random(0, 1) * 40, 30
  end,
  function(entity)
    entity.anchor_x = random()
  end,
  function(entity)
    entity.velocity_x = random(-1, 1) * 300
  end,
  function(entity)
    entity.hit_box = random(2) == 1 and { radius = 25 } or nil
  end,
  function(entity)
    entity.visible = random(4) > 1
  end,
  function(entity)
    entity.paused = random(4) == 1
  end,
  function(entity)
    if entity:is(ms.polygon) then
      entity.points = { { 0, 0 }, { random(5, 90), 3 }, { 5, random(5, 90) } }
    end
  end,
  function(entity)
    entity:add(new_entity())
  end,
  function(entity, group)
    group:add(entity)
  end,
  function(entity, group)
    pcall(entity.add, any(descendants(group, {})), entity)
  end,
  function(entity, group)
    entity[random(2) == 1 and "destroy" or "detach"](entity)
    group:add(new_entity())
  end,
  function(_, group)
    group.x = random(-20, 20)
  end,
}

local function filled_group(scene, count)
  local group = scene:add(ms.entity {})
  for _ = 1, count do
    group:add(new_entity())
  end
  return group
end

local function change(group)
  any(CHANGES)(any(descendants(group, {})), group)
end

local function expect_same(got, wanted)
  expect(#got).to_be(#wanted)
  for index = 1, #wanted do
    assert(got[index] == wanted[index], "the entities differ at " .. index)
  end
end

local function those(list, test)
  local kept = {}
  for _, entity in ipairs(list) do
    kept[#kept + 1] = test(entity) and entity or nil
  end
  return kept
end

it("finds what a test of each member finds", function(t)
  math.randomseed(5)
  local group, found = filled_group(t.scene, 120), 0
  for step = 1, 700 do
    change(group)
    local all, x, y = members(group, {}), random() * 700, random() * 500
    -- An entity alone is never indexed.
    for name, arguments in pairs { find_at = {}, find_in = { 90, 60 } } do
      local wanted = those(all, function(entity)
        return entity[name](entity, x, y, unpack(arguments))[1]
      end)
      expect_same(group[name](group, x, y, unpack(arguments)), wanted)
      found = found + #wanted
    end
    local hits = group:find_along(x, y, 350, 250)
    expect(#hits).to_be(#those(all, function(entity)
      return entity:find_along(x, y, 350, 250)[1]
    end))
    local near, radius = group:find_near(x, y, 80), random(80)
    local inner = those(near, function(entity)
      return entity:find_near(x, y, radius)[1]
    end)
    expect_same(inner, { unpack(near, 1, #inner) })
    expect(#near).to_be(#those(all, function(entity)
      return entity:find_near(x, y, 80)[1]
    end))
    if step % 10 == 0 then
      -- Now and then for long enough that the index is dropped.
      t:step(step % 300 == 0 and 130 or 1)
    end
  end
  expect(found).to_be_greater_than(1000)
end)

it("reports the overlaps that each pair reports alone, whichever group is larger", function(t)
  math.randomseed(6)
  local many, few, count = filled_group(t.scene, 70), filled_group(t.scene, 6), 0
  local function watch(first, second, into)
    return first:on_overlap(second, function(a, b)
      into[a] = into[a] or {}
      into[a][b], count = true, count + 1
    end)
  end
  for _ = 1, 25 do
    for _ = 1, 8 do
      change(random(5) == 1 and few or many)
    end
    local forwards, backwards, alone, mirrored, handles = {}, {}, {}, {}, {}
    handles[1], handles[2] = watch(many, few, forwards), watch(few, many, backwards)
    for _, a in ipairs(members(many, {})) do
      for _, b in ipairs(members(few, {})) do
        handles[#handles + 1], handles[#handles + 2] = watch(a, b, alone), watch(b, a, mirrored)
      end
    end
    t:step(1)
    expect(forwards).to_equal(alone)
    expect(backwards).to_equal(mirrored)
    for _, handle in ipairs(handles) do
      handle:cancel()
    end
  end
  expect(count).to_be_greater_than(100)
end)

it("finds a fixed body where it, its parent or its size has just put it", function(t)
  math.randomseed(7)
  local group, walls = t.scene:add(ms.entity {}), {}
  local function add_wall(index)
    local kind = index % 4 == 0 and "kinematic" or "fixed"
    walls[index] =
      group:add(ms.rect { x = random(700), y = random(500), width = 30, height = 30, body = { type = kind } })
  end
  for index = 1, 80 do
    add_wall(index)
  end
  for step = 1, 500 do
    local index = random(80)
    local wall = walls[index]
    any {
      function()
        wall.x = wall.x + random(-40, 40)
      end,
      function()
        wall.width = random(10, 60)
      end,
      function()
        group.y = random(50)
      end,
      function()
        wall.paused = not wall.paused
      end,
      function()
        wall:destroy()
        add_wall(index)
      end,
    }()
    local x, y = walls[index]:to_scene(random() * 60 - 30, random() * 40 - 20)
    expect_same(t.scene:bodies_at(x, y), group:find_at(x, y))
    if step % 7 == 0 then
      t:step(1)
    end
  end
end)

it("takes a position that is written back in every tick", function(t)
  local ball = t.scene:add(ms.circle { x = 100, y = 100, radius = 5, body = {} })
  ball:on("update", function()
    ball.y, ball.velocity_y = 100, 0
  end)
  t:step(60)
  expect(ball.y).to_be_less_than(101)
end)

describe("find_near", function()
  it("measures to shapes, and lists the nearest first", function(t)
    local group = t.scene:add(ms.entity {})
    local far = group:add(ms.circle { x = 150, y = 100, radius = 10 })
    local wall = group:add(ms.rect { x = 100, y = 420, width = 20, height = 600 })
    local over = group:add(ms.rect { x = 104, y = 100, width = 20, height = 20 })
    local centred = group:add(ms.rect { x = 100, y = 100, width = 20, height = 20 })
    expect_same(group:find_near(100, 100, 40), { centred, over, wall, far })
    expect_same(group:find_near(100, 100, 39), { centred, over, wall })
    expect_same(group:find_near(100, 100, 0), { centred, over })
    expect(#group:find_near(-9000, 0, math.huge)).to_be(4)
  end)

  it("refuses a negative radius", function(t)
    expect(function()
      t.scene:find_near(0, 0, -1)
    end).to_fail("the radius")
  end)
end)

it("sends the pointer to the frontmost listener as things change under it", function(t)
  math.randomseed(8)
  local group, hovered, changes = t.scene:add(ms.entity {}), nil, 0
  local function add()
    local tile = group:add(ms.rect { x = random(300, 500), y = random(200, 400), width = 60, height = 60 })
    tile.data.handle = tile:on("pointer_enter", function()
      hovered, changes = tile, changes + 1
    end)
    tile:on("destroy", function()
      hovered = hovered ~= tile and hovered or nil
    end)
  end
  for _ = 1, 60 do
    add()
  end
  t:pointer_move(400, 300)
  for _ = 1, 300 do
    local tile =
      any(random(2) == 1 and group:find_at(400, 300)[1] and group:find_at(400, 300) or group:children())
    any {
      function()
        tile.x = random(340, 460)
      end,
      function()
        tile.visible = not tile.visible
      end,
      function()
        tile.z = random(-1, 1)
      end,
      function()
        group:add(tile)
      end,
      function()
        group.y = random(-30, 30)
      end,
      function()
        tile.data.is_deaf = not tile.data.is_deaf
        tile.data.handle[tile.data.is_deaf and "pause" or "resume"](tile.data.handle)
      end,
      function()
        tile:destroy()
        add()
      end,
    }()
    t:step(1)
    local front
    for _, under in ipairs(group:find_at(400, 300)) do
      front = under.visible and not under.data.is_deaf and (not front or under.z >= front.z) and under
        or front
    end
    assert(not front or hovered == front, "the wrong entity is hovered")
  end
  expect(changes).to_be_greater_than(20)
end)
