-- `ms.clipboard`, and the clipboard of text fields. It is read only when something is pasted.

local bindings = require("bindings")
local check = require("core/check")
local context = require("core/context")
local errors = require("core/errors")
local journal = require("core/journal")
local outside = require("core/outside")
local spans = require("graphics/spans")

local clipboard = journal.exclude_from_snapshot {}

local MAX_LENGTH = 1000000

-- The clipboard of a game that has no window.
local own = ""

---@param most integer How many characters to take.
---@return string
function clipboard.read(most)
  local stand_in = outside.last_copied()
    or not bindings.has_window and own
    or context.is_dry_run and ""
    or nil
  return journal.external_text("clipboard", bindings.read_clipboard, stand_in, most)
end

---@param text string
function clipboard.write(text)
  own = context.is_dry_run and own or text
  outside.request { kind = "copy", text = text }
end

local function check_is_game()
  if outside.actor() then
    errors.fail("a mod cannot use the clipboard; the player can copy and paste in an ms.text_field")
  end
end

clipboard.api = {}

function clipboard.api.get()
  check_is_game()
  return (clipboard.read(MAX_LENGTH))
end

function clipboard.api.set(text)
  check_is_game()
  clipboard.write(
    type(text) == "string" and check.text(text, "the text")
      or spans.plain_text(spans.check_text(text, "the text"))
  )
end

return clipboard
