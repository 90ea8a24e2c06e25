-- Every sound. tools/make_sounds.py writes the files.
local ms = require("moonstage")

return {
  blast = ms.load.sound("sounds/blast.wav"),
  click = ms.load.sound("sounds/click.wav"),
  flare = ms.load.sound("sounds/flare.wav"),
  hurt = ms.load.sound("sounds/hurt.wav"),
  pearl = ms.load.sound("sounds/pearl.wav"),
  pop = ms.load.sound("sounds/pop.wav"),
  shot = ms.load.sound("sounds/shot.wav"),
  sonar = ms.load.sound("sounds/sonar.wav"),
  upgrade = ms.load.sound("sounds/upgrade.wav"),
  angler_music = ms.load.music("sounds/angler.mod"),
  dive_music = ms.load.music("sounds/dive.mod"),
}
