-- The versions of the files and folders that scripts read as data. Play and a baseline see them as they were at the last
-- merge. So a game that reads a file in every tick cannot take in a change before the watcher has noticed it.

local journal = require("core/journal")

local data_files = journal.exclude_from_snapshot {}

---@type table<string, any[]> The results of each read, by key.
local running = {}
---@type table<string, any[]>? Set while a merge builds the edited game.
local draft

---@param key string
---@param read function
---@param path string
---@return any result, string? problem
function data_files.read(key, read, path)
  local version = draft or running
  version[key] = version[key] or { read(path) }
  return version[key][1], version[key][2]
end

function data_files.begin_draft()
  draft = {}
end

function data_files.commit_draft()
  running, draft = draft or running, nil
end

function data_files.drop_draft()
  draft = nil
end

return data_files
