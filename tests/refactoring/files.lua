-- The files that tests/rust/refactoring.rs puts beside the game.
local files = {}

function files.read(path)
  local file = assert(io.open(path))
  local text = file:read("*a")
  file:close()
  return text
end

-- The game's scripts by path, as they were before any edit.
function files.sources()
  local sources = {}
  for _, path in ipairs(require("batch").paths) do
    sources["scripts/" .. path] = files.read("tests/original/" .. path)
  end
  return sources
end

return files
