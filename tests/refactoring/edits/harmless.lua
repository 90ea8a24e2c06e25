-- Adds a comment or an unused random draw, or swaps two neighbours that do not depend on each other.
local splice = require "source.splice"
local tree = require "source.tree"

local harmless = {}

harmless.DRAW = "math.random(--[[unused]])"

function harmless.comment(game)
  local statement = game.random:pick(tree.statements(game.files))
  return { what = "at " .. tree.place(statement), splice.line_before(statement, "-- A comment.") }
end

-- Whether a node seems to run in a build: outside any function, or in one that a build calls by name.
local function build_test(files)
  local called = { scene = true, populate = true, created = true, init = true, initialize = true }
  local function is_in_build(node)
    local home = tree.enclosing(node, "function")
    return not home or called[tree.function_name(home)]
  end
  local calls = tree.everywhere(files, "call")
  for _ = 1, 3 do
    for _, call in ipairs(tree.filter(calls, is_in_build)) do
      called[tree.last_name(call.callee) or ""] = true
    end
  end
  return is_in_build
end

function harmless.random_draw(game)
  local statement = game.random:pick(tree.filter(tree.statements(game.files), build_test(game.files)))
  local prefix = game.random:chance(0.5) and ("local %s = "):format(game.new_name()) or ""
  return { what = "at " .. tree.place(statement), splice.line_before(statement, prefix .. harmless.DRAW) }
end

-- Whether it calls anything but `require`, other than in the functions that it defines.
local function has_calls(node)
  return not tree.all(tree.within(node, "call"), function(call)
    return tree.is_require(call) or tree.enclosing(call, "function") ~= tree.enclosing(node, "function")
  end)
end

local function mentions(node, statement)
  return not tree.all(statement.names or statement.targets, function(target)
    return tree.last_name(target)
      and tree.all(tree.within(node, "name field declaration"), function(word)
        return word.name ~= tree.last_name(target)
      end)
  end)
end

local function swap(first, second)
  if not (has_calls(first) and has_calls(second)) then
    return {
      what = tree.place(first) .. " with the next",
      splice.replace(first, tree.text(second)),
      splice.replace(second, tree.text(first)),
    }
  end
end

local DECLARATIONS = "local local_function definition assignment"

local function swap_declarations(game)
  return game.random:first(tree.everywhere(game.files, DECLARATIONS), function(first)
    local second = first.parent.statements[first.position + 1]
    if
      second
      and tree.is(second, DECLARATIONS)
      and not mentions(first, second)
      and not mentions(second, first)
    then
      return swap(first, second)
    end
  end)
end

local function swap_fields(game)
  return game.random:first(tree.everywhere(game.files, "table"), function(node)
    local index = game.random:integer(1, #node.items - 1)
    local first, second = node.items[index], node.items[index + 1]
    return first and second and first.key and second.key and swap(first, second)
  end)
end

function harmless.reorder(game)
  return game.random:chance(0.7) and swap_declarations(game) or swap_fields(game)
end

return harmless
