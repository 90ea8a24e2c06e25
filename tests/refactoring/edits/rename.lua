-- Renames a local, a global or a field.
local files = require "files"
local splice = require "source.splice"
local tree = require "source.tree"

local rename = {}

local function rename_all(game, nodes)
  local old = nodes[1].name
  local new = game.new_name(old)
  local edit = { what = ("%s to %s at %s"):format(old, new, tree.place(nodes[1])) }
  for index, node in ipairs(nodes) do
    edit[index] = splice.replace(node, new)
  end
  if game.random:chance(0.3) then
    table.insert(edit, splice.line_before(tree.statement(nodes[1]), ("-- %s was %s."):format(new, old)))
  end
  return edit
end

-- Renames the nodes of one of the names for which `is_own` holds at some node.
local function rename_by_name(game, nodes, is_own)
  local by_name, names = {}, {}
  for _, node in ipairs(nodes) do
    by_name[node.name] = by_name[node.name] or {}
    table.insert(by_name[node.name], node)
    names[node.name] = names[node.name] or is_own(node) or nil
  end
  local groups = {}
  for name in pairs(names) do
    table.insert(groups, by_name[name])
  end
  return groups[1] and rename_all(game, game.random:pick(groups))
end

function rename.variable(game)
  return game.random:first(tree.everywhere(game.files, "declaration"), function(node)
    local variable = node.variable
    -- Those that closures hold are the ones that outlive a call.
    if #variable.uses > 0 and (variable.is_captured or game.random:chance(0.3)) then
      return rename_all(game, { node, unpack(variable.uses) })
    end
  end)
end

function rename.global(game)
  local globals = tree.filter(tree.everywhere(game.files, "name"), function(node)
    return not node.variable
  end)
  return rename_by_name(game, globals, function(node)
    return node.is_written
  end)
end

-- The keys that the engine or the standard library gives a meaning.
local function reserved_names()
  local names = { init = true, update = true }
  for line in files.read("tests/api.txt"):gmatch("[^\n]+") do
    if line:find("^%-%-%-[@|]") or line:find("^function") then
      for _, pattern in ipairs { "@field ([%w_]+)", "[.:]([%w_]+)%(", "([%w_]+)%??:", '"([%w_]+)"' } do
        for name in line:gmatch(pattern) do
          names[name] = true
        end
      end
    end
  end
  for _, library in ipairs { string, table, math, coroutine, bit, utf8, os, io, package } do
    for name in pairs(library) do
      names[name] = true
    end
  end
  return names
end

function rename.field(game)
  local taken = reserved_names()
  -- A name that is also a string may be looked up by it.
  for _, node in ipairs(tree.everywhere(game.files, "string")) do
    taken[tree.text(node):sub(2, -2)] = true
  end
  return rename_by_name(game, tree.everywhere(game.files, "field"), function(node)
    local is_defined = node.parent.type == "item" or node.parent.is_written
    return is_defined
      and not taken[node.name]
      and not node.name:find("^__")
      and not node.name:find("^effect_")
  end)
end

return rename
