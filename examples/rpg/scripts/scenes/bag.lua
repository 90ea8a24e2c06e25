-- The bag. Its widgets show the hero's own tables, and rearrange them.
local hud = require "ui.hud"
local items = require "items"
local menu = require "ui.menu"
local ms = require "moonstage"
local sounds = require "sounds"

local bag = {}

---@param _ nil
---@param params { hero: emberfall.Hero }
---@return ms.Scene
function bag.scene(_, params)
  local hero = params.hero

  local function use(_, item, key)
    local about = items.CATALOG[item.id]
    if about.kind == "jewel" then
      hero.bag[key], hero.worn.jewel = hero.worn.jewel, item
    elseif about.heals and hero.health < hero.max_health then
      hero:heal(about.heals)
      sounds.save:play { pitch = 1.4 }
      item.count = item.count - 1
      hero.bag[key] = item.count > 0 and item or nil
    end
  end

  return menu.dialog({
    gap = 6,
    menu.heading("bag-title"),
    hud.hearts(hero),
    ms.row {
      gap = 14,
      theme = { padding = 10 },
      ms.inventory {
        name = "items",
        items = hero.bag,
        catalog = items.CATALOG,
        size = items.BAG_SIZE,
        columns = 4,
        on_click = use,
      },
      ms.column {
        align = "center",
        ms.label { text = ms.tr "bag-worn" },
        ms.slot {
          name = "worn",
          items = hero.worn,
          key = "jewel",
          catalog = items.CATALOG,
          accepts = "jewel",
          icon = items.CATALOG.ring.icon,
          tooltip = ms.tr "bag-worn-empty",
        },
      },
    },
    menu.note { text = ms.tr "bag-hint", align = "center" },
    menu.button("back", nil, menu.close),
  }, "bag")
end

return bag
