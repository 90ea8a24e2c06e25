-- Splits Lua 5.1 into tokens, each with a `type`, its `text`, and the bytes that it goes `from` and `to`.
local set_of = require("source.tree").set_of

local KEYWORDS = set_of [[
  and break do else elseif end false for function goto if in local nil not or repeat return then true until while
]]

local function long_bracket_end(text, at)
  local level = text:match("^%[(=*)%[", at)
  return level and select(2, text:find("]" .. level .. "]", at, true))
end

local function quote_end(text, at)
  local quote = text:sub(at, at)
  repeat
    at = assert(text:find("[\\" .. quote .. "]", at + 1), "a string does not end")
    local is_escape = text:sub(at, at) == "\\"
    at = is_escape and at + 1 or at
  until not is_escape
  return at
end

local function match_end(text, at, ...)
  for _, pattern in ipairs { ... } do
    local _, to = text:find(pattern, at)
    if to then
      return to
    end
  end
end

-- The type of a keyword or a symbol is its text. A comment has none.
local function scan(text, at)
  local word = text:match("^[%a_][%w_]*", at)
  if word then
    return at + #word - 1, KEYWORDS[word] and word or "name"
  elseif text:find("^[(){},]", at) then
    return at, text:sub(at, at)
  elseif text:find("^%-%-", at) then
    return long_bracket_end(text, at + 2) or match_end(text, at, "^[^\n]*")
  elseif text:find("^%.?%d", at) then
    return match_end(text, at, "^[%d.]+[eE][+-]%d+", "^[%w.]+"), "number"
  elseif text:find("^[\"']", at) then
    return quote_end(text, at), "string"
  elseif text:find("^%[=*%[", at) then
    return long_bracket_end(text, at), "string"
  end
  local to = match_end(text, at, "^%.%.?%.?", "^[=~<>]=", "^::") or at
  return to, text:sub(at, to)
end

return function(text)
  local tokens, at = {}, text:find("%S")
  while at do
    local to, type = scan(text, at)
    if type then
      tokens[#tokens + 1] = { type = type, text = text:sub(at, to), from = at, to = to }
    end
    at = text:find("%S", to + 1)
  end
  tokens[#tokens + 1] = { type = "eof", from = #text + 1, to = #text }
  return tokens
end
