-- `ms.save`. A slot is one file, in which the game and each mod have a section that no other can reach.

local bindings = require("bindings")
local call_stack = require("core/call_stack")
local capture = require("storage/capture")
local check = require("core/check")
local context = require("core/context")
local errors = require("core/errors")
local journal = require("core/journal")
local ownership = require("core/ownership")
local restore = require("storage/restore")
local saved_names = require("storage/saved_names")
local serialize = require("sandbox/serialize")

local save = {}

local GAME, DEFAULT = "game", "default"
local MAX_MOD_BYTES, MAX_SLOTS, MAX_NAME_BYTES = 2 ^ 20, 1000, 64
local THUMBNAIL_SIDE, MAX_THUMBNAIL_SIDE = 160, 640
-- Throttles writes, for a game that saves in every tick.
local TICKS_BETWEEN_WRITES = 10

---@class Section
---@field values table<string, string> Encoded.
---@field bytes integer
---@field version? integer

---@class Slot
---@field file string
---@field sections table<string, Section>
---@field is_dirty? boolean
---@field is_deleted? boolean

---@type table<string, Slot> By file.
local slots = {}
---@type table<string, function[]> By owner.
local migrations = {}
save.migrations = migrations
local has_dirty, ticks_to_wait, knows_mods = false, 0, false
local warned = journal.exclude_from_snapshot {}

---@param answer string
---@return string
local function unwrap_result(answer)
  if string.sub(answer, 1, 1) ~= "+" then
    errors.fail("%s", string.sub(answer, 2))
  end
  return string.sub(answer, 2)
end

---Percent-encodes a slot's name as a file name. Capitals are escaped too, for case-insensitive file systems.
---@param name any
---@return string
local function file_of(name)
  if #check.string(name, "the slot's name") == 0 or #name > MAX_NAME_BYTES then
    check.refuse("the slot's name", "1 to " .. MAX_NAME_BYTES .. " bytes long", name)
  end
  return name == DEFAULT and DEFAULT
    or "slot-"
      .. string.gsub(name, "[^a-z0-9_-]", function(character)
        return string.format("%%%02x", string.byte(character))
      end)
end

---@param slot Slot
---@param owner string
---@return Section
local function section_of(slot, owner)
  slot.sections[owner] = slot.sections[owner] or { values = {}, bytes = 0 }
  return slot.sections[owner]
end

---@param section Section
---@param key string
---@param text string?
---@return integer
local function size_with(section, key, text)
  local old = section.values[key]
  return section.bytes + (text and #key + #text + 80 or 0) - (old and #key + #old + 80 or 0)
end

---@param section Section
---@param key string
---@param text string?
local function store(section, key, text)
  section.bytes = size_with(section, key, text)
  section.values[key] = text
end

function save.warn_of_absent_mods()
  knows_mods = true
  for _, file in ipairs(context.is_dry_run and {} or errors.keys_of(slots)) do
    for _, owner in ipairs(errors.keys_of(slots[file].sections)) do
      if
        owner ~= GAME
        and not ownership.running[owner]
        and not warned[owner]
        and next(slots[file].sections[owner].values)
      then
        local message =
          string.format("the save has data of the mod %s, which is not on; the data is kept", owner)
        warned[owner] = true
        if not bindings.mod_options.is_quiet then
          bindings.warn(message)
        end
        bindings.toast_warning(message)
      end
    end
  end
end

---@param file string
---@return Slot
local function open(file)
  if slots[file] then
    return slots[file]
  end
  local slot = { file = file, sections = {} }
  for line in
    string.gmatch(unwrap_result(journal.external_text("save " .. file, bindings.read_save, file)), "[^\n]+")
  do
    local owner, key, text = string.match(line, '^"([^"]*)" "([^"]*)" (.+)$')
    if owner then
      store(section_of(slot, serialize.unquote(owner)), serialize.unquote(key), text)
    else
      owner, text = string.match(line, '^"([^"]*)" version (%d+)$')
      section_of(slot, serialize.unquote(owner or errors.fail("%s.save has a line that no save has", file))).version =
        tonumber(text)
    end
  end
  for key, value in pairs(file == DEFAULT and bindings.preset_save or {}) do
    store(section_of(slot, GAME), check.string(key, "a key of the test's save"), serialize.encode(value, key))
  end
  slots[file] = slot
  if knows_mods then
    save.warn_of_absent_mods()
  end
  return slot
end

---@param slot Slot
local function mark_dirty(slot)
  slot.is_dirty, slot.is_deleted, has_dirty = true, nil, true
end

---Returns a section, migrated to the current version. If a migration fails, the section is unchanged.
---@param slot Slot
---@param owner string
---@return Section
local function migrated(slot, owner)
  local section, steps = section_of(slot, owner), migrations[owner]
  local version = section.version or (steps and not next(section.values) and #steps + 1) or 1
  if steps and version > #steps + 1 then
    errors.fail(
      "this save has version %d, and is from a newer release than this one, which knows %d",
      version,
      #steps + 1
    )
  elseif steps and version <= #steps then
    local data, fresh = {}, { values = {}, bytes = 0 }
    for key, text in pairs(section.values) do
      data[key] = serialize.decode(text)
    end
    for index = version, #steps do
      local callee = steps[index]
      data = check.table(callee(data) or data, "what a migration returns")
    end
    for key, value in pairs(data) do
      store(fresh, check.string(key, "a key after migration"), serialize.encode(value, key))
    end
    slot.sections[owner], section = fresh, fresh
    mark_dirty(slot)
  end
  section.version = steps and #steps + 1 or section.version
  return section
end
call_stack.dispatcher(migrated)

---@param slot Slot
---@return string
local function body_of(slot)
  local lines = {}
  for _, owner in ipairs(errors.keys_of(slot.sections)) do
    local section, quoted = slot.sections[owner], serialize.quote(owner)
    lines[#lines + 1] = section.version and quoted .. " version " .. section.version .. "\n"
    for _, key in ipairs(errors.keys_of(section.values)) do
      lines[#lines + 1] = quoted .. " " .. serialize.quote(key) .. " " .. section.values[key] .. "\n"
    end
  end
  return table.concat(lines)
end

function save.submit_dirty()
  for file, slot in pairs(has_dirty and not context.is_dry_run and slots or {}) do
    if slot.is_dirty then
      bindings.write_save(file, not slot.is_deleted and body_of(slot) or nil)
      slot.is_dirty, ticks_to_wait = false, TICKS_BETWEEN_WRITES
    end
  end
  has_dirty = false
end

function save.end_tick()
  ticks_to_wait = ticks_to_wait - 1
  if has_dirty and ticks_to_wait <= 0 then
    save.submit_dirty()
  end
end

---@return string[]
local function list_slots()
  save.submit_dirty()
  local names = {}
  for file in string.gmatch(unwrap_result(journal.external_text("slots", bindings.list_saves)), "[^\n]+") do
    local name = file == DEFAULT and DEFAULT or string.match(file, "^slot%-(.+)$")
    names[#names + 1] = name
      and string.gsub(name, "%%(%x%x)", function(digits)
        return string.char(tonumber(digits, 16))
      end)
  end
  table.sort(names)
  return names
end

local function flush()
  if not context.is_dry_run then
    save.submit_dirty()
    unwrap_result(bindings.flush_saves())
  end
end

---@param owner string
---@param file string
---@return table
local function slot_api(owner, file)
  local api = {}

  ---@param key any
  local function check_key(key)
    if type(key) ~= "string" then
      check.refuse("the key", "a string", key, rawequal(key, api) and " (call it with a dot)" or "")
    end
  end

  function api.get(key, default)
    check_key(key)
    local text = migrated(open(file), owner).values[key]
    if text then
      return (serialize.decode(text))
    end
    return default
  end

  function api.set(key, value)
    check_key(key)
    local text, slot = value ~= nil and serialize.encode(value, key) or nil, open(file)
    local section, limit, total =
      migrated(slot, owner), owner == GAME and serialize.MAX_BYTES or MAX_MOD_BYTES, 0
    if size_with(section, key, text) > limit then
      errors.fail(
        "cannot save %s: %s may keep %d MB in a slot at most",
        errors.show(key),
        owner == GAME and "a game" or "a mod",
        limit / 2 ^ 20
      )
    end
    for other, kept in pairs(owner ~= GAME and slot.sections or {}) do
      total = total + (other ~= GAME and kept.bytes or 0)
    end
    if text and total + #text > serialize.MAX_BYTES then
      errors.fail("cannot save %s: all mods together may keep 16 MB in a slot at most", errors.show(key))
    elseif section.values[key] ~= text then
      store(section, key, text)
      mark_dirty(slot)
    end
  end

  function api.keys()
    return errors.keys_of(migrated(open(file), owner).values)
  end

  function api.clear()
    open(file).sections[owner] = nil
    mark_dirty(slots[file])
  end
  return api
end

---@param side any
---@return string?
local function take_thumbnail(side)
  side = check.whole(side or THUMBNAIL_SIDE, "the thumbnail's size", 1, MAX_THUMBNAIL_SIDE)
  local picture = journal.external_text("thumbnail", bindings.take_thumbnail, side)
  return picture ~= "" and picture or nil
end

---@param owner string A mod's id, or "game".
---@return table
function save.api_for(owner)
  local api = slot_api(owner, DEFAULT)
  api.slots, api.flush = list_slots, flush
  api.capture, api.restore, api.thumbnail = capture.capture, restore.restore, take_thumbnail

  function api.register(names)
    saved_names.register(owner == GAME and "" or owner .. ":", names)
  end

  function api.slot(name)
    local file = file_of(name)
    if not slots[file] and owner ~= GAME and #errors.keys_of(slots) >= MAX_SLOTS then
      errors.fail("mods may open %d slots at most", MAX_SLOTS)
    elseif owner ~= GAME then
      open(file)
    end
    return slot_api(owner, file)
  end

  function api.delete(name)
    local file = file_of(name)
    if owner ~= GAME then
      errors.fail("only the game can delete a slot; a mod can clear its own part, with slot(name).clear()")
    end
    slots[file] = { file = file, sections = {}, is_dirty = true, is_deleted = true }
    has_dirty = true
  end

  function api.migrate(steps)
    local own = {}
    for index = 1, #check.table(steps, "migrate's argument") do
      own[index] = check.func(steps[index], "migration " .. index)
    end
    if #own == 0 and next(steps) then
      errors.fail("migrate takes a list of functions: the first takes version 1 to 2, and so on")
    end
    migrations[owner] = own
  end
  return api
end

local CHOICES = "mods"

---Reads which mods the player has enabled or disabled, and their settings. A failure must not stop the game.
---@return table?
function save.read_choices()
  local ok, choices = pcall(function()
    return serialize.decode(section_of(open(CHOICES), GAME).values.choices or "false")
  end)
  if not ok then
    bindings.warn("the choice of mods is lost: " .. tostring(choices))
  end
  return ok
      and type(choices) == "table"
      and type(choices.enabled) == "table"
      and type(choices.settings) == "table"
      and choices
    or nil
end

---@param choices table
function save.write_choices(choices)
  slots[CHOICES] = { file = CHOICES, sections = {} }
  store(section_of(slots[CHOICES], GAME), "choices", serialize.encode(choices, "choices"))
  mark_dirty(slots[CHOICES])
end

return save
