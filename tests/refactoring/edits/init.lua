-- Makes one edit of a given kind, at a random place where it applies.
--
-- A kind is a function of a `game`, which has the parsed `files`, the `random` generator and `new_name`. It returns an
-- edit, which is a list of splices with a description, `what`, or nothing if the game has no place for it.
local extract = require "edits.extract"
local harmless = require "edits.harmless"
local inline = require "edits.inline"
local parse = require "source.parser"
local rename = require "edits.rename"
local scopes = require "source.scopes"
local splice = require "source.splice"
local values = require "edits.values"

local WORDS = { "alder", "birch", "cedar", "hazel", "larch", "maple", "rowan", "willow", "yew" }

local edits = {}

edits.KINDS = {
  { name = "comment", make = harmless.comment },
  { name = "rename_local", make = rename.variable },
  { name = "rename_global", make = rename.global },
  { name = "rename_field", make = rename.field },
  { name = "extract_constant", make = extract.constant },
  { name = "extract_statements", make = extract.statements },
  { name = "extract_function", make = extract.anonymous_function },
  { name = "inline_constant", make = inline.constant },
  { name = "inline_function", make = inline.local_function },
  { name = "move_to_file", make = extract.to_file },
  { name = "reorder", make = harmless.reorder },
  { name = "random_draw", make = harmless.random_draw },
  { name = "edit_and_undo", make = values.mistake, is_undone = true },
  { name = "insert_record", make = values.insert_record, has_effect = true },
  { name = "change_value", make = values.initial_value, has_effect = true },
}

-- `cache` saves parsing a file again.
function edits.parse(sources, cache)
  local files = {}
  cache = cache or {}
  for path, text in pairs(sources) do
    if not cache[path] or cache[path].text ~= text then
      cache[path] = scopes.resolve(parse(path, text))
    end
    table.insert(files, cache[path])
  end
  return files
end

-- A name that no file has. Half of them give no hint of the `old` one.
local function new_name(sources, random, old)
  local name = old and random:chance(0.5) and old .. "_" .. random:pick(WORDS) or random:pick(WORDS)
  for path, text in pairs(sources) do
    if (path .. text):lower():find(name:lower(), 1, true) then
      return new_name(sources, random, name)
    end
  end
  return name
end

-- Returns the edit, with its `kind` and the `sources` that it leads to. `files` are the parsed sources.
function edits.make(kind, sources, files, random)
  local edit = kind.make {
    files = files,
    random = random,
    new_name = function(old)
      return new_name(sources, random, old)
    end,
  }
  return edit and { kind = kind, what = edit.what, list = edit.list, sources = splice.apply(sources, edit) }
end

return edits
