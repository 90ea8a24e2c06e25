-- The stops of the tour, and the edits that each suggests. tests/edits_test.lua holds every line number to its file.

---@class showcase.Edit
---@field line integer
---@field name string The constant on that line.
---@field from number|string
---@field to number|string
---@field effect string

---@class showcase.Stop
---@field module string
---@field title string
---@field controls string
---@field edits showcase.Edit[]

---@type showcase.Stop[] The first is the menu.
return {
  {
    module = "main",
    title = "Menu",
    controls = "Choose a stop with the arrow keys, a pad or the pointer",
    edits = {
      { line = 2, name = "MOON_SIZE", from = 1, to = 1.8, effect = "The moon draws near" },
      { line = 3, name = "TITLE", from = "Moonstage", to = "My game", effect = "The title is yours" },
    },
  },
  {
    module = "stops.starfall",
    title = "Starfall",
    controls = "Steer with the arrow keys or the pointer",
    edits = {
      { line = 2, name = "STARS_AT_ONCE", from = 1, to = 6, effect = "A storm, and your score stays" },
      { line = 3, name = "FALL_SPEED", from = 170, to = 60, effect = "New stars drift down" },
    },
  },
  {
    module = "stops.physics",
    title = "Physics",
    controls = "Drag anything, or press Space for a crate",
    edits = {
      { line = 2, name = "GRAVITY", from = 980, to = -60, effect = "Everything floats from where it lies" },
      { line = 3, name = "ROPE_LENGTH", from = 390, to = 220, effect = "The moon is hauled up on its rope" },
    },
  },
  {
    module = "stops.particles",
    title = "Particles",
    controls = "Click or press Space for a firework",
    edits = {
      { line = 2, name = "FLAME", from = "#ff6a14", to = "#1470ff", effect = "The fire burns blue" },
      { line = 3, name = "WIND", from = 0, to = 300, effect = "A gale takes the sparks in flight" },
    },
  },
  {
    module = "stops.lighting",
    title = "Light and shaders",
    controls = "Lead the lantern with the arrow keys or the pointer",
    edits = {
      { line = 2, name = "DARKNESS", from = "#34346a", to = "#ffc8a0", effect = "Dawn breaks" },
      { line = 3, name = "RIPPLE", from = 4, to = 30, effect = "The lake's shader gets rough" },
    },
  },
  {
    module = "stops.text",
    title = "Text",
    controls = "Click or press Space for the next page",
    edits = {
      {
        line = 2,
        name = "HEADLINE",
        from = "Good evening",
        to = "Hello, world!",
        effect = "New letters join the wave",
      },
      { line = 3, name = "INK", from = "#ffd95e", to = "#7fffc4", effect = "New ink, on the same page" },
    },
  },
  {
    module = "stops.modifiers",
    title = "Modifiers",
    controls = "Click or press Space to jump",
    edits = {
      {
        line = 2,
        name = "EASE",
        from = "bounce_out",
        to = "elastic_out",
        effect = "The gold star changes its curve",
      },
      { line = 3, name = "SECONDS", from = 2, to = 5, effect = "The race slows, and does not restart" },
    },
  },
  {
    module = "stops.widgets",
    title = "Widgets",
    controls = "Use the arrow keys, a pad or the pointer",
    edits = {
      {
        line = 2,
        name = "ACCENT",
        from = "#ff9ad5",
        to = "#5cf2a0",
        effect = "A new colour, and your choices stay",
      },
      { line = 3, name = "CORNERS", from = 8, to = 22, effect = "Every widget is rounded" },
    },
  },
}
