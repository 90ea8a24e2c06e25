-- The assets. Every scene asks for the same ones, so they load once.

---@param load ms.Load
---@return table
return function(load)
  return {
    dusk = load.image("dusk.svg", { width = 1600 }),
    brick = load.sheet("brick.svg", { columns = 2, width = 232 }),
    paddle = load.image("paddle.svg", { width = 240 }),
    glow = load.image("glow.svg"),
    shard = load.image("shard.svg"),
    bounce = load.sound("bounce.wav"),
    shatter = load.sound("shatter.wav"),
    miss = load.sound("miss.wav"),
    clear = load.sound("clear.wav"),
    theme = load.music("theme.mod"),
  }
end
