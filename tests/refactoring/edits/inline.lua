-- Replaces the uses of a constant or a local function with what it stands for, and removes it.
local scopes = require "source.scopes"
local splice = require "source.splice"
local tree = require "source.tree"

local inline = {}

-- An expression's text, in parentheses if it could bind differently in the place of `use`.
local function in_place_of(use, text, node)
  local parent = use.parent
  local is_prefix = parent.object == use or parent.callee == use
  local is_loose = is_prefix and not tree.is(node, "name member call")
    or parent.type == "operation" and node.type == "operation"
  return is_loose and "(" .. text .. ")" or text
end

local function without(nodes, index)
  local rest = { unpack(nodes) }
  table.remove(rest, index)
  return tree.join(rest, tree.text)
end

local function inline_constant(statement, index)
  local variable, value = statement.names[index].variable, statement.values[index]
  if #statement.names ~= #statement.values or not tree.is_literal(value) or variable.is_written then
    return
  end
  local rest = ("local %s = %s"):format(without(statement.names, index), without(statement.values, index))
  local edit = { splice.replace(statement, #statement.names > 1 and rest or "") }
  for _, use in ipairs(variable.uses) do
    table.insert(edit, splice.replace(use, in_place_of(use, tree.text(value), value)))
  end
  edit.what = variable.name .. " at " .. tree.place(statement)
  return edit
end

function inline.constant(game)
  return game.random:first(tree.everywhere(game.files, "local"), function(statement)
    return inline_constant(statement, game.random:integer(1, #statement.names))
  end)
end

local function means_the_same_at(node, use)
  return tree.all(tree.within(node, "name"), function(name)
    local variable = name.variable
    return variable and tree.contains(node, variable.owner)
      or scopes.find(use.file, name.name, use.from) == variable
  end)
end

-- For a function that only returns an expression, and arguments that may be evaluated twice.
local function as_expression(node, call)
  local only = node.body.statements[1]
  if not only or only.type ~= "return" or #only.values ~= 1 or call.position then
    return
  end
  local value, splices = only.values[1], {}
  if #call.arguments ~= #node.parameters or #tree.within(value, "function") > 0 then
    return
  end
  for index, argument in ipairs(call.arguments) do
    if #tree.within(argument, "call table function vararg") > 0 then
      return
    end
    for _, use in ipairs(node.parameters[index].variable.uses) do
      table.insert(splices, splice.replace(use, in_place_of(use, tree.text(argument), argument)))
    end
  end
  return splice.replace(call, in_place_of(call, splice.text(value, splices), value))
end

-- For a function that does not return, called as a statement.
local function as_block(node, call)
  local never_returns = tree.all(tree.within(node, "return"), function(statement)
    return tree.enclosing(statement, "function") ~= node
  end)
  if not call.position or not never_returns or #call.arguments > #node.parameters then
    return
  end
  local head = node.parameters[1] and "\nlocal " .. tree.join(node.parameters, tree.text) or ""
  head = head .. (call.arguments[1] and " = " .. tree.join(call.arguments, tree.text) or "")
  return splice.replace(call, ("do%s\n%s\nend"):format(head, tree.text(node.body)))
end

local function inline_use(node, use)
  if tree.contains(node, use) or not means_the_same_at(node, use) then
    return
  elseif use.parent.callee == use then
    return as_expression(node, use.parent) or as_block(node, use.parent)
  elseif #use.variable.uses == 1 then
    return splice.replace(use, in_place_of(use, "function" .. tree.text(node), node))
  end
end

function inline.local_function(game)
  return game.random:first(tree.everywhere(game.files, "local_function"), function(statement)
    local variable = statement.names[1].variable
    if variable.is_written or statement.value.is_variadic then
      return
    end
    local edit = { what = variable.name .. " at " .. tree.place(statement), splice.replace(statement, "") }
    for _, use in ipairs(variable.uses) do
      local change = inline_use(statement.value, use)
      if not change or tree.contains(edit[#edit], change) then
        return
      end
      table.insert(edit, change)
    end
    return edit
  end)
end

return inline
