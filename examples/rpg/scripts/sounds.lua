-- Every sound. tools/make_sounds.py writes the files.
local ms = require "moonstage"

return {
  chest = ms.load.sound("sounds/chest.ogg"),
  coin = ms.load.sound("sounds/coin.ogg"),
  drip = ms.load.sound("sounds/drip.ogg"),
  fire = ms.load.sound("sounds/fire.ogg"),
  flutter = ms.load.sound("sounds/flutter.ogg"),
  gate = ms.load.sound("sounds/gate.ogg"),
  growl = ms.load.sound("sounds/growl.ogg"),
  hit = ms.load.sound("sounds/hit.ogg"),
  hurt = ms.load.sound("sounds/hurt.ogg"),
  lever = ms.load.sound("sounds/lever.ogg"),
  save = ms.load.sound("sounds/save.ogg"),
  slam = ms.load.sound("sounds/slam.ogg"),
  squish = ms.load.sound("sounds/squish.ogg"),
  step_grass = ms.load.sound("sounds/step_grass.ogg"),
  step_stone = ms.load.sound("sounds/step_stone.ogg"),
  swing = ms.load.sound("sounds/swing.ogg"),
  talk = ms.load.sound("sounds/talk.ogg"),
  vanish = ms.load.sound("sounds/vanish.ogg"),
  victory = ms.load.sound("sounds/victory.ogg"),
  cave_music = ms.load.music("sounds/cave.ogg"),
  village_music = ms.load.music("sounds/village.ogg"),
}
