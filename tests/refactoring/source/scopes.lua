-- Resolves names. A use of a local gets its `variable`, which has the `uses`, and a use of a global gets none.
local tree = require "source.tree"

local scopes = {}

-- The variable that `name` would mean at a byte of the file.
function scopes.find(file, name, at)
  local found
  for _, variable in ipairs(file.by_name[name] or {}) do
    if variable.from <= at and at <= variable.to and (not found or variable.from >= found.from) then
      found = variable
    end
  end
  return found
end

local function extent(owner)
  if owner.type == "function" or owner.type == "for" then
    return owner.body.from, owner.to
  end
  local block = owner.parent
  local last = block.parent and block.parent.type == "repeat" and block.parent or block
  return owner.type == "local" and owner.to + 1 or owner.from, last.to
end

-- The `owner` is the statement or the function that declares it. An implicit `self` has no `declaration`.
local function declare(file, name, owner, declaration)
  local variable = { name = name, owner = owner, declaration = declaration, uses = {} }
  variable.from, variable.to = extent(owner)
  file.by_name[name] = file.by_name[name] or {}
  table.insert(file.by_name[name], variable)
  return variable
end

function scopes.resolve(file)
  file.by_name = {}
  for _, node in ipairs(file.nodes) do
    if node.type == "declaration" then
      node.variable = declare(file, node.name, node.parent, node)
    elseif node.type == "function" and node.is_method then
      declare(file, "self", node)
    end
  end
  for _, node in ipairs(file.nodes) do
    local variable = node.type == "name" and scopes.find(file, node.name, node.from)
    if variable then
      node.variable = variable
      table.insert(variable.uses, node)
      variable.is_written = variable.is_written or node.is_written
      local home = tree.enclosing(variable.owner, "function")
      variable.is_captured = variable.is_captured or tree.enclosing(node, "function") ~= home
    end
  end
  return file
end

-- The locals that a range uses and that are declared outside it, in order of first use.
function scopes.free(range)
  local variables, seen = {}, {}
  for _, node in ipairs(tree.within(range, "name")) do
    local variable = node.variable
    if variable and not seen[variable] then
      seen[variable] = true
      if not tree.contains(range, variable.declaration or variable.owner) then
        table.insert(variables, variable)
      end
    end
  end
  return variables
end

return scopes
