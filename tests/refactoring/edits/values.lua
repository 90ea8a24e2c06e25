-- Edits that have an effect: a mistake to undo, another initial value, and a new record in a list.
local splice = require "source.splice"
local tree = require "source.tree"

local values = {}

local function value_of(literal)
  return assert(loadstring("return " .. tree.text(literal)))()
end

local function other_value(game, literal)
  local value = value_of(literal)
  if type(value) == "number" then
    return value + game.random:integer(1, 3) * (value % 1 == 0 and 1 or 0.125)
  end
  return type(value) == "string" and value .. " " .. game.new_name() or not value
end

local function written(literal, value)
  return splice.replace(literal, type(value) == "string" and ("%q"):format(value) or tostring(value))
end

local function change(game, literal)
  local edit = { written(literal, other_value(game, literal)) }
  edit.what = ("%s to %s at %s"):format(tree.text(literal), edit[1].text, tree.place(literal))
  return edit
end

-- The names of the globals and the fields that some function assigns.
local function assigned_names(files)
  local names = {}
  for _, node in ipairs(tree.everywhere(files, "name member")) do
    if node.is_written and tree.enclosing(node, "function") then
      names[tree.last_name(node)] = true
    end
  end
  return names
end

-- The numbers and booleans that a variable or a field starts with, and those of them that play may change.
local function initial_values(files)
  local all, changing, assigned = {}, {}, assigned_names(files)
  for _, node in ipairs(tree.everywhere(files, "local assignment item")) do
    for index, target in ipairs(node.names or node.targets or { node.key }) do
      local value = node.value or node.values[index]
      if value and value.type ~= "string" and tree.is_literal(value) then
        table.insert(all, value)
        local variable = target.variable
        if variable and variable.is_written or not variable and assigned[tree.last_name(target) or ""] then
          table.insert(changing, value)
        end
      end
    end
  end
  return all, changing
end

function values.initial_value(game)
  local all, changing = initial_values(game.files)
  return change(game, game.random:pick(game.random:chance(0.85) and changing or all))
end

function values.mistake(game)
  if game.random:chance(0.25) then
    return values.initial_value(game)
  elseif game.random:chance(0.3) then
    return change(game, game.random:pick(tree.everywhere(game.files, "number")))
  end
  return game.random:first(tree.statements(game.files), function(statement)
    -- Without one of its statements, such a loop might never end.
    if not tree.enclosing(statement.parent, "while repeat") then
      local comment = "-- " .. tree.text(statement):gsub("\n", "\n-- ") .. "\n"
      return { what = "comment out " .. tree.place(statement), splice.replace(statement, comment) }
    end
  end)
end

-- For each element of a list of tables, its literals by key.
local function records_of(node)
  local records = {}
  for index, item in ipairs(node.items) do
    if item.key or item.value.type ~= "table" then
      return {}
    end
    records[index] = {}
    for position, field in ipairs(item.value.items) do
      if tree.is_literal(field.value) then
        records[index][field.key and field.key.name or position] = field.value
      end
    end
  end
  return records
end

-- A key with another value in each record, which is a string if there is such a key.
local function identifying_key(records)
  local found
  for key, literal in pairs(records[1]) do
    local seen = {}
    local is_distinct = tree.all(records, function(record)
      local text = record[key] and tree.text(record[key])
      local is_new = text and not seen[text]
      seen[text or ""] = true
      return is_new
    end)
    local rank = is_distinct and literal.type ~= "boolean" and (literal.type == "string" and 2 or 1)
    -- A colour or a kind has to stay one, so the first key is a safer choice than a later one.
    if rank and (not found or rank > found.rank or rank == found.rank and literal.from < found.from) then
      found = { key = key, rank = rank, from = literal.from }
    end
  end
  return found and found.key
end

-- The edit's `list` has the identifying `key`, its values in the `old` records, the `new` record's values, and the
-- record and the key of any neighbour that is `edited`.
local function insert(game, node, records, key)
  local list = { key = key, old = {}, new = {} }
  for index, record in ipairs(records) do
    list.old[index] = value_of(record[key])
  end
  local model, splices = game.random:integer(1, #records), {}
  for name, literal in pairs(records[model]) do
    list.new[name] = value_of(literal)
    if name == key or literal.type == "number" and list.new[name] ~= 0 and game.random:chance(0.5) then
      list.new[name] = other_value(game, literal)
      table.insert(splices, written(literal, list.new[name]))
    end
  end
  for _, identity in ipairs(list.old) do
    if identity == list.new[key] then
      return
    end
  end

  local text = splice.text(node.items[model], splices)
  local position = game.random:integer(1, #records + 1)
  local neighbour = math.min(position, #records)
  local item = node.items[neighbour]
  local edit = {
    what = ("%s at position %d of %s"):format(list.new[key], position, tree.place(node)),
    list = list,
    position == neighbour and splice.line_before(item, text .. ",")
      or splice.after(item, ",\n" .. splice.indent(item) .. text),
  }
  for name, literal in pairs(records[neighbour]) do
    if not list.edited and name ~= key and literal.type == "number" and game.random:chance(0.25) then
      local second = change(game, literal)
      list.edited = { identity = list.old[neighbour], key = name }
      edit[2], edit.what = second[1], edit.what .. ", and " .. second.what
    end
  end
  return edit
end

function values.insert_record(game)
  return game.random:first(tree.everywhere(game.files, "table"), function(node)
    local records = records_of(node)
    local key = #records > 1 and identifying_key(records)
    return key and insert(game, node, records, key)
  end)
end

return values
