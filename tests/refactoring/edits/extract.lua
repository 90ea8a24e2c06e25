-- Takes a literal, some statements or a function out to a name or a file of its own.
local scopes = require "source.scopes"
local splice = require "source.splice"
local tree = require "source.tree"

local extract = {}

local function names_of(variables)
  return tree.join(variables, function(variable)
    return variable.name
  end)
end

local function is_constant(variable)
  return not variable.is_written
end

-- The locals that a range uses, and that are not yet declared at the start of a statement.
local function out_of_reach(range, statement)
  return tree.filter(scopes.free(range), function(variable)
    return variable.owner.from >= statement.from
  end)
end

function extract.constant(game)
  return game.random:first(tree.everywhere(game.files, "number string"), function(literal)
    if literal.parent.is_bare or tree.is_require(literal.parent) then
      return
    end
    local name, text = game.new_name():upper(), tree.text(literal)
    local top = game.random:chance(0.5) and literal.file.root.statements[1] or tree.top_statement(literal)
    return {
      what = ("%s at %s to %s"):format(text, tree.place(literal), name),
      splice.line_before(top, ("local %s = %s"):format(name, text)),
      splice.replace(literal, name),
    }
  end)
end

function extract.anonymous_function(game)
  return game.random:first(tree.everywhere(game.files, "function"), function(node)
    local statement = tree.top_statement(node)
    if #out_of_reach(node, statement) > 0 or game.random:chance(0.3) then
      statement = tree.statement(node)
    end
    if tree.function_name(node) or #out_of_reach(node, statement) > 0 then
      return
    end
    local name = game.new_name()
    return {
      what = ("the function at %s to %s"):format(tree.place(node), name),
      splice.line_before(statement, "local function " .. name .. node.file.text:sub(node.open, node.to)),
      splice.replace(node, name),
    }
  end)
end

-- The range from one statement to another of its block, with the `results` that it declares for later statements.
-- There is none if the statements would mean something else as the body of a function.
local function run_of(first, last)
  local run = tree.span(first, last)
  for _, jump in ipairs(tree.within(run, "return break goto vararg")) do
    local target = tree.enclosing(jump, jump.type == "break" and "for while repeat" or "function")
    if not target or not tree.contains(run, target) then
      return
    end
  end
  run.results = {}
  for _, node in ipairs(tree.within(run, "declaration")) do
    local variable = node.variable
    local last_use = variable.uses[#variable.uses]
    if last_use and last_use.from > run.to then
      if variable.is_written and tree.contains(run, variable.uses[1]) then
        return
      end
      table.insert(run.results, variable)
    end
  end
  return run
end

local function body_of(run)
  return tree.text(run) .. (run.results[1] and "\nreturn " .. names_of(run.results) or "")
end

local function replace_run(run, call)
  return splice.replace(run, (run.results[1] and "local " .. names_of(run.results) .. " = " or "") .. call)
end

function extract.statements(game)
  return game.random:first(tree.statements(game.files), function(first)
    local statements = first.parent.statements
    local run = run_of(first, statements[math.min(first.position + game.random:integer(0, 3), #statements)])
    if not run then
      return
    end
    local place = tree.top_statement(first)
    local parameters = out_of_reach(run, place)
    if not tree.all(parameters, is_constant) or game.random:chance(0.25) then
      place, parameters = first, {}
    end
    local call = ("%s(%s)"):format(game.new_name(), names_of(parameters))
    return {
      what = ("the statements at %s to %s"):format(tree.place(run), call),
      splice.line_before(place, ("local function %s\n%s\nend"):format(call, body_of(run))),
      replace_run(run, call),
    }
  end)
end

local function root_name(node)
  return node.object and root_name(node.object) or node.name
end

-- The last of the statements that follow a class's declaration and set its members.
local function last_member(first)
  local name, last = root_name((first.names or first.targets)[1]), first
  for index = first.position + 1, #first.parent.statements do
    local statement = first.parent.statements[index]
    if not statement.targets or root_name(statement.targets[1]) ~= name then
      break
    end
    last = statement
  end
  return last
end

-- A loop, or a function or a class at the top of a file.
local function movable_run(first)
  local is_top = first.parent == first.file.root
  if tree.is(first, "for while") or is_top and tree.is(first, "local_function definition") then
    return run_of(first, first)
  elseif is_top and tree.is(first, "local assignment") and last_member(first) ~= first then
    return run_of(first, last_member(first))
  end
end

local function is_import(variable)
  local owner = variable.owner
  return owner.type == "local" and #owner.names == 1 and owner.values[1] and tree.is_require(owner.values[1])
end

-- The new file requires what the old one did. If it needs other locals, it returns a function that takes them.
function extract.to_file(game)
  return game.random:first(tree.statements(game.files), function(first)
    local run = movable_run(first)
    if not run or not tree.all(scopes.free(run), is_constant) then
      return
    end
    local imports, parameters = "", {}
    for _, variable in ipairs(scopes.free(run)) do
      if is_import(variable) then
        imports = imports .. tree.text(variable.owner) .. "\n"
      else
        table.insert(parameters, variable)
      end
    end
    local name = game.new_name()
    local body, call = body_of(run), ("require(%q)"):format(name)
    if parameters[1] or first.parent ~= first.file.root then
      body = ("return function(%s)\n%s\nend"):format(names_of(parameters), body)
      call = ("%s(%s)"):format(call, names_of(parameters))
    end
    return {
      what = ("the statements at %s to %s.lua"):format(tree.place(run), name),
      splice.new_file("scripts/" .. name .. ".lua", imports .. body .. "\n"),
      replace_run(run, call),
    }
  end)
end

return extract
