-- Parses a file into nodes, each with a `type`, its `file`, its `parent` and the bytes that it goes `from` and `to`.
-- No edit depends on the precedence of operators, so a chain of them is one "operation".
local lex = require "source.lexer"
local set_of = require("source.tree").set_of

local BINARY, UNARY = set_of "+ - * / % ^ .. == ~= < <= > >= and or", set_of "- not #"
local BLOCK_ENDS = set_of "end else elseif until eof"
local ATOMS = { number = "number", string = "string", ["true"] = "boolean", ["false"] = "boolean" }
ATOMS["nil"], ATOMS["..."] = "nil", "vararg"

local Parser = {}
Parser.__index = Parser

function Parser:peek(ahead)
  return self.tokens[self.at + (ahead or 0)].type
end

function Parser:here()
  return self.tokens[self.at].from
end

function Parser:accept(type)
  if self:peek() == type then
    self.at = self.at + 1
    return self.tokens[self.at - 1]
  end
end

function Parser:expect(type)
  return self:accept(type) or error(("%s: no %s at byte %d"):format(self.file.path, type, self:here()))
end

-- Ends a node at the last token taken, and makes it the parent of the nodes within it.
function Parser:finish(type, from, node)
  node = node or {}
  node.type, node.file, node.from = type, self.file, from
  node.to = self.at > 1 and self.tokens[self.at - 1].to or 0
  while #self.orphans > 0 and self.orphans[#self.orphans].from >= from do
    table.remove(self.orphans).parent = node
  end
  table.insert(self.orphans, node)
  table.insert(self.file.nodes, node)
  return node
end

-- A "name" uses a variable, a "declaration" makes a local one, and a "field" is a key.
function Parser:word(type)
  local token = self:expect("name")
  return self:finish(type, token.from, { name = token.text })
end

function Parser:list(parse, ...)
  local nodes = {}
  repeat
    table.insert(nodes, parse(self, ...))
  until not self:accept(",")
  return nodes
end

function Parser:function_body(from, is_method)
  local node = { parameters = {}, is_method = is_method, open = self:expect("(").from }
  while not self:accept(")") do
    if self:accept("...") then
      node.is_variadic = true
    else
      table.insert(node.parameters, self:word("declaration"))
    end
    self:accept(",")
  end
  node.close = self.tokens[self.at - 1].to
  node.body = self:block()
  self:expect("end")
  return self:finish("function", from, node)
end

function Parser:table()
  local from, items = self:expect("{").from, {}
  while not self:accept("}") do
    local start, item = self:here(), {}
    if self:accept("[") then
      item.key = self:expression()
      self:expect("]")
      self:expect("=")
    elseif self:peek() == "name" and self:peek(1) == "=" then
      item.key = self:word("field")
      self:expect("=")
    end
    item.value = self:expression()
    table.insert(items, self:finish("item", start, item))
    local _ = self:accept(",") or self:accept(";")
  end
  return self:finish("table", from, { items = items })
end

function Parser:call(from, callee)
  local node = { callee = callee, is_bare = self:peek() ~= "(" }
  if self:accept("(") then
    node.arguments = self:peek() == ")" and {} or self:list(self.expression)
    self:expect(")")
  else
    node.arguments = { self:operand() }
  end
  return self:finish("call", from, node)
end

function Parser:member(from, object)
  local is_method = self:peek() == ":"
  self.at = self.at + 1
  return self:finish("member", from, { object = object, key = self:word("field"), is_method = is_method })
end

function Parser:suffixed()
  local from, node = self:here(), nil
  if self:accept("(") then
    self:expression()
    self:expect(")")
    node = self:finish("parentheses", from)
  end
  node = node or self:word("name")
  while true do
    local next = self:peek()
    if next == "." or next == ":" then
      node = self:member(from, node)
    elseif self:accept("[") then
      self:expression()
      self:expect("]")
      node = self:finish("index", from, { object = node })
    elseif next == "(" or next == "{" or next == "string" then
      node = self:call(from, node)
    else
      return node
    end
  end
end

function Parser:operand()
  local from, next = self:here(), self:peek()
  if ATOMS[next] then
    self:accept(next)
    return self:finish(ATOMS[next], from)
  elseif UNARY[next] then
    self:accept(next)
    self:operand()
    return self:finish("operation", from)
  elseif self:accept("function") then
    return self:function_body(from)
  end
  return next == "{" and self:table() or self:suffixed()
end

function Parser:expression()
  local from, node = self:here(), self:operand()
  if not BINARY[self:peek()] then
    return node
  end
  while BINARY[self:peek()] do
    self:accept(self:peek())
    self:operand()
  end
  return self:finish("operation", from)
end

function Parser:block_between(opener, closer)
  local _ = opener and self:expect(opener)
  local block = self:block()
  _ = closer and self:expect(closer)
  return block
end

-- By the first token, which is already taken. Each returns the statement's type and its parts.
local STATEMENTS = {}

STATEMENTS["local"] = function(self)
  if self:accept("function") then
    local names = { self:word("declaration") }
    return "local_function", { names = names, value = self:function_body(self:here()) }
  end
  local names = self:list(self.word, "declaration")
  return "local", { names = names, values = self:accept("=") and self:list(self.expression) or {} }
end

STATEMENTS["function"] = function(self)
  local from, target = self:here(), self:word("name")
  while self:peek() ~= "(" do
    target = self:member(from, target)
  end
  target.is_written = true
  return "definition", { targets = { target }, value = self:function_body(self:here(), target.is_method) }
end

STATEMENTS["if"] = function(self)
  repeat
    self:expression()
    self:block_between("then")
  until not self:accept("elseif")
  local _ = self:accept("else") and self:block()
  self:expect("end")
  return "if"
end

STATEMENTS["for"] = function(self)
  local names = self:list(self.word, "declaration")
  local _ = self:accept("=") or self:expect("in")
  self:list(self.expression)
  return "for", { names = names, body = self:block_between("do", "end") }
end

STATEMENTS["while"] = function(self)
  self:expression()
  return "while", { body = self:block_between("do", "end") }
end

STATEMENTS["repeat"] = function(self)
  local body = self:block_between(nil, "until")
  self:expression()
  return "repeat", { body = body }
end

STATEMENTS["do"] = function(self)
  return "do", { body = self:block_between(nil, "end") }
end

STATEMENTS["return"] = function(self)
  local is_bare = BLOCK_ENDS[self:peek()] or self:peek() == ";"
  return "return", { values = is_bare and {} or self:list(self.expression) }
end

STATEMENTS["break"] = function()
  return "break"
end

STATEMENTS["goto"] = function(self)
  self:expect("name")
  return "goto"
end

STATEMENTS["::"] = function(self)
  self:expect("name")
  self:expect("::")
  return "goto"
end

function Parser:statement()
  local from, first = self:here(), self:peek()
  if STATEMENTS[first] then
    self:accept(first)
    local type, node = STATEMENTS[first](self)
    return self:finish(type, from, node)
  end
  local targets = self:list(self.suffixed)
  if not self:accept("=") then
    return targets[1]
  end
  for _, target in ipairs(targets) do
    target.is_written = true
  end
  return self:finish("assignment", from, { targets = targets, values = self:list(self.expression) })
end

function Parser:block()
  local from, statements = self:here(), {}
  while not BLOCK_ENDS[self:peek()] do
    local statement = self:statement()
    table.insert(statements, statement)
    statement.position = #statements
    self:accept(";")
  end
  return self:finish("block", from, { statements = statements })
end

return function(path, text)
  local file = { path = path, text = text, nodes = {} }
  local parser = setmetatable({ file = file, tokens = lex(text), at = 1, orphans = {} }, Parser)
  file.root = parser:block()
  parser:expect("eof")
  return file
end
