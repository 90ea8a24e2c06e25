-- Keeps the state of the entities, handlers and runs that an edit removes, and brings it back with them (undo.lua).

local entities = require("reload/entities")
local handle = require("entity/handle")
local journal = require("core/journal")
local undo = require("reload/undo")
local view = require("reload/view")

local revival = journal.exclude_from_snapshot {}

---Call this before a patch is applied.
---@param made Patch
function revival.keep_removed(made)
  local views, children, queue = {}, {}, table.move(made.removed.entity, 1, #made.removed.entity, 1, {})
  for _, entity in ipairs(queue) do
    views[entity] = entities.slot_of(entity) and entities.view(entity) or false
    children[entity] = views[entity] and entities.children_of(entity[0]) or {}
    for _, child in ipairs(children[entity]) do
      queue[#queue + 1] = not made.base.views[child] and child or nil
    end
  end
  undo.take(views, children, made.removed.activity)
end

---Turns the edits of the entities that a patch brings back into ones that create them as they were, with what play had
---added to them.
---@param made Patch
---@param edits Edit[] The patch's edits of entities.
---@return Edit[] edits, any[] activities What is to be resumed once the entities exist.
function revival.of_entities(made, edits)
  local edit_of, is_revived, all, activities = {}, {}, {}, {}
  for _, edit in ipairs(made.revived.entity[1] and edits or {}) do
    edit_of[edit.object] = edit
  end
  local queue = table.move(made.revived.entity, 1, #made.revived.entity, 1, {})
  for _, entity in ipairs(queue) do
    local taken = not entities.slot_of(entity) and undo.find_entity(entity)
    if taken then
      local own, edit = view.translated(taken.view, {}), edit_of[entity]
      for key in pairs(edit and edit.keys or {}) do
        own[key] = edit.new[key]
      end
      is_revived[entity], all[#all + 1] =
        true, { object = entity, kind = "entity", new = own, keys = view.differences({}, own) }
      for _, child in ipairs(taken.children) do
        queue[#queue + 1] = not made.base.views[child] and child or nil
      end
      table.move(taken.activities, 1, #taken.activities, #activities + 1, activities)
    end
  end
  for _, edit in ipairs(edits) do
    all[#all + 1] = not is_revived[edit.object] and edit or nil
  end
  return all, activities
end

---@param made Patch
---@param of_entities any[] The listeners and run ids of the entities that it has brought back.
function revival.resume_activities(made, of_entities)
  local is_built = {}
  for _, subject in ipairs(made.base.dropped and made.base.dropped.lists.activity or {}) do
    is_built[handle.inside(subject)] = true
  end
  for _, subject in ipairs(made.revived.activity) do
    undo.resume_activity(handle.inside(subject))
  end
  for _, inside in ipairs(of_entities) do
    if not is_built[inside] then
      undo.resume_activity(inside)
    end
  end
end

return revival
