-- The tree of variables that a debugger shows. Nothing is kept of it: a path of names is followed anew for each request.

local bindings = require("bindings")
local frames = require("tools/frames")
local ordered = require("sandbox/ordered")
local scene_stack = require("core/scene_stack")
local store = require("entity/store")
local values = require("tools/values")

local variables = {}

-- A longer list is sent a range at a time.
local MAX_LISTED_ITEMS, MAX_LISTED_KEYS, MAX_PREVIEW_BYTES = 100, 5000, 200

---@class Variable A variable, or a scope.
---@field name string
---@field value any
---@field key any Its key in its parent, if it has one there.
---@field expression? string
---@field parent? Variable
---@field members? Member[] A scope's.
---@field frame? Frame A scope's.

---@param parent Variable
---@param key any
---@param value any
---@return Variable
local function child_of(parent, key, value)
  local is_name, is_literal = values.is_name(key), type(key) == "string" or type(key) == "number"
  local name = is_name and key
    or "[" .. (type(key) == "string" and string.format("%q", key) or values.describe(key)) .. "]"
  local expression = parent.expression == "" and is_name and name
    or is_literal
      and (parent.expression or "") ~= ""
      and parent.expression .. (is_name and "." or "") .. name
  return {
    name = bindings.valid_text(name),
    value = value,
    key = key,
    expression = expression or nil,
    parent = parent,
  }
end

---@param value any
---@return integer?
local function long_length(value)
  return type(value) == "table"
      and not store.is_entity(value)
      and rawlen(value) > MAX_LISTED_ITEMS
      and rawlen(value)
    or nil
end

---@param place Variable
---@return Variable[] # Without the items of a long list.
local function members_of(place)
  local list, value, counts = {}, place.value, {}
  local fields = place.members or values.is_alive(value) and values.fields_of(value)
  fields = fields or type(value) == "function" and frames.is_in_file(value) and frames.upvalues_of(value)
  for index, field in ipairs(fields or {}) do
    list[index] = child_of(place, field.key, field.value)
  end
  if values.is_alive(value) then
    list[#list + 1] = { name = "(children)", value = values.children_of(value) }
  elseif place.frame and place.members == place.frame.locals and place.frame.varargs.n > 0 then
    list[#list + 1] = { name = "...", value = { unpack(place.frame.varargs, 1, place.frame.varargs.n) } }
  elseif not fields and type(value) == "table" then
    local length, meta = long_length(value) or 0, debug.getmetatable(value)
    for key, item in ordered.next, value do
      if #list == MAX_LISTED_KEYS then
        list[#list + 1] =
          { name = "(more)", value = "only the first " .. MAX_LISTED_KEYS .. " keys are listed" }
        break
      elseif not (type(key) == "number" and key % 1 == 0 and key >= 1 and key <= length) then
        local child = child_of(place, key, item)
        counts[child.name] = (counts[child.name] or 0) + 1
        child.name = child.name .. (counts[child.name] > 1 and " " .. counts[child.name] or "")
        list[#list + 1] = child
      end
    end
    list[#list + 1] = meta and not rawget(meta, "__metatable") and { name = "(metatable)", value = meta }
      or nil
  end
  return list
end

---@param place Variable
---@param name string
---@return Variable
function variables.member(place, name)
  local index = long_length(place.value) and tonumber(string.match(name, "^%[(%d+)%]$") or "")
  for _, member in
    ipairs(index and { child_of(place, index, rawget(place.value, index)) } or members_of(place))
  do
    if member.name == name then
      return member
    end
  end
  error("there is no " .. name .. " here", 0)
end

---@param kind string
---@param frame Frame?
---@return Variable
function variables.scope(kind, frame)
  ---@type Variable
  local scope = { name = kind, expression = "", frame = frame }
  if kind == "globals" then
    scope.value = frames.globals_of(frame)
  elseif kind == "scenes" then
    scope.members, scope.expression = {}, nil
    for index, record in ipairs(scene_stack.records) do
      scope.members[index] = { key = index, value = store.handles[record.slot] }
    end
  elseif frame then
    scope.members = kind == "locals" and frame.locals or frames.upvalues_of(frame.fn)
  else
    scope.members = {}
  end
  return scope
end

---@param place Variable
---@return table # A `Variable` of src/script/probe.rs.
function variables.describe(place)
  local value = place.value
  local text = type(value) == "string"
      and string.gsub(string.format("%q", string.sub(value, 1, 10000)), "\\\n", "\\n")
    or values.describe(value, 1)
  for digits = 15, type(value) == "number" and 17 or 0 do
    text = (tonumber(text) or value) ~= value
        and value == value
        and string.format("%." .. digits .. "g", value)
      or text
  end
  if type(value) == "table" and #text > MAX_PREVIEW_BYTES then
    text = string.sub(text, 1, MAX_PREVIEW_BYTES) .. "...}"
  end
  local has_members = type(value) == "table"
      and (ordered.next(value) ~= nil or type(getmetatable(value)) == "table")
    or type(value) == "function" and frames.is_in_file(value) and debug.getinfo(value, "u").nups > 0
  return {
    name = place.name,
    value = bindings.valid_text(text),
    kind = store.is_entity(value) and "entity" or type(value),
    has_children = values.is_alive(value) or has_members,
    length = long_length(value),
    expression = place.expression and bindings.valid_text(place.expression),
  }
end

---@param place Variable
---@param range? integer[] The first item, from 0, and the count. Without it, the members.
---@return table[]
function variables.children(place, range)
  local children = range and {} or members_of(place)
  for index = range and range[1] + 1 or 1, range and math.min(range[1] + range[2], long_length(place.value) or 0) or 0 do
    children[#children + 1] = child_of(place, index, rawget(place.value, index))
  end
  for index, child in ipairs(children) do
    children[index] = variables.describe(child)
  end
  return children
end

return variables
