-- Every asset. They are small, so each scene asks for them all, and they load only once.
local CRISP = { filter = "nearest" }

local assets = {}

---@param load ms.Load
---@return platformer.Assets
function assets.load(load)
  ---@class platformer.Assets
  local res = {
    levels = {
      load.tilemap("maps/meadow/level.tmx", CRISP),
      load.tilemap("maps/wood/level.tmx", CRISP),
      load.tilemap("maps/peak/level.tmx", CRISP),
    },
    fox = load.sheet("images/fox.json", CRISP),
    things = load.sheet("images/things.json", CRISP),
    flag = load.sheet("images/flag.png", { columns = 4, filter = "nearest" }),
    lift = load.image("images/lift.png", CRISP),
    glow = load.image("images/glow.png", CRISP),
    logo = load.image("images/logo.png", CRISP),
    font = load.font("images/font.fnt", CRISP),
    theme = load.music("sounds/theme.ogg"),
    sounds = {
      bounce = load.sound("sounds/bounce.ogg"),
      chime = load.sound("sounds/chime.ogg"),
      click = load.sound("sounds/click.ogg"),
      defeat = load.sound("sounds/defeat.ogg"),
      fanfare = load.sound("sounds/fanfare.ogg"),
      gem = load.sound("sounds/gem.ogg"),
      hurt = load.sound("sounds/hurt.ogg"),
      jump = load.sound("sounds/jump.ogg"),
      splash = load.sound("sounds/splash.ogg"),
      stomp = load.sound("sounds/stomp.ogg"),
    },
  }
  return res
end

return assets
