-- benches/horde, with `find_near` in place of its own grid. A circle of radius 6 meets the sprites whose middles are in
-- about 750 square pixels, where a cell of that grid has 576.
local ms = require "moonstage"
local N = 3000
return {
  resources = function(load)
    return { disc = load.image "disc.png" }
  end,
  scene = function(res)
    local s = ms.scene {}
    local enemies, shots, effects = s:add(ms.entity { sort = "y" }), s:add(ms.entity {}), s:add(ms.entity {})
    local hero = s:add(ms.sprite { image = res.disc, x = 400, y = 300 })
    local function spawn()
      local a, r = math.random() * 6.283, 300 + math.random() * 700
      local e = enemies:add(ms.sprite {
        image = res.disc,
        x = 400 + math.cos(a) * r,
        y = 300 + math.sin(a) * r,
        data = { hp = 3, buffs = { slow = 0.9, rage = 1.1 } },
      })
      e:on("update", function(self, dt)
        local speed = 40
        for _, factor in pairs(self.data.buffs) do
          speed = speed * factor
        end
        local dx, dy = hero.x - self.x, hero.y - self.y
        local d = math.sqrt(dx * dx + dy * dy) + 1
        local vx, vy = dx / d * speed, dy / d * speed
        for _, other in ipairs(enemies:find_near(self.x, self.y, 6)) do
          if other ~= self then
            vx, vy = vx + (self.x - other.x) * 2, vy + (self.y - other.y) * 2
          end
        end
        self.x, self.y, self.flip_x = self.x + vx * dt, self.y + vy * dt, vx < 0
      end)
    end
    for _ = 1, N do
      spawn()
    end
    s:on("update", function()
      for _ = 1, 10 do
        local a = math.random() * 6.283
        local shot = shots:add(ms.sprite {
          image = res.disc,
          x = 400,
          y = 300,
          velocity_x = math.cos(a) * 600,
          velocity_y = math.sin(a) * 600,
        })
        shot:after(1, function()
          shot:destroy()
        end)
      end
    end)
    shots:on_overlap(enemies, function(shot, e)
      shot:destroy()
      e.data.hp = e.data.hp - 1
      e:run(ms.to { from = { green = 0 }, green = 1, duration = 0.2 })
      local label = effects:add(ms.text { text = math.random(99), x = e.x, y = e.y })
      label:run(ms.to {
        y = e.y - 30,
        alpha = 0,
        duration = 0.6,
        on_finish = function()
          label:destroy()
        end,
      })
      if e.data.hp <= 0 then
        e:destroy()
        spawn()
      end
    end)
    return s
  end,
}
