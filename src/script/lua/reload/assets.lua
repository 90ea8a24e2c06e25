-- Images during a merge. A build on the side learns their sizes and gets no pixels; a saved file is decoded
-- first, and takes the old picture's place only if all goes well.

local host = require("host")
local images = require("images")
local journal = require("journal")
local roster = require("mods/roster")

local assets = journal.fix {}

---@class Decoded
---@field request integer
---@field problem? string
---@field width integer
---@field height integer
---@field frames integer

---@type table<Image, Decoded>
local decoded = {}
---@type table<string, true> The files that were saved.
local saved = {}
---@type table<Image, table> For the world that is being built on the side.
local sketches = {}

---Whether its file was saved, or its name now means another mod's.
---@param image Image
---@return boolean
local function is_stale(image)
  local path = roster.asset_path(image.name)
  return path ~= image.path or saved[path] or saved[host.source_of(path)] or false
end

---@param image Image
---@return Decoded
local function decode(image)
  if not decoded[image] then
    local found = { request = host.request_image(roster.asset_path(image.name), unpack(image.arguments)) }
    found.problem, found.width, found.height, found.frames = host.finish_image(found.request)
    decoded[image] = found
  end
  return decoded[image]
end

---@param image Image
---@return Image
local function sketch(image)
  if not sketches[image] then
    local facts = (is_stale(image) or not image.width) and decode(image) or image
    if facts ~= image and facts.problem then
      error(image.where .. facts.problem, 0)
    end
    local id = host.sketch_image(facts.width, facts.height)
    sketches[image] = { id = id, width = facts.width, height = facts.height, frames = facts.frames }
    images.by_id[id] = image.object
  end
  return sketches[image]
end
images.sketch = journal.fix(sketch)

---To be called whenever the game is taken to another moment.
function assets.forget_sketches()
  sketches = {}
end

---@param changed string[]
function assets.note_changes(changed)
  for _, path in ipairs(changed) do
    saved[path] = true
  end
end

---@param notes table<string, true>
function assets.swap(notes)
  local stale = {}
  for _, image in pairs(images.cache) do
    stale[#stale + 1] = is_stale(image) and image or nil
  end
  for _, image in ipairs(stale) do
    local found = image.id and decode(image)
    if found and found.problem then
      notes[image.where .. found.problem .. "; the old picture stays"] = true
    elseif found then
      host.place_image(found.request, image.id)
      image.path = roster.asset_path(image.name)
      image.width, image.height, image.frames = found.width, found.height, found.frames
    else
      image.width, image.height, image.frames, image.problem = nil, nil, nil, nil
    end
    if image.request then
      host.cancel_image(image.request)
      images.start_loading(image)
    end
  end
end

function assets.forget_all()
  for _, found in pairs(decoded) do
    host.cancel_image(found.request)
  end
  decoded, saved, sketches = {}, {}, {}
end

return assets
