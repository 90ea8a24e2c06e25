-- The tour's assets. Every stop asks for the same ones, so they load once.

---@param load ms.Load
---@return table
return function(load)
  return {
    sky = load.image("sky.png"),
    moon = load.image("moon.png"),
    cloud = load.image("cloud.png"),
    mountains = load.image("mountains.png"),
    forest = load.image("forest.png"),
    meadow = load.image("meadow.png"),
    pine = load.image("pine.png"),
    glow = load.image("glow.png"),
    ring = load.image("ring.png"),
    sparkle = load.image("sparkle.png"),
    star = load.image("star.png"),
    trail = load.image("trail.png"),
    crate = load.image("crate.svg", { width = 80 }),
    spirit = load.sheet("spirit.png", { columns = 8, rows = 2 }),
    lake = load.effect("lake.wgsl"),
  }
end
