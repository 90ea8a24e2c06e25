-- Lets a test read a game's locals, as the sandbox has no `debug.getupvalue`. Each captured local's declaration is
-- followed by a closure that returns it, which the module "probed" collects.
local edits = require "edits.init"
local splice = require "source.splice"
local tree = require "source.tree"

local MODULE = [[
local getters = {}
return { getters = getters, add = function(site, getter)
  getters[site] = getters[site] or {}
  table.insert(getters[site], getter)
end }
]]

local function runs_once(node)
  local around = tree.enclosing(node, "function for while repeat")
  return not around or around.type == "function" and tree.function_name(around) == "scene"
end

local function may_hold_state(variable)
  local owner = variable.owner
  local is_import = owner.type == "local" and owner.values[1] and tree.is_require(owner.values[1])
  return variable.is_captured
    and (owner.type == "local" and not is_import or owner.type == "function" and variable.is_written)
end

-- An edit that `shifts` the order of calls would pair the closures of a repeated site wrongly, so it gets none there.
return function(sources, shifts)
  local splices, counts = { splice.new_file("scripts/probed.lua", MODULE) }, {}
  for _, node in ipairs(tree.everywhere(edits.parse(sources), "declaration")) do
    local owner = node.parent
    if may_hold_state(node.variable) and (runs_once(owner) or not shifts) then
      local site = node.file.path .. " " .. node.name
      counts[site] = (counts[site] or 0) + 1
      local probe = (' require("probed").add("%d %s", function() return %s end) '):format(
        counts[site],
        site,
        node.name
      )
      table.insert(splices, owner.body and splice.before(owner.body, probe) or splice.after(owner, probe))
    end
  end
  return splice.apply(sources, splices)
end
