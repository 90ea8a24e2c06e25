-- Reads the notes that `t:edit` returns. One about a value is `NAME: OLD -> NEW`.
local notes = {}

-- The engine may name one of these by its shorthand.
local SHORTHANDS = { red = "color", green = "color", blue = "color", scale_x = "scale", scale_y = "scale" }

-- The notes about lost values, each with its `line`, the last `key` of its name, `old` and `new`.
function notes.losses(lines)
  local losses = {}
  for _, line in ipairs(lines) do
    local name, old, new = line:match("^(.-): (.*) %-> (.*)$")
    if name and not line:find("^%S+:%d+: ") and not line:find(" %(undone%)$") then
      local key = name:match('%["?([^%[]-)"?%]$') or name:match("[^.]*$")
      table.insert(losses, { line = line, key = key, old = old, new = new })
    end
  end
  return losses
end

-- A note may round a number, and quote or shorten a string.
local function shows(text, value)
  if type(value) == "number" then
    return tonumber(text) and math.abs(tonumber(text) - value) <= math.max(0.006, math.abs(value) * 1e-3)
  elseif type(value) == "string" then
    text = text:match('^"(.-)"?$') or text
    local start = text:match('^(.-)"?%.%.%.$') or text:match('^(.-)"?…$')
    return text == value or start and value:sub(1, #start) == start
  end
  return type(value) ~= "boolean" or text == tostring(value)
end

-- Whether a note names a change, which has a `key` and an `old` value. A value that went with a table or an entity is
-- also named by a note that drops one of its `holders`.
function notes.name(losses, change)
  for _, loss in ipairs(losses) do
    if
      loss.key == tostring(change.key) and shows(loss.old, change.old)
      or loss.key == SHORTHANDS[change.key]
      or loss.new == "dropped" and change.holders[loss.key]
    then
      return true
    end
  end
  return false
end

return notes
