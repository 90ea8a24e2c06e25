local Player = require "player"

local VILLAGE = Player.start_in("Village")

it("a villager walks to each point of his route", VILLAGE, function(t)
  local pip = t.scene:find("pip-name")
  for _, point in ipairs(pip.route) do
    t:step_until(function()
      return pip:distance_to(point) < 5
    end, 600)
  end
  expect(#pip.route).to_be(6)
end)

it("a villager says her lines from the map, while the hero stands still", VILLAGE, function(t)
  local player, wren = Player.new(t), t.scene:find("wren-name")
  player:skip_to(wren)
  local x = player:hero().x
  t:press("e")
  t:key_down("right")
  t:step(70)
  expect(t.scene:find("line").text).to_contain("Rest at a campfire before you go in.")
  expect(t:sounds()).to_contain("sounds/talk.ogg")
  expect(player:hero().x).to_be(x)
  t:press("e")
  t:step()
  expect(t.scene:find("line").text).to_be("Whatever happens, you will wake beside it.")
end)

it("the hero does not leave without his sword", VILLAGE, function(t)
  local player = Player.new(t)
  player:hero().x, player:hero().y = 750, 264
  t:key_down("right")
  t:step(60)
  expect(player:land().name).to_be("Village")
  expect(t.scene:find("speech").visible).to_be_true()
  expect(player:hero().x).to_be_less_than(768)
end)
