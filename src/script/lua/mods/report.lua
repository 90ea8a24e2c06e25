-- What `moonstage mods` prints.

local bindings = require("bindings")
local conflicts = require("mods/conflicts")
local errors = require("core/errors")
local lint = require("mods/lint")
local mod_plan = require("mods/plan")
local modules = require("sandbox/modules")
local ownership = require("core/ownership")
local variables = require("mods/variables")

---Display names for the modules' tables, and for the tables directly inside them.
---@return table<table, string>
local function table_names()
  local names = {}
  for _, is_inner in ipairs { false, true } do
    for _, name in ipairs(errors.keys_of(modules.paths)) do
      local module, shown = modules.loaded[name], string.find(name, ":") and name or "game:" .. name
      for _, key in ipairs(type(module) == "table" and is_inner and errors.keys_of(module) or {}) do
        local inner = rawget(module, key)
        names[inner] = names[inner] or shown .. "." .. key
      end
      names[module] = names[module] or shown
    end
  end
  return names
end

---@param plan Plan
---@return string[]
local function wrap_lines(plan)
  local names, wrappers, lines = table_names(), {}, {}
  for _, mod in ipairs(plan.active) do
    for _, claim in ipairs((ownership.claims[mod.id] or {}).wraps or {}) do
      local link, proxy = claim.link, variables.describe(claim.subject)
      local name = (names[claim.subject] or proxy or "a table")
        .. "."
        .. (type(link.key) == "string" and link.key or errors.show(link.key))
      local wrapper = link.is_replacement and mod.id .. " (replaces it)" or mod.id
      wrappers[name] = (wrappers[name] and wrappers[name] .. ", " or "") .. wrapper
    end
  end
  for index, name in ipairs(errors.keys_of(wrappers)) do
    lines[index] = name .. ": " .. wrappers[name]
  end
  return lines
end

---@param plan Plan
---@return string[]
local function asset_lines(plan)
  local lines = {}
  for index, name in ipairs(errors.keys_of(plan.providers)) do
    local providers = { bindings.read_bytes(bindings.assets_prefix .. name) and "game" or nil }
    for _, mod in ipairs(plan.providers[name]) do
      providers[#providers + 1] = mod.id
    end
    lines[index] = name
      .. ": "
      .. table.concat(providers, ", ")
      .. (string.find(name, "^languages/.*%.ftl$") and " (merged)" or "")
  end
  return lines
end

---@param plan Plan
---@return string[]
local function conflict_lines(plan)
  local lines = {}
  for _, mod in ipairs(plan.catalogue.mods) do
    for _, sentence in ipairs(conflicts.of(plan)[mod.id] or {}) do
      lines[#lines + 1] = mod.id .. ": " .. sentence
    end
  end
  return lines
end

---@return string
return function()
  local plan, lines, order, disabled, left_out = mod_plan.current, {}, {}, {}, {}
  for _, mod in ipairs(plan.catalogue.mods) do
    local name = (
      mod.version ~= "" and not string.find(mod.id, "/") and mod.id .. " " .. mod.version .. "  " or ""
    ) .. (mod.place or string.sub(mod.prefix, 1, -2))
    if plan.ranks[mod.id] then
      order[#order + 1] = #order + 1 .. ". " .. name
    elseif plan.wanted[mod.id] then
      left_out[#left_out + 1] = name .. ": " .. string.match(plan.problems[mod.id], "[^\n]*")
    else
      disabled[#disabled + 1] = name
    end
  end
  for _, section in ipairs {
    { "Load order", order[1] and order or { "no mod is on" } },
    { "Disabled", disabled },
    { "Left out", left_out },
    { "Assets, and who has them (the last wins)", asset_lines(plan) },
    { "Wraps, from the inside out", wrap_lines(plan) },
    { "Conflicts", conflict_lines(plan) },
    { "Warnings", lint.warnings(plan) },
    { "Folders searched", plan.catalogue.searched },
  } do
    lines[#lines + 1] = section[2][1] and (lines[1] and "\n" or "") .. section[1] .. ":" or nil
    for _, line in ipairs(section[2]) do
      -- Replace control characters, so that a mod's text cannot inject terminal escape sequences.
      lines[#lines + 1] = "  " .. string.gsub(line, "%c", "?")
    end
  end
  return table.concat(lines, "\n")
end
