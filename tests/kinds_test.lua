-- What every kind of entity must do. A new kind or property is tested here as soon as it is in `ms` and in
-- docs/api/moonstage.lua.

local kinds = require("kinds")
local ms = require("moonstage")

-- Names that the engine uses in an entity's private state, and that are no property.
local PRIVATE =
  [[aim_x aim_y aim_zoom caret composition caret_clings dragged_by finger first_x first_y fitted_height
  fitted_width goal_x hovered_tab is_carried is_editing is_hovered is_of_inventory is_pressed is_steered is_target
  is_wheeled is_widget jolt last_edit made_by overflow part_count redos rest selection_anchor spawned_objects target
  text_scroll undos wants_showing]]

local function set(names)
  local members = {}
  for name in names:gmatch("%S+") do
    members[name] = true
  end
  return members
end

-- Properties that a class's field of the same name hides, because a released game may have such a field.
local HIDDEN_BY_FIELDS = set(
  [[on_click on_change on_submit on_drop item is_open selected_text tilt_x tilt_y time_scale transient ambient ambient_red
  ambient_green ambient_blue listener without safe_area]]
)
local HIDDEN_ON_TILEMAPS =
  set("tiles columns rows tile_width tile_height layers terrains solid opaque sorted")
local HIDDEN_ON_OLDER_WIDGETS = set("grow tooltip accepts icon payload lines justify wrap columns horizontal")
local OLDER_WIDGETS = set("button toggle slider progress_bar text_field row column list stick touch_button")

local NOT_SAVED = set("on_click on_change on_submit on_drop transient")

-- Kinds that are hit all over their box, even where they draw nothing.
local HIT_AS_A_BOX =
  set("canvas column entity grid inventory label layer light list row scene stick tabs text touch_button")

---Fails with advice for whoever is adding a kind.
local function insist(holds, ...)
  expect(not holds and string.format(...) or nil).to_be(nil)
end

local function same(a, b)
  return pcall(expect(a).to_equal, b)
end

---Sets a property to another value than it has, and returns the statement that does so. Nothing if it is read-only.
local function change(subject, key, choices)
  local before = subject[key]
  for _, value in ipairs(table.move(kinds.VALUES, 1, #kinds.VALUES, #choices + 1, choices)) do
    local statement = string.format("subject.%s = %s", key, value)
    local is_set, problem = pcall(kinds.play, statement)
    if is_set and not same(subject[key], before) then
      return statement
    elseif not is_set and problem:find("read%-only") then
      return nil
    end
  end
  error("no value in tests/kinds.lua changes " .. key .. "; add one to VALUES")
end

local function read(subject, key)
  return key == "body" and subject.body and subject.body.mass or subject[key]
end

local function spawn(name)
  return kinds.play("subject = " .. kinds.example(name) .. " return subject")
end

---Free slots are reused oldest first, so this uses up those that are ahead in the queue.
local function spawn_in_slot(t, name, slot)
  for _ = 1, 2000 do
    local subject = spawn(name)
    if rawget(subject, 0) == slot then
      return subject
    end
    subject:destroy()
    t:step(1, 0)
  end
  error("the slot was never reused")
end

before_each(kinds.install)

for _, name in ipairs(kinds.NAMES) do
  local is_fixture = name == "scene" or name == "camera"
  local make = "local subject = " .. kinds.example(name) .. "  scope.subject = subject\n"

  describe("the kind " .. name, function()
    it("has each property in the checksum", function(t)
      for key, choices in pairs(kinds.properties_to_try(t, name)) do
        local subject = spawn(name)
        local hash = t:hash()
        insist(
          not change(subject, key, choices) or t:hash() ~= hash,
          "%s is not in the checksum; keep it in a column or in the private state",
          key
        )
      end
    end)

    it("takes an edit of each property as if it had been made that way, and its undoing", function(t)
      for key, choices in pairs(kinds.properties_to_try(t, name)) do
        kinds.edit(t, "")
        local subject = spawn(name)
        local plain, statement = kinds.observe(t, subject), change(subject, key, choices)
        local changed = statement and kinds.observe(t, subject)
        ms.director.replace("main")
        t:step()
        for _, stage in ipairs(statement and { "added", "undone", "changed" } or {}) do
          kinds.edit(t, make .. (stage == "undone" and "" or statement))
          insist(
            kinds.observe(t, _G.scope.subject) == (stage == "undone" and plain or changed),
            "the entity is wrong after a reload has %s `%s`; `refresh` must send Rust all of the private state",
            stage,
            statement
          )
        end
      end
    end)

    it("is hit where it is drawn, and nowhere else", function(t)
      local subject, drawn, missed, phantom = spawn(name), 0, 0, 0
      t:step()
      kinds.each_point(function(x, y)
        local is_drawn = math.max(select(1, t:pixel(x, y)), (select(3, t:pixel(x, y)))) > 0
        local is_hit = subject:contains(x + 0.5, y + 0.5)
        drawn = drawn + (is_drawn and 1 or 0)
        missed = missed + (is_drawn and not is_hit and 1 or 0)
        phantom = phantom + (is_hit and not is_drawn and 1 or 0)
      end)
      -- Anti-aliased edges and joins reach a little further.
      insist(missed <= drawn / 4, "the hit shape is too small; check the kind's `Geometry`")
      insist(
        phantom <= drawn / 10 or HIT_AS_A_BOX[name],
        "the hit shape is too large; check the kind's `Geometry`, or add the kind to HIT_AS_A_BOX"
      )
      expect(subject:contains(500, 500)).to_be_false()
    end)

    it("answers or refuses every kind's methods, even with no properties", function(t)
      local can_be_bare, bare = pcall(ms[name] or error, {})
      local subjects = { spawn(name), can_be_bare and bare or nil }
      for _, other in ipairs(kinds.NAMES) do
        for _, method in ipairs(select(2, kinds.members(t, other))) do
          for _, subject in ipairs(method ~= "destroy" and subjects or {}) do
            for _, arguments in ipairs { {}, { 1, 1, 1, 1 }, { "ground", 0, 0, 1 }, { {} } } do
              local works, problem = pcall(function()
                return ((ms[other] or t.scene.camera)[method](subject, unpack(arguments)))
              end)
              expect(not works and problem or "tests/kinds_test.lua").to_match("^tests/kinds_test.lua")
              expect(not works and problem or "").never.to_contain("engine failed")
            end
          end
        end
      end
      t:step()
    end)

    if is_fixture then
      return
    end

    it("lets a class give each property a default", function(t)
      for key in pairs(kinds.properties_to_try(t, name)) do
        -- A field would take any value, and a property checks it.
        local is_field = pcall(function()
          ms[name]:extend { [key] = coroutine.running() } {}
        end)
        local hidden = name == "tilemap" and HIDDEN_ON_TILEMAPS
          or OLDER_WIDGETS[name] and HIDDEN_ON_OLDER_WIDGETS
          or {}
        insist(
          is_field == (HIDDEN_BY_FIELDS[key] or hidden[key] or false),
          "%s must be in one of the kind's `defaultable` and this file's HIDDEN_BY_FIELDS",
          key
        )
      end
    end)

    it("comes back from a saved game with each property", function(t)
      for key, choices in pairs(kinds.properties_to_try(t, name)) do
        local subject = spawn(name)
        local statement = not NOT_SAVED[key] and change(subject, key, choices)
        if statement then
          local seen, value = kinds.observe(t, subject), read(subject, key)
          subject.name = subject.name or "subject"
          local own_name = subject.name
          ms.save.set("game", ms.save.capture(t.scene))
          subject:destroy()
          expect(ms.save.restore(t.scene, ms.save.get("game"))).to_equal {}
          subject = t.scene:find(own_name)
          insist(
            kinds.observe(t, subject) == seen and same(read(subject, key), value),
            "a save loses `%s`",
            statement
          )
        end
        subject:destroy()
      end
    end)

    it("goes back to a saved game from each property", function(t)
      for key, choices in pairs(kinds.properties_to_try(t, name)) do
        local subject = spawn(name)
        local seen, value, data = kinds.observe(t, subject), read(subject, key), ms.save.capture(subject)
        -- A root keeps its name, and a joint those of its bodies that a save cannot name.
        local is_kept = NOT_SAVED[key] or key == "name" or key == "a" or key == "b"
        local statement = not is_kept and change(subject, key, choices)
        expect(ms.save.restore(subject, data)).to_equal {}
        insist(
          kinds.observe(t, subject) == seen and same(read(subject, key), value),
          "`%s` outlasts a restore",
          statement
        )
        subject:destroy()
      end
    end)

    it("leaves nothing behind in its slot", function(t)
      local blank, first = kinds.observe(t), spawn(name)
      local plain = kinds.observe(t, first)
      for _, kind in ipairs { name, "entity" } do
        for key, choices in pairs((kinds.members(t, kind))) do
          pcall(change, first, key, choices)
        end
      end
      t:step()
      local slot = rawget(first, 0)
      first:destroy()
      insist(kinds.observe(t) == blank, "something is still drawn")
      insist(
        kinds.observe(t, spawn_in_slot(t, name, slot)) == plain,
        "the slot's next entity inherits something; free it in `Components::remove`"
      )
    end)

    it("shows no private state, and leaves a class's fields alone whatever their names", function(t)
      local plain, fields = spawn(name), {}
      local properties, common = kinds.members(t, name), kinds.members(t, "entity")
      local function observe(subject)
        -- Each of these makes the engine read the private state again.
        for key in pairs(properties) do
          pcall(kinds.play, string.format("subject.%s = subject.%s", key, key))
        end
        return kinds.observe(t, subject)
      end
      local picture = observe(plain)
      local names = PRIVATE
      for _, other in ipairs(kinds.NAMES) do
        for key in pairs((kinds.members(t, other))) do
          names = names .. " " .. key
        end
      end
      for key in names:gmatch("%S+") do
        if not properties[key] and not common[key] and not ms[name][key] then
          expect({ key, plain[key] }).to_equal { key }
          fields[key] = "default"
        end
      end
      plain:destroy()
      _G.scope.ms = setmetatable({ [name] = ms[name]:extend(fields) }, { __index = ms })
      local subject = spawn(name)
      for key in pairs(fields) do
        subject[key] = "mine"
      end
      expect(observe(subject) == picture).to_be_true()
      for key in pairs(fields) do
        expect({ key, subject[key] }).to_equal { key, "mine" }
      end
    end)
  end)
end
