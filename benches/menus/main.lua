-- Times menus and text at a usual size and at ten times that. Prints the milliseconds of a tick that does each thing.
local ms = require "moonstage"

local REPEATS = 9

---@class MenuWorkload
---@field name string
---@field count integer
---@field make fun(count: integer): any
---@field change? fun(made: any, round: integer) Without it, making and showing are timed.

---@param count integer
---@return ms.List
local function list_of(count)
  local list = ms.list { pin = "center", columns = 2 }
  for index = 1, count do
    list:add(ms.button { text = ms.tr("level", { number = index }) })
  end
  return list
end

---@param count integer
---@return ms.List
local function inventory_of(count)
  local items = {}
  for key = 1, count do
    items[key] = { id = "a", count = key }
  end
  return ms.list { pin = "center", ms.inventory { items = items, columns = 10 } }
end

---@type MenuWorkload[]
local WORKLOADS = {
  { name = "opening a list of buttons", count = 300, make = list_of },
  {
    name = "scrolling a list of buttons",
    count = 300,
    make = list_of,
    change = function(list, round)
      list.scroll = round * 7
    end,
  },
  {
    name = "changing the language of buttons",
    count = 300,
    make = list_of,
    change = function(_, round)
      ms.language.current = round % 2 == 0 and "en" or "de"
    end,
  },
  { name = "opening an inventory", count = 100, make = inventory_of },
  { name = "an inventory at rest", count = 100, make = inventory_of, change = type },
  {
    name = "laying out words of rich text",
    count = 300,
    make = function(count)
      return ms.text {
        width = 600,
        text = ms.markup(("[b]one[/b] [size=150%]two[/size] three "):rep(count / 3)),
      }
    end,
  },
  {
    name = "changing a field of characters",
    count = 1000,
    make = function(count)
      return ms.text_field { lines = 8, focused = true, max_length = count, value = ("word "):rep(count / 5) }
    end,
    change = function(field, round)
      field.value = round .. field.value:sub(2)
    end,
  },
}

---@param scene ms.Scene
---@param workload MenuWorkload
---@param count integer
local function time(scene, workload, count)
  local made, times = workload.change and scene.hud:add(workload.make(count)), {}
  for round = 1, REPEATS do
    ms.wait()
    local start = os.clock()
    if made then
      workload.change(made, round)
    else
      local shown = scene.hud:add(workload.make(count))
      shown:after(0, shown.destroy)
    end
    ms.wait()
    times[round] = os.clock() - start
  end
  if made then
    made:destroy()
  end
  table.sort(times)
  print(("%s: %d\t%.3f"):format(workload.name, count, times[(REPEATS + 1) / 2] * 1000))
end

return {
  scene = function()
    local scene = ms.scene {}
    scene:task(function()
      for _, workload in ipairs(WORKLOADS) do
        time(scene, workload, workload.count)
        time(scene, workload, workload.count * 10)
      end
      ms.quit()
    end)
    return scene
  end,
}
