-- Installs a small game and saves its later versions.
--
-- In any text, `<<a|b|c>>` is `a` as installed, `b` after the first save and `c` from the second on.

local author = {}

local SCENE = [[
local ms = require "moonstage"
local game = {}
%s
function game.scene(res, params)
local scene = ms.scene {}
%s
return scene
end
return game
]]

---The text of a scene's module, which has the locals `ms`, `game` and `scene`.
function author.scene(top, body)
  return SCENE:format(top or "", body or "")
end

local function version(text, number)
  return (
    text:gsub("<<(.-)>>", function(choices)
      local chosen, index = nil, 0
      for choice in (choices .. "|"):gmatch("(.-)|") do
        chosen, index = index <= number and choice or chosen, index + 1
      end
      return chosen
    end)
  )
end

---`files` has main's `top` and `scene`, and other files by path or by module name. An empty file is absent.
---Returns main's table, and a function that saves the next version, or the one given, and returns the notes.
function author.start(t, files)
  local texts, saved, current = { ["scripts/main.lua"] = author.scene(files.top, files.scene) }, {}, -1
  for name, text in pairs(files) do
    if name ~= "top" and name ~= "scene" then
      texts[name:find(".", 1, true) and name or "scripts/" .. name .. ".lua"] = text
    end
  end
  local function save(number)
    current = number or current + 1
    local changes = {}
    for path, text in pairs(texts) do
      text = version(text, current)
      if text ~= (saved[path] or "") then
        changes[path], saved[path] = text ~= "" and text, text
      end
    end
    return t:edit(changes)
  end
  save()
  return require("main"), save
end

---The number of the first line of main that contains the text.
function author.line_of(t, text)
  local source = t:read("scripts/main.lua")
  return select(2, source:sub(1, (assert(source:find(text, 1, true)))):gsub("\n", "")) + 1
end

---One property of each child, in order.
function author.each(parent, key)
  local values = {}
  for index, child in ipairs(parent:children()) do
    values[index] = child[key]
  end
  return values
end

return author
