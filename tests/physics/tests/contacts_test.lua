local ms = require("moonstage")
local physics = require("physics")

local FLOOR = physics.FLOOR

local function first_contact(entity)
  local kept = {}
  entity:on("contact", function(_, _, contact)
    kept.contact = kept.contact or contact
  end)
  return kept
end

describe("a contact", function()
  it("begins once and ends once for both, however long they rest", function(t)
    local floor, ball = physics.floor(t), physics.ball(t, 0, 400, {}, { name = "ball" })
    local ours, theirs =
      physics.log(ball, "contact", "contact_end"), physics.log(floor, "contact", "contact_end")
    t:step(400)
    expect({ ours, theirs }).to_equal { { "contact floor" }, { "contact ball" } }
    ball.velocity_y = -500
    t:step(10)
    expect({ ours[2], theirs[2], #ours, #theirs }).to_equal { "contact_end floor", "contact_end ball", 2, 2 }
  end)

  for _, bounce in ipairs { 0, 1 } do
    for _, gap in ipairs { 50, 51.5, 53.5 } do
      it(
        ("has its place, normal and impulse from %g away with a bounce of %d"):format(gap, bounce),
        function(t)
          physics.weightless(t)
          local floor = physics.floor(t)
          local ball = physics.ball(
            t,
            70,
            FLOOR - 10 - gap,
            { mass = 2, bounce = bounce },
            { velocity_y = 300 }
          )
          local ours, theirs = first_contact(ball), first_contact(floor)
          t:step(30)
          physics.near(ours.contact, { normal_x = 0, normal_y = -1 })
          physics.near(theirs.contact, { normal_x = 0, normal_y = 1 })
          physics.near(ours.contact, { x = 70, y = FLOOR }, 5)
          expect(ours.contact.impulse).to_be_near(600 * (1 + bounce), 30)
        end
      )
    end
  end

  it("is not heard of a near miss", function(t)
    physics.weightless(t)
    physics.block(t, 100, 12, 100, 20)
    local log = physics.log(physics.ball(t, 0, 0, {}, { velocity_x = 600 }), "contact")
    t:step(40)
    expect(log).to_equal {}
  end)

  it("is heard at each rebound", function(t)
    physics.weightless(t)
    physics.block(t, -160, -50, 50, 100, {}, { name = "left" })
    physics.block(t, 110, -50, 50, 100, {}, { name = "right" })
    local log = physics.log(physics.ball(t, 0, 0, { bounce = 1 }, { velocity_x = 400 }), "contact")
    t:step(120)
    expect(log).to_equal { "contact right", "contact left", "contact right", "contact left" }
  end)

  it("is heard of a bullet that rebounds within one tick", function(t)
    physics.weightless(t)
    physics.block(t, 500, -100, 2, 200, {}, { name = "wall" })
    local bullet = physics.ball(t, 0, 0, { bullet = true, bounce = 1 }, { radius = 2, velocity_x = 9000 })
    local log = physics.log(bullet, "contact")
    t:step(20)
    expect({ log, bullet.velocity_x < 0 }).to_equal { { "contact wall" }, true }
  end)

  it("is one for a body of several shapes", function(t)
    physics.floor(t)
    local cart = physics.crate(t, 0, 450, { shapes = { { radius = 8, x = -20 }, { radius = 8, x = 20 } } })
    local log = physics.log(cart, "contact", "contact_end")
    t:step(120)
    expect(log).to_equal { "contact floor" }
  end)

  it("goes on through a change of material, and through a pause", function(t)
    physics.floor(t)
    local crate = physics.crate(t, 0, FLOOR - 16)
    local log = physics.log(crate, "contact", "contact_end")
    t:step(30)
    crate.body.friction = 0.9
    t:step(30)
    for _, entity in ipairs { crate, t.scene } do
      entity.paused = true
      t:step(5)
      entity.paused = false
      t:step(5)
    end
    expect(log).to_equal { "contact floor" }
  end)

  it("ends when the other is destroyed", function(t)
    local floor, ball = physics.floor(t), physics.ball(t, 0, FLOOR - 10)
    local log = physics.log(ball, "contact_end")
    t:step(30)
    floor:destroy()
    t:step(5)
    expect(log).to_equal { "contact_end floor" }
  end)

  it("is not heard while a ball rises through a one-way ledge", function(t)
    physics.block(t, 0, 300, 100, 10, { one_way = true }, { name = "ledge" })
    local ball = physics.ball(t, 50, 400, {}, { velocity_y = -600 })
    local log = physics.log(ball, "contact")
    t:step(36)
    expect(log).to_equal {}
    t:step(60)
    expect(log).to_equal { "contact ledge" }
  end)
end)

describe("a sensor", function()
  for _, type in ipairs { "dynamic", "kinematic", "character" } do
    it("reports a " .. type .. " body on its way through, and stops nothing", function(t)
      physics.weightless(t)
      local gate = physics.block(t, 100, -50, 40, 100, { sensor = true }, { name = "gate" })
      local crate = physics.crate(t, 0, 0, type, { name = "crate", velocity_x = 120 })
      local log, kept = physics.log(gate, "contact", "contact_end"), first_contact(crate)
      -- Its front reaches the gate after 84 pixels, and its back leaves after 156.
      t:step(40)
      expect(log).to_equal {}
      t:step(5)
      expect(log).to_equal { "contact crate" }
      t:step(31)
      expect(#log).to_be(1)
      t:step(5)
      expect(log).to_equal { "contact crate", "contact_end crate" }
      physics.near(crate, { x = 162, velocity_x = 120 }, 0.01)
      physics.near(kept.contact, { normal_x = 0, normal_y = 0, impulse = 0 })
    end)
  end

  it("falls through the floor as a dynamic body, and says so", function(t)
    physics.floor(t)
    local log = physics.log(physics.ball(t, 0, 450, { sensor = true }), "contact", "contact_end")
    t:step(60)
    expect(log).to_equal { "contact floor", "contact_end floor" }
  end)

  it("notices a body at rest when it is put on it", function(t)
    physics.floor(t)
    physics.crate(t, 0, FLOOR - 16, {}, { name = "crate" })
    t:step(300)
    local log = physics.log(physics.ball(t, 0, FLOOR - 20, { type = "fixed", sensor = true }), "contact")
    t:step(3)
    expect(log).to_equal { "contact crate" }
  end)

  it("keeps to its mask", function(t)
    local log = physics.log(physics.floor(t, { sensor = true, mask = "hero" }), "contact")
    physics.ball(t, 0, 450, {}, { name = "stone" })
    physics.ball(t, 50, 450, { layer = "hero" }, { name = "hero" })
    t:step(60)
    expect(log).to_equal { "contact hero" }
  end)
end)

describe("a contact's handler", function()
  local floor, ball
  before_each(function(t)
    floor, ball = physics.floor(t), physics.ball(t, 0, 450, {}, { name = "ball" })
  end)

  it("may destroy its own entity, and the other still hears of it", function(t)
    local late = physics.block(t, -50, 480, 100, 10)
    local log = physics.log(late, "contact", "contact_end")
    ball:on("contact", ball.destroy)
    t:step(60)
    expect({ ball.alive, log }).to_equal { false, { "contact ball", "contact_end ball" } }
  end)

  it("may destroy the other, which then hears nothing", function(t)
    local log = physics.log(ball, "contact", "contact_end")
    floor:on("contact", function(_, other)
      other:destroy()
    end)
    t:step(60)
    expect({ ball.alive, log, t.scene:bodies_at(0, FLOOR - 5) }).to_equal { false, {}, {} }
  end)

  it("may destroy every body, with more contacts waiting", function(t)
    local group, heard = t.scene:add(ms.entity {}), 0
    for index = 1, 20 do
      group:add(physics.ball(t, index * 30, 450)):on("contact", function()
        heard = heard + 1
        group:destroy()
        floor:destroy()
      end)
    end
    t:step(90)
    expect(heard).to_be(1)
    expect(ball.y).to_be_greater_than(700)
  end)

  it("may break a body into new ones", function(t)
    local pieces = {}
    ball:on("contact", function(self)
      self:destroy()
      pieces = { physics.ball(t, -30, 400), physics.ball(t, 30, 400) }
    end)
    t:step(120)
    physics.near({ pieces[1].y, pieces[2].y }, { FLOOR - 10, FLOOR - 10 }, 0.3)
  end)

  it("may move a body, set its velocity and change its type", function(t)
    ball:on("contact", function(self)
      self.body.type = "kinematic"
      self.x, self.y, self.velocity_x, self.velocity_y = 300, 100, 60, 0
    end)
    t:step_until(function()
      return ball.x == 300
    end, 60)
    t:step(60)
    physics.near(ball, { x = 360, y = 100 })
  end)

  it("may stick two bodies together", function(t)
    ball:on("contact", function(self, other)
      self.parent:add(ms.joint { type = "weld", a = self, b = other, x = self.x, y = self.y })
    end)
    t:step(60)
    t.scene.gravity_y = -980
    t:step(60)
    expect(ball.y).to_be_near(FLOOR - 10, 5)
  end)

  it("may leave the scene", function(t)
    ball:on("contact", function()
      ms.director.replace("other")
    end)
    t:step(60)
    expect({ ms.director.stack(), ball.alive, t.scene:bodies_at(0, 550) }).to_equal { { "other" }, false, {} }
  end)

  it("may destroy in contact_end", function(t)
    ball.body.bounce = 1
    ball:on("contact_end", function(self, other)
      self:destroy()
      other:destroy()
    end)
    t:step(60)
    expect({ ball.alive, floor.alive }).to_equal { false, false }
  end)
end)

it("survives a pile whose handlers destroy, spawn and join at random", { seed = 4 }, function(t)
  physics.floor(t)
  local pile, made, destroyed = t.scene:add(ms.entity {}), 0, 0
  local function spawn()
    made = made + 1
    local ball =
      pile:add(ms.circle { x = math.random(200), y = math.random(300, 450), radius = 8, body = {} })
    ball:on("contact", function(self, other)
      local victim, roll = math.random(2) == 1 and self or other, math.random(4)
      if roll == 1 and victim.alive and victim.parent == pile then
        destroyed = destroyed + 1
        victim:destroy()
        spawn()
      elseif roll == 2 and other.alive then
        pile.parent:add(ms.joint { type = "rope", a = self, b = other })
      end
    end)
  end
  for _ = 1, 60 do
    spawn()
  end
  t:step(240)
  expect(destroyed).to_be_greater_than(20)
  expect(#pile:children()).to_be(made - destroyed)
  for _, ball in ipairs(pile:children()) do
    expect(t.scene:bodies_at(ball.x, ball.y)).to_contain(ball)
  end
end)
