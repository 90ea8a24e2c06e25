-- What the mod menu shows: a switch for each mod, with its settings, its conflicts and why it is not running.

local choices = require("mods/choices")
local classes = require("entity/classes")
local conflicts = require("mods/conflicts")
local focus = require("ui/focus")
local menu_settings = require("mods/menu_settings")
local locale = require("language/locale")
local mod_plan = require("mods/plan")
local outside = require("core/outside")
local ownership = require("core/ownership")
local store = require("entity/store")
local style = require("mods/menu_style")

local ms, note = classes.kinds, style.note

local menu_page = {}

-- The page is laid out for a view of at least this size, and scaled to the game's.
local LEAST_WIDTH, LEAST_HEIGHT, MAX_WIDTH = 480, 540, 720
local MARGIN, PADDING, INDENT, FRAME_HEIGHT, SCROLL_BAR_WIDTH, SWITCH_WIDTH = 16, 16, 24, 128, 14, 72
local PROBLEM_COLOR, CONFLICT_COLOR = "#ff8a7a", "#ffd866"
local CLOSE = "close mod menu"

---@param id string
---@param english string
---@return string
local function words(id, english)
  return locale.find("mod-menu-" .. id) or english
end

---@class MenuPage
---@field scene table
---@field refresh fun() Shows the mods as they are now.
---@field focused fun(): string? The name of the widget that has the focus.

---@alias Refresher fun(plan: Plan)

---@param mod Mod
---@param width number
---@return table entry, Refresher refresh
local function entry_of(mod, width)
  local inner_width, name = width - INDENT, mod.name ~= "" and mod.name or mod.id
  local toggle = ms.toggle { name = mod.id, text = style.fit(name, width - SWITCH_WIDTH), width = width }
  local about = mod.version ~= "" and mod.id .. " " .. mod.version or ""
  local problem, clashes = note(inner_width, "", PROBLEM_COLOR), note(inner_width, "", CONFLICT_COLOR)
  local retry = ms.button { name = mod.id .. " again", text = words("retry", "Try again") }
  local settings, show_values = menu_settings.new(mod, inner_width)
  problem.name, clashes.name = mod.id .. " problem", mod.id .. " conflicts"
  toggle:on("change", function(_, is_enabled)
    if is_enabled then
      choices.enable_with_dependencies(mod)
    else
      choices.switch(mod.id, false)
    end
  end)
  retry:on("click", function()
    toggle.focused = true
    choices.switch(mod.id, true, true)
  end)

  local online = ms.toggle { name = mod.id .. " online", text = words("online", "Let it go online") }
  local hosts = note(inner_width, "")
  online:on("change", function(_, is_allowed)
    -- A mod that sends the event itself is not the player.
    if not outside.actor() then
      choices.allow_hosts(mod, is_allowed == true)
    end
  end)

  local function refresh(plan)
    local reason, is_wanted = plan.problems[mod.id] or mod.problem, plan.wanted[mod.id] or false
    toggle.value, settings.visible = is_wanted, is_wanted and mod.settings[1] ~= nil
    retry.visible = is_wanted and ownership.failed[mod.id] ~= nil
    online.value, online.visible = plan.online[mod.id], is_wanted and mod.hosts[1] ~= nil
    -- In full, since it is what the player agrees to.
    hosts.text, hosts.visible =
      words("hosts", "It could then send anything in the game to:") .. " " .. table.concat(mod.hosts, ", "),
      online.visible
    style.set_note(problem, reason and words("stopped", "Not running:") .. " " .. reason or "")
    style.set_note(clashes, table.concat(conflicts.of(plan)[mod.id] or {}, "\n"))
    show_values(plan.settings[mod.id])
  end
  local description = note(inner_width, mod.description and about .. "  ·  " .. mod.description or about)
  local details =
    ms.column { width = inner_width, description, problem, clashes, retry, online, hosts, settings }
  return ms.column { align = "end", toggle, details }, refresh
end

---@param scene table
---@param close fun()
---@return table root, Refresher[] refreshers
local function build(scene, close)
  local mods, refreshers = mod_plan.current.catalogue.mods, {}
  local scale = math.min(scene.width / LEAST_WIDTH, scene.height / LEAST_HEIGHT)
  local width = math.min(scene.width / scale - 2 * MARGIN, MAX_WIDTH) - 2 * PADDING
  local height = scene.height / scale - 2 * MARGIN - FRAME_HEIGHT
  local list = ms.list { name = "mods", width = width, height = height, gap = 12, align = "start" }
  for index, mod in ipairs(mods) do
    local entry
    entry, refreshers[index] = entry_of(mod, width - SCROLL_BAR_WIDTH)
    list:add(entry)
  end
  list:add(note(width - SCROLL_BAR_WIDTH, mods[1] and "" or words("empty", "No mod is installed.")))
  local done = ms.button { name = CLOSE, text = words("close", "Close") }
  done:on("click", close)
  local title = ms.text { text = words("title", "Mods"), font = "bold", font_size = 26 }
  local root = scene.hud:add(ms.entity { x = scene.width / 2, y = scene.height / 2, scale = scale })
  root:add(ms.column { theme = style.THEME, panel = true, padding = PADDING, gap = 10, title, list, done })
  return root, refreshers
end

---@param close fun()
---@param first_focus? string
---@return MenuPage
function menu_page.new(close, first_focus)
  local scene = ms.scene { name = "mod menu", background = "#0b1020c0" }
  local page, refreshers, root, built_for = { scene = scene }, {}, nil, nil

  function page.focused()
    local holder = focus.holder()
    return holder and store.handles[holder].name
  end

  local function rebuild(focused)
    local catalogue = mod_plan.current.catalogue
    if root then
      root:destroy()
    end
    built_for, root, refreshers = catalogue, build(scene, close)
    local first = focused and root:find(focused) or catalogue.mods[1] and root:find(catalogue.mods[1].id)
    local widget = first or root:find(CLOSE)
    widget.focused = true
  end

  function page.refresh()
    if built_for ~= mod_plan.current.catalogue then
      rebuild(root and page.focused() or first_focus)
    end
    for _, refresh in ipairs(refreshers) do
      refresh(mod_plan.current)
    end
    -- Scrolls to what may have appeared beneath it.
    local holder = store.handles[focus.holder() or 0]
    if holder then
      holder.focused = true
    end
  end

  scene:on("resize", function()
    built_for = nil
    page.refresh()
  end)
  scene:on("key_down", function(_, event)
    return event.key == "escape" and close()
  end)
  scene:on("pad_down", function(_, event)
    return (event.button == "pad_east" or event.button == "pad_start") and close()
  end)
  return page
end

return menu_page
