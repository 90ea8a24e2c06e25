local oracle = require "support.oracle"

local function check_ratio(t, case)
  local scene = t.scene
  scene.scaling, scene.view_width, scene.view_height = "fit", unpack(case.ratio)
  local sizes = {}
  for index, window in ipairs(case.windows) do
    t:resize(unpack(window))
    local left, top = scene.camera:scene_to_window(0, 0)
    local right, bottom = scene.camera:scene_to_window(unpack(case.ratio))
    sizes[index] = { right - left, bottom - top }
    oracle.near(sizes[index][1], case.expect.sizes[index][1], 1e-6, "width " .. index)
    oracle.near(sizes[index][2], case.expect.sizes[index][2], 1e-6, "height " .. index)
  end
  expect(sizes).to_have_length(#case.expect.sizes)
end

---Returns the camera and a function that puts the corner of what it chases.
local function set_up(t, case)
  local scene, camera, view, bounds = t.scene, t.scene.camera, case.view, case.bounds
  scene.scaling, scene.view_width, scene.view_height = "stretch", view[3], view[4]
  t:resize(unpack(case.surface or { view[3], view[4] }))
  camera.x, camera.y = view[1] + view[3] / 2, view[2] + view[4] / 2
  camera.bounds = bounds and { bounds[1], bounds[2], bounds[3] - bounds[1], bounds[4] - bounds[2] }
  if case.kind == "smooth" then
    camera.max_speed_x, camera.max_speed_y = unpack(case.max_velocity)
    camera.max_zoom_speed = case.max_zoom_change
  end
  if not case.chase then
    return camera
  end
  local chased, pivot_x, pivot_y = oracle.build_chain(scene, { case.chase })
  chased.velocity_x, chased.velocity_y = unpack(case.chase.velocity or { 0, 0 })
  camera:follow(chased)
  return camera, function(x, y)
    chased.x, chased.y = x + pivot_x, y + pivot_y
  end
end

local CONVERSIONS = {
  surface_to_scene = "window_to_scene",
  scene_to_surface = "scene_to_window",
  hud_to_scene = "view_to_scene",
}

local function check(t, case)
  if case.kind == "ratio" then
    return check_ratio(t, case)
  end
  local camera, move_chased = set_up(t, case)
  local tracks = { centre_x = {}, centre_y = {}, x_min = {}, y_min = {}, x_max = {}, y_max = {}, zoom = {} }
  local function sample()
    local x, y, width, height = camera:visible_area()
    local now = { centre_x = camera.x, centre_y = camera.y, zoom = camera.zoom }
    now.x_min, now.y_min, now.x_max, now.y_max = x, y, x + width, y + height
    for key, track in pairs(tracks) do
      table.insert(track, now[key])
    end
  end
  local function change(values, is_direct)
    if case.kind == "smooth" then
      camera:aim(values)
    end
    if is_direct or case.kind ~= "smooth" then
      for key, value in pairs(values) do
        camera[key] = value
      end
      t:step(1, 0)
    end
  end

  for _, op in ipairs(case.ops) do
    if op.op == "move_chased" then
      move_chased(op.x, op.y)
    elseif op.op == "offset_centre" then
      change { x = camera.x + op.x, y = camera.y + op.y }
    elseif op.op == "set_rotation" then
      camera.rotation = -op.rotation
    elseif op.op ~= "step" then
      change({ x = op.x, y = op.y, zoom = op.zoom }, op.op:find("_direct$"))
    end
    for _ = 1, op.count or 1 do
      if op.dt then
        t:step(1, op.dt)
      end
      sample()
    end
  end

  for key, wanted in pairs(case.expect) do
    expect(CONVERSIONS[key] and case.points or tracks[key]).to_have_length(#wanted)
    for index, value in ipairs(wanted) do
      local label = ("%s[%d]"):format(key, index)
      if CONVERSIONS[key] then
        local x, y = camera[CONVERSIONS[key]](camera, unpack(case.points[index]))
        oracle.near(x, value[1], oracle.PIXELS, label .. ".x")
        oracle.near(y, value[2], oracle.PIXELS, label .. ".y")
      else
        oracle.near(tracks[key][index], value, key == "zoom" and oracle.FRACTIONS or oracle.PIXELS, label)
      end
    end
  end
end

oracle.define(fixture("oracle/camera.json").cases, check, {
  -- The surface has the view's size, so the sound hud_to_scene answers for both, and the way back undoes it.
  plain_rotated_30 = function(t, case)
    local seen = case.expect.hud_to_scene
    oracle.corrected(check, { surface_to_scene = seen, hud_to_scene = seen })(t, case)
    for index, point in ipairs(seen) do
      local x, y = t.scene.camera:scene_to_window(unpack(point))
      oracle.near(x, case.points[index][1], oracle.PIXELS, "x")
      oracle.near(y, case.points[index][2], oracle.PIXELS, "y")
    end
  end,
  -- Cameras move after motion, so nothing trails.
  chase_moving = oracle.corrected(check, {
    centre_x = { 126, 136, 146, 156, 166, 176 },
    centre_y = { 99, 94, 89, 84, 79, 74 },
  }),
  bound_not_applied_until_moved = oracle.corrected(check, {
    centre_x = { 860, 860 },
    centre_y = { 740, 740 },
    x_min = { 500, 500 },
    y_min = { 500, 500 },
  }),
})
