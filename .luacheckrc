std = "luajit"
-- StyLua keeps code within the width; a long message or type is better left in one piece.
max_line_length = false
self = false
-- LuaJIT's Lua 5.2 extensions, and what the sandbox adds.
read_globals = { "utf8", "rawlen", table = { fields = { "move", "pack", "unpack" } } }

files["**/tests/**/*.lua"] = {
  read_globals = { "describe", "it", "before_each", "after_each", "expect", "fixture" },
}
files["docs/api"] = { unused = false, allow_defined_top = true, ignore = { "131" } }
files["benches/**/love"] = { globals = { "love" } }
files["tests/refactoring/games/globals"] = { allow_defined = true }
