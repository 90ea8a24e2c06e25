-- Turns marked text (see language/locale.lua) into spans. What is not a known tag stays as it is written.

local markup = {}

local MAX_OPEN_TAGS = 32
local FIRST_STRONG_ISOLATE, POP_ISOLATE = "\226\129\168", "\226\129\169"
-- The lead bytes of Hebrew, Arabic and their presentation forms, and the characters that override a direction.
local RTL_PATTERNS =
  { "[\214-\223]", "\239[\172-\183\185-\187]", "\226\128[\143\170-\174]", "\226\129[\166-\169]" }

---Keeps a value of the other direction from reordering the sentence around it.
---@param value string
---@param is_rtl boolean The sentence's direction.
---@return string
local function isolated(value, is_rtl)
  local has_rtl = false
  for _, pattern in ipairs(RTL_PATTERNS) do
    has_rtl = has_rtl or string.find(value, pattern) ~= nil
  end
  local is_foreign = has_rtl ~= is_rtl or has_rtl and string.find(value, "[%a\226]")
  if value == "" or not is_foreign then
    return value
  end
  return FIRST_STRONG_ISOLATE .. string.gsub(value, "\226\129[\166-\169]", "") .. POP_ISOLATE
end

---@param open { name: string, style: table }[]
---@param name string Empty for the innermost.
---@return boolean was_open
local function close(open, name)
  for index = #open, 1, -1 do
    if name == "" or open[index].name == name then
      table.remove(open, index)
      return true
    end
  end
  return false
end

---@param text string
---@param style_of fun(name: string, argument: string?): table?
---@param is_rtl boolean
---@return Span[]
function markup.parse(text, style_of, is_rtl)
  local spans, open, pieces, at = {}, {}, {}, 1

  ---Ends the span that is being collected.
  ---@param icon table? The style of an image.
  local function flush(icon)
    local span = { table.concat(pieces) }
    for index = 1, #open + 1 do
      for key, value in pairs(open[index] and open[index].style or icon or {}) do
        span[key] = key == "scale" and value * (span.scale or 1) or value
      end
    end
    if icon then
      -- An image keeps its colours inside coloured text.
      span.color, span.font_size = icon.color, icon.font_size
    end
    spans[#spans + 1], pieces = (icon or span[1] ~= "") and span or nil, {}
  end

  ---@param slash string
  ---@param name string
  ---@param rest string
  ---@return boolean is_tag
  local function obey(slash, name, rest)
    local argument = string.match(rest, "^=(.+)$")
    local style = slash == ""
      and (argument or rest == "")
      and #open < MAX_OPEN_TAGS
      and style_of(name, argument)
    if not style and not (slash == "/" and rest == "" and close({ unpack(open) }, name)) then
      return false
    end
    flush()
    if not style then
      close(open, name)
    elseif style.image then
      flush(style)
    else
      open[#open + 1] = { name = name, style = style }
    end
    return true
  end

  while at <= #text do
    local special = string.find(text, "[%[\1]", at) or #text + 1
    pieces[#pieces + 1] = string.sub(text, at, special - 1)
    local value, after_value = string.match(text, "^\1([^\2]*)\2?()", special)
    local tag, after_tag = string.match(text, "^%[([%w_/=#%%.-]*)%]()", special)
    if value then
      pieces[#pieces + 1], at = isolated(value, is_rtl), after_value
    elseif tag and obey(string.match(tag, "^(/?)([^=]*)(.*)$")) then
      at = after_tag
    else
      pieces[#pieces + 1] = string.sub(text, special, special)
      at = special + (string.sub(text, special, special + 1) == "[[" and 2 or 1)
    end
  end
  flush()
  return spans
end

return markup
