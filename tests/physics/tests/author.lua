-- Installs a small game or a mod, and saves its next version. In any text, `<<a|b>>` is `a` at first, then `b`.

local author = {}

local GAME = [[
local ms = require "moonstage"
local game = {}
%s
function game.scene()
local scene = ms.scene { background = "#000000" }
%s
return scene
end
return game
]]

local function install(t, path, text)
  t:edit(path, (text:gsub("<<(.-)|(.-)>>", "%1")))
  return function()
    return t:edit(path, (text:gsub("<<(.-)|(.-)>>", "%2")))
  end
end

---`body` builds on the local `scene`, and `top` stands before it. Returns the function that saves the edit.
function author.game(t, body, top)
  return install(t, "scripts/main.lua", GAME:format(top or "", body))
end

local WHEN = {
  build = [[ms.on("scene_built", function(scene) %s end)]],
  play = [[local once; once = ms.on("update", function() once:cancel(); local scene = ms.director.scene(); %s end)]],
}

---Installs the mod "extra", whose code has the local `scene` and runs in the "build" or in the first tick of "play".
function author.mod(t, when, code)
  local script = 'local ms = require "moonstage"; ' .. WHEN[when]:format(code)
  t:edit {
    ["mods/extra/mod.toml"] = 'id = "extra"\nversion = "1.0.0"\n',
    ["mods/extra/scripts/main.lua"] = script,
  }
end

function author.comment(t, path)
  return t:edit(path or "scripts/main.lua", function(text)
    return "-- A comment.\n" .. text
  end)
end

return author
