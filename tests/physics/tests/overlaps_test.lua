local ms = require("moonstage")
local physics = require("physics")

local left, right

before_each(function(t)
  left, right = t.scene:add(ms.entity {}), t.scene:add(ms.entity {})
end)

local function dot(group, name, x, y)
  return group:add(ms.circle { name = name, x = x or 0, y = y or 0, radius = 10 })
end

---Gives a function that steps once, and returns the pairs of that tick.
local function watch(t, first, second, also)
  local seen
  local handle = first:on_overlap(second, function(a, b)
    seen[#seen + 1] = a.name .. b.name
    return also and also(a, b)
  end)
  return function()
    seen = {}
    t:step()
    return table.concat(seen, " ")
  end, handle
end

describe("on_overlap", function()
  it("is heard in every tick of an overlap, after that tick's motion", function(t)
    dot(left, "a", -100.5).velocity_x = 600
    dot(right, "x")
    local tick, heard = watch(t, left, right), {}
    for number = 1, 20 do
      heard[#heard + 1] = tick() == "ax" and number or nil
    end
    expect(heard).to_equal { 9, 10, 11, 12 }
  end)

  it("gives the pairs in the tree's order, the caller's member first", function(t)
    for _, name in ipairs { "a", "b" } do
      dot(left, name)
      dot(right, name:upper())
    end
    expect(watch(t, right, left)()).to_be("Aa Ab Ba Bb")
  end)

  it("gives two members of one group once, and none with itself", function(t)
    dot(left, "a", 0)
    dot(left, "b", 15)
    dot(left, "c", 30)
    expect(watch(t, left, left)()).to_be("ab bc")
  end)

  it("takes one entity as its own member, without its children", function(t)
    local hero = dot(t.scene, "h")
    dot(hero, "hat", 100)
    dot(right, "x")
    dot(right, "y", 100)
    expect(watch(t, hero, right)()).to_be("hx")
  end)

  it("finds members in nested groups, wherever those are", function(t)
    dot(left:add(ms.entity { x = 100, rotation = 90 }), "a", 50)
    dot(right, "x", 100, 50)
    dot(right, "y", 150, 0)
    expect(watch(t, left, right)()).to_be("ax")
  end)

  it("leaves the hud out of a scene's members", function(t)
    dot(t.scene.hud, "label")
    dot(right, "x")
    expect(watch(t, dot(t.scene, "h"), t.scene)()).to_be("hx")
  end)

  it("lets one bullet kill only one of two enemies", function(t)
    dot(left, "a")
    dot(right, "x")
    dot(right, "y")
    local tick = watch(t, left, right, function(bullet, enemy)
      bullet:destroy()
      enemy:destroy()
    end)
    expect({ tick(), tick(), physics.names(right:children()) }).to_equal { "ax", "", "y" }
  end)

  it("goes on to the next pair when the handler returns true", function(t)
    dot(left, "a")
    dot(right, "x")
    dot(right, "y")
    expect(watch(t, left, right, function()
      return true
    end)()).to_be("ax ay")
  end)

  it("does not mistake what a handler makes for what it destroyed", function(t)
    dot(left, "a")
    dot(right, "x")
    local second = dot(right, "y")
    local tick = watch(t, left, right, function()
      second:destroy()
      dot(right, "far", 500)
    end)
    expect(tick()).to_be("ax")
  end)

  for _, side in ipairs { "own", "other" } do
    it("survives a handler that destroys the " .. side .. " group", function(t)
      dot(left, "a")
      dot(left, "b")
      dot(right, "x")
      local tick = watch(t, left, right, function()
        (side == "own" and left or right):destroy()
      end)
      expect({ tick(), tick() }).to_equal { "ax", "" }
    end)
  end

  it("ends when it is cancelled", function(t)
    dot(left, "a")
    dot(right, "x")
    local tick, handle = watch(t, left, right)
    expect(tick()).to_be("ax")
    handle:cancel()
    expect(tick()).to_be("")
  end)

  it("hears no further pair once its own handler has cancelled it", function(t)
    dot(left, "a")
    dot(right, "x")
    dot(right, "y")
    local tick, handle
    tick, handle = watch(t, left, right, function()
      handle:cancel()
    end)
    expect(tick()).to_be("ax")
  end)

  it("counts what is hidden, and not what is paused or detached", function(t)
    dot(left, "a")
    dot(right, "hidden").visible = false
    dot(right, "paused").paused = true
    dot(right, "detached"):detach()
    local tick = watch(t, left, right)
    expect(tick()).to_be("ahidden")
    t.scene.paused = true
    expect(tick()).to_be("")
  end)

  it("sees where physics has put a body in this tick", function(t)
    physics.weightless(t)
    local ball = physics.ball(t, -25, 0, {}, { name = "b", velocity_x = 600 })
    dot(right, "x")
    expect(watch(t, ball, right)()).to_be("bx")
  end)
end)

describe("against brute force", function()
  local function scatter(group, count)
    local made = {}
    for index = 1, count do
      local item = { name = index .. ";", x = math.random() * 400, y = math.random() * 400 }
      item.width, item.height = 2 + math.random() * 50, 2 + math.random() * 50
      item.is_round, item.turn = math.random(2) == 1, math.random() * 2 * math.pi
      item.entity = group:add(ms.rect {
        name = item.name,
        width = item.width,
        height = item.height,
        rotation = math.deg(item.turn),
        hit_box = item.is_round and { radius = item.width / 2 } or nil,
      })
      made[index] = item
    end
    return made
  end

  local function reach(box, angle)
    return (
      box.width * math.abs(math.cos(box.turn - angle)) + box.height * math.abs(math.sin(box.turn - angle))
    ) / 2
  end

  local function meet(a, b)
    local dx, dy = b.x - a.x, b.y - a.y
    if a.is_round and b.is_round then
      return physics.distance(a, b) < (a.width + b.width) / 2
    elseif a.is_round then
      return meet(b, a)
    elseif b.is_round then
      local cos, sin = math.cos(a.turn), math.sin(a.turn)
      local x = math.max(math.abs(dx * cos + dy * sin) - a.width / 2, 0)
      local y = math.max(math.abs(dy * cos - dx * sin) - a.height / 2, 0)
      return math.sqrt(x * x + y * y) < b.width / 2
    end
    for _, angle in ipairs { a.turn, a.turn + math.pi / 2, b.turn, b.turn + math.pi / 2 } do
      if math.abs(dx * math.cos(angle) + dy * math.sin(angle)) > reach(a, angle) + reach(b, angle) then
        return false
      end
    end
    return true
  end

  local function shuffle(items)
    for _, item in ipairs(items) do
      item.x, item.y = math.random() * 400, math.random() * 400
      item.entity.x, item.entity.y = item.x, item.y
    end
  end

  for seed, counts in ipairs { { 3, 90 }, { 90, 8 }, { 9, 60 }, { 120, 80 }, { 100 } } do
    it("finds the pairs among " .. table.concat(counts, " and "), { seed = seed }, function(t)
      local ours = scatter(left, counts[1])
      local theirs = counts[2] and scatter(right, counts[2]) or ours
      local tick, total = watch(t, left, counts[2] and right or left), 0
      for _ = 1, 8 do
        shuffle(ours)
        shuffle(theirs)
        local wanted = {}
        for index, a in ipairs(ours) do
          for other = ours == theirs and index + 1 or 1, #theirs do
            wanted[#wanted + 1] = meet(a, theirs[other]) and a.name .. theirs[other].name or nil
          end
        end
        expect(tick()).to_be(table.concat(wanted, " "))
        total = total + #wanted
      end
      expect(total).to_be_greater_than(20)
    end)
  end

  it("finds what is in an area and on a line", { seed = 9 }, function()
    local items, total = scatter(left, 80), 0
    shuffle(items)
    for _ = 1, 40 do
      local x, y, dx, dy = math.random(300), math.random(300), math.random(150), math.random(150)
      local area = { x = x + dx / 2, y = y + dy / 2, width = dx, height = dy, turn = 0 }
      local line = { x = area.x, y = area.y, width = (dx * dx + dy * dy) ^ 0.5, height = 0 }
      line.turn = math.atan2(dy, dx)
      local in_area, on_line, crossed = {}, {}, {}
      for _, item in ipairs(items) do
        in_area[#in_area + 1] = meet(area, item) and item or nil
        on_line[item.name] = meet(line, item) or nil
      end
      for _, crossing in ipairs(left:find_along(x, y, x + dx, y + dy)) do
        crossed[crossing.entity.name], total = true, total + 1
      end
      expect(physics.names(left:find_in(x, y, dx, dy))).to_be(physics.names(in_area))
      expect(crossed).to_equal(on_line)
    end
    expect(total).to_be_greater_than(40)
  end)
end)

describe("queries", function()
  it("see a move at once, with no tick between", function()
    local a = dot(left, "a")
    dot(left, "b", 5)
    expect(physics.names(left:find_at(0, 0))).to_be("a b")
    a.x = 300
    expect({ physics.names(left:find_at(0, 0)), physics.names(left:find_at(300, 0)) }).to_equal { "b", "a" }
    a:destroy()
    expect(left:find_at(300, 0)).to_equal {}
  end)

  it("miss a circle that only the corner of an area comes near", function()
    dot(left, "a")
    expect({ #left:find_in(8, 8, 50, 50), #left:find_in(7, 7, 50, 50) }).to_equal { 0, 1 }
  end)

  it("take an area that was dragged up and to the left", function()
    dot(left, "a", 50, 50)
    expect(physics.names(left:find_in(100, 100, -100, -100))).to_be("a")
  end)

  it("give where a line enters each, the nearest first", function()
    left:add(ms.rect { name = "diamond", x = 200, width = 20, height = 20, rotation = 45 })
    dot(left, "ball", 100, 6)
    dot(left, "beyond", 311)
    dot(left, "behind", -11)
    local crossings = left:find_along(0, 0, 300, 0)
    expect(physics.names(crossings)).to_be("ball diamond")
    physics.near(crossings[1], { x = 92, y = 0, distance = 92 })
    physics.near(crossings[2], { x = 200 - 200 ^ 0.5, y = 0, distance = 200 - 200 ^ 0.5 })
  end)

  it("give a distance of 0 from inside, also for a line of no length", function()
    dot(left, "a")
    physics.near(left:find_along(1, 2, 100, 2)[1], { x = 1, y = 2, distance = 0 })
    physics.near(left:find_along(1, 2, 1, 2)[1], { x = 1, y = 2, distance = 0 })
    expect(left:find_along(50, 0, 50, 0)).to_equal {}
  end)
end)
