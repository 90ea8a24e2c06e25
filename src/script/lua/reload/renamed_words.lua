-- A string that names a state, a kind or an event, such as "idle", is kept in play's state. When an edit replaces it
-- everywhere in the source (renames.lua), it is replaced there too, or no code would know it any more.

local bulk = require("reload/bulk")
local code = require("reload/code")
local events = require("entity/events")
local journal = require("core/journal")
local snapshot = require("reload/snapshot")

local renamed_words = journal.exclude_from_snapshot {}

---@param subject table
---@param words Moves
local function forget_those_in(subject, words)
  for key, value in next, subject do
    if words[value] or words[key] then
      words[value], words[key] = nil, nil
    end
  end
end

---The words that are renamed, leaving out any that the edited game still builds, as from a data file.
---@param patches Patch[]
---@return Moves
function renamed_words.find(patches)
  local words = {}
  for _, rename in ipairs(code.renames()) do
    words[rename.old] = words[rename.old] or rename.sort == "word" and rename.is_total and rename.new or nil
  end
  for _, made in ipairs(next(words) and patches or {}) do
    for object, own in pairs(made.graph.views) do
      forget_those_in(made.graph.before[object] and {} or own, words)
    end
    for _, tables in ipairs(bulk.tables_of(made.graph)) do
      for _, subject in ipairs(tables) do
        forget_those_in(subject, words)
      end
    end
  end
  return words
end

---@param words Moves
---@param listing Listing Of scripts' data.
---@param notes table<string, true>
function renamed_words.replace(words, listing, notes)
  local function replacement(value)
    local word = words[value]
    if word then
      notes[string.format("%q is now %q, in the game's state too", value, word)] = true
    end
    return word
  end
  for _, list in pairs(events.listeners) do
    for _, listener in ipairs(list or {}) do
      local is_own_event = not events.BUILT_IN[listener.event]
        and not events.BUILT_IN[words[listener.event] or ""]
      listener.event = is_own_event and replacement(listener.event) or listener.event
    end
  end
  for index = 1, listing.of_scripts do
    local object = listing.objects[index]
    if type(object) == "table" then
      for key, value in next, object do
        if type(value) == "string" and replacement(value) then
          rawset(object, key, words[value])
        end
      end
      for old, new in pairs(words) do
        if rawget(object, old) ~= nil and rawget(object, new) == nil and replacement(old) then
          rawset(rawset(object, new, rawget(object, old)), old, nil)
        end
      end
    elseif type(object) == "function" then
      for at = 1, debug.getinfo(object, "u").nups do
        local word = replacement((select(2, debug.getupvalue(object, at))))
        if word then
          debug.setupvalue(object, at, word)
        end
      end
    else
      snapshot.walk_thread(object, function(value, level, at)
        if at and replacement(value) then
          debug.setlocal(object, level, at, words[value])
        end
      end)
    end
  end
end

return renamed_words
