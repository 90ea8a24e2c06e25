-- Installs mods in memory, and says how they stand.

local ms = require("moonstage")

local modder = {}

-- On the script's first line, so that line numbers stay.
local PRELUDE = 'local ms, rules, probe = require "moonstage", require "game:rules", require "game:probe"; '

---A mod is the text of its main.lua, or a table: that text first, then `version`, `toml`, and files by path.
---Scripts have the locals `ms`, `rules` and `probe`.
function modder.files(mods)
  local files = {}
  for id, mod in pairs(mods) do
    mod = type(mod) == "string" and { mod } or mod
    local folder = "mods/" .. id .. "/"
    files[folder .. "mod.toml"] = ('id = "%s"\nversion = "%s"\napi = 1\n%s'):format(
      id,
      mod.version or "1.0.0",
      mod.toml or ""
    )
    for path, text in pairs(mod) do
      path = path == 1 and "scripts/main.lua" or path
      if path:find("[./]") then
        files[folder .. path] = path:find("%.lua$") and PRELUDE .. text or text
      end
    end
  end
  return files
end

function modder.install(t, mods)
  return t:edit(modder.files(mods))
end

---Edits a file by replacing plain text.
function modder.replace(t, path, old, new)
  local text = t:read(path)
  local first, last = assert(text:find(old, 1, true))
  return t:edit(path, text:sub(1, first - 1) .. new .. text:sub(last + 1))
end

function modder.entry(id)
  for _, entry in ipairs(ms.mod.list()) do
    if entry.id == id then
      return entry
    end
  end
  error("no mod " .. id .. " is listed", 2)
end

function modder.problem(id)
  return modder.entry(id).problem or "no problem"
end

---The ids of the mods that are on, in order, with spaces between.
function modder.active()
  local ids = {}
  for _, entry in ipairs(ms.mod.list()) do
    ids[#ids + 1] = entry.active and entry.id or nil
  end
  return table.concat(ids, " ")
end

function modder.enable(t, id)
  ms.mod.enable(id)
  t:step()
end

function modder.disable(t, id)
  ms.mod.disable(id)
  t:step()
end

---Code that runs once, in the mod's first tick, with the local `scene`.
function modder.in_play(code)
  return ([[local once; once = ms.on("update", function() once:cancel(); local scene = ms.director.scene(); %s end)]]):format(
    code
  )
end

---Code that runs when main's scene is built, with the local `scene`.
function modder.in_build(code)
  return ([[ms.on("scene_built", function(scene, name) if name == "main" then %s end end)]]):format(code)
end

---A wrap that adds the mod's id to `rules.word()`.
modder.SIGN = [[ms.mod.wrap(rules, "word", function(original) return original() .. " " .. ms.mod.id end) ]]
modder.FIVEFOLD = [[ms.mod.wrap(rules, "points", function(original) return original() * 5 end) ]]

return modder
