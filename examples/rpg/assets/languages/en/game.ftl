### All that the player reads. Run tools/make_fonts.py after a change, since the fonts hold few spare letters.
### Dialogue may use [gold], [big], [wave] and [shake], and the icons [coin], [heart], [ember] and [sword].

language-name = English

## Title

title = Emberfall
new-game = New game
continue = Continue
settings = Settings
scores = Scores
quit = Quit
back = Back

## Pause

paused = Paused
resume = Resume
to-title = Back to the title

## Settings

tab-general = General
tab-sound = Sound
tab-controls = Controls
setting-language = Language
setting-full-screen = Full screen
setting-window-size = Window size
setting-monitor = Monitor
setting-rumble = Rumble
volume-master = Master volume
volume-music = Music
volume-effects = Effects
monitor-number = Monitor { $number }
device-keyboard = Keyboard
device-pad = Gamepad
press-keyboard = Press a key
press-pad = Press a button
binding-hint = Select one, then press its new key or button. Escape cancels.
control-none = None
restore-defaults = Restore defaults
tip-rumble = The gamepad shakes when a blow lands.
tip-window-size = Applies when full screen is off.
tip-restore-defaults = Puts every key and button back as it was.

## Actions

action-attack = Attack
action-use = Talk, use
action-dash = Dash
action-bag = Bag
action-pause = Pause
action-walk-up = Walk up
action-walk-down = Walk down
action-walk-left = Walk left
action-walk-right = Walk right

## Credits

credits = Credits
credits-text =
    Emberfall is an example game for Moonstage.
    Its pictures and sounds were made with code.
    The translations were written by a language model.
credits-fonts =
    The fonts are M PLUS 2 and Noto Sans Arabic.
    Both are used under the SIL Open Font License 1.1.
credits-thanks = Thank you for playing!
font-licence = Read the font licence

## Hints and prompts. The variables, apart from $verb, are the names of keys.

controls-hint = { $attack }: sword     { $use }: talk, use     { $dash }: dash     { $bag }: bag     { $pause }: pause
pointer-hint = Mouse: hold to walk, click to use or strike, right-click to swing, double-click to dash
prompt = { $key }: { $verb }
verb-talk = Talk
verb-read = Read
verb-open = Open
verb-pull = Pull
verb-rest = Rest
verb-take = Take
verb-light = Light

## Places and goals

place-village = Emberfall
place-pass = The Pass
place-cave = The Ember Cave
goal-elder = Find the elder by the beacon
goal-ember = Fetch the ember from the cave in the east
goal-beacon = Bring the ember to the beacon
guardian-name = The Guardian

## News

news-rested = Rested and saved
news-gate-opens = The gate rumbles open
news-new-heart = One more heart!
news-took-ember = The ember is yours. A stair opens!
news-fallen = The dark closes in...
news-found = Found: { $item }
news-bag-full = Your bag is full

## Dialogue, with markup

elder-name = Elder Maren
elder-1 = The beacon has gone out, and [shake]night[/shake] is almost here.
elder-2 = Its fire came from an [ember] [gold]ember[/gold], deep in the cave beyond the pass.
elder-3 = Take this torch and [sword] [gold]sword[/gold]. Cross the bridge, and bring the ember home.
elder-ember-1 = East, over the bridge. And when something [big]big[/big] raises its fists, [gold]dash[/gold]!
elder-beacon-1 = [big]You have it![/big] Quick, child, set it in the [gold]beacon[/gold].
tobin-name = Tobin
tobin-1 = My pumpkins will [shake]freeze[/shake] without the beacon.
tobin-2 = The old gate in the pass? Look for a [gold]lever[/gold] among the pines.
wren-name = Wren
wren-1 = Rest at a [gold]campfire[/gold] before you go in. [heart]
wren-2 = Whatever happens, you will wake beside it.
pip-name = Pip
pip-1 = I heard wings in the cave. [wave]Lots of wings![/wave]
pip-2 = There is a [gold]chest[/gold] by the waterfall. [coin] I did not peek.
sign-village-1 = East: the pass, and the [gold]Ember Cave[/gold].
sign-pass-1 = Keep the gate shut after dusk.
unarmed-1 = The pass is no place for empty hands. I should see the [gold]elder[/gold] first.
cold-beacon-1 = The beacon is cold. It needs an [ember] [gold]ember[/gold].
guarded-ember-1 = The ember will not move while its [shake]guardian[/shake] stands.

## The bag

bag-title = Bag
bag-worn = Worn
bag-worn-empty = Put a charm or a ring here to wear it.
bag-hint = Drag an item to move it. Select it to use it.
item-sword = Sword
item-sword-description = The elder's old blade, and still sharp.
item-potion = Red potion
item-potion-description = Restores your hearts. Tastes of cherries.
item-ember = Ember
item-ember-description = It never cools. The beacon is waiting.
item-jelly = Slime jelly
item-jelly-description = Cold, sticky and still wobbling.
item-wing = Bat wing
item-wing-description = Thin as paper. Pip was right.
item-charm = Warding charm
item-charm-description = Wear it to take less damage.
item-ring = Swift ring
item-ring-description = Wear it to walk faster.

## The ending

ending-title = The beacon burns again
ending-tally =
    Emberfall will be warm tonight, { $name }. { $coins ->
        [0] You found no coins.
        [one] You found { $coins } coin.
       *[other] You found { $coins } coins.
    }
ending-time = Time: { $time }
default-name = Traveller
name-placeholder = Your name
send-score = Send score

## The score board

scores-title = Best scores
scores-rank = Rank
scores-name = Name
scores-coins = Coins
scores-time = Time
scores-loading = Loading...
scores-empty = No scores yet. Be the first!
scores-offline = The score server could not be reached.
scores-retry = Try again
scores-local = Only this computer's scores are shown.
