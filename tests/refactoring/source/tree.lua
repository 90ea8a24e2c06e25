-- Questions about parsed files. A range is anything with a `file`, `from` and `to`, such as a node.
local tree = {}

function tree.text(range)
  return range.file.text:sub(range.from, range.to)
end

function tree.span(first, last)
  return { file = first.file, from = first.from, to = last.to }
end

function tree.contains(range, node)
  return range.from <= node.from and node.to <= range.to
end

function tree.place(range)
  local _, breaks = range.file.text:sub(1, range.from):gsub("\n", "")
  return range.file.path .. ":" .. breaks + 1
end

function tree.filter(list, holds)
  local kept = {}
  for _, element in ipairs(list) do
    if holds(element) then
      table.insert(kept, element)
    end
  end
  return kept
end

function tree.all(list, holds)
  return #tree.filter(list, holds) == #list
end

function tree.join(list, describe)
  local texts = {}
  for index, element in ipairs(list) do
    texts[index] = describe(element)
  end
  return table.concat(texts, ", ")
end

local sets = {}

function tree.set_of(words)
  if not sets[words] then
    sets[words] = {}
    for word in words:gmatch("%S+") do
      sets[words][word] = true
    end
  end
  return sets[words]
end

-- `types` are separated by spaces.
function tree.is(node, types)
  return tree.set_of(types)[node.type]
end

function tree.within(range, types)
  local nodes, is_wanted = {}, tree.set_of(types)
  for _, node in ipairs(range.file.nodes) do
    if is_wanted[node.type] and tree.contains(range, node) then
      table.insert(nodes, node)
    end
  end
  return nodes
end

function tree.everywhere(files, types)
  local nodes = {}
  for _, file in ipairs(files) do
    local found = tree.within(file.root, types)
    table.move(found, 1, #found, #nodes + 1, nodes)
  end
  return nodes
end

function tree.statements(files)
  local statements = {}
  for _, block in ipairs(tree.everywhere(files, "block")) do
    table.move(block.statements, 1, #block.statements, #statements + 1, statements)
  end
  return statements
end

-- The node itself or its nearest ancestor of those types.
function tree.enclosing(node, types)
  while node and not tree.is(node, types) do
    node = node.parent
  end
  return node
end

function tree.statement(node)
  return node.position and node or tree.statement(node.parent)
end

function tree.top_statement(node)
  return node.parent == node.file.root and node or tree.top_statement(node.parent)
end

function tree.is_literal(node)
  return tree.is(node, "number string boolean") or tree.text(node):find("^%-[%d.]+$") ~= nil
end

function tree.is_require(node)
  return node.type == "call" and node.callee.name == "require"
end

-- `c` for each of `c`, `a.b.c` and `a:c`.
function tree.last_name(node)
  return node.type == "member" and node.key.name or node.name
end

-- The name that a function statement gives to a "function" node.
function tree.function_name(node)
  local parent = node.parent
  return tree.is(parent, "local_function definition") and tree.last_name((parent.names or parent.targets)[1])
end

return tree
