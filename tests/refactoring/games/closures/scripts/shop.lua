-- A stall, pushed over the garden, which goes on below it.
local kit = require "kit"
local ms = require "moonstage"

local visits = 0
local wares = {
  { caption = "Seeds", price = 1, sold = 0 },
  { caption = "Can", price = 2, sold = 0 },
  { caption = "Hive", price = 4, sold = 0 },
}

local function describe(ware)
  return ware.caption .. " for " .. ware.price .. ", sold " .. ware.sold
end

local shop = {}

function shop.scene(_, params)
  local scene = ms.scene { background = "#00000080" }
  local chosen = 1
  local spent = 0
  local heading = scene:add(ms.text { x = 400, y = 150, text = params.greeting })
  local cursor = scene:add(ms.circle { x = 250, y = 230, radius = 6 })
  for index, ware in ipairs(wares) do
    local row = scene:add(ms.text { x = 400, y = 200 + index * 30 })
    row:on("update", function()
      row.text = describe(ware)
    end)
  end

  local function buy()
    local ware = wares[chosen]
    ware.sold = ware.sold + 1
    spent = spent + ware.price
    kit.purse.change(-ware.price)
    chosen = chosen % #wares + 1
    cursor.y = 200 + chosen * 30
  end

  scene:on("key_down", function(_, e)
    if e.key == "space" then
      buy()
    elseif e.key == "p" then
      visits = visits + 1
      ms.director.pop(spent)
    end
  end)
  scene:task(function()
    local blinks = 0
    while true do
      blinks = blinks + 1
      heading.text = params.greeting .. (" visit %d, spent %d, %d"):format(visits + 1, spent, blinks)
      ms.wait(0.2)
    end
  end)
  return scene
end

return shop
