### This translation was written by a language model, and has not been reviewed by a native speaker.

language-name = Deutsch

## Title

title = Emberfall
new-game = Neues Spiel
continue = Fortsetzen
settings = Einstellungen
scores = Bestenliste
quit = Beenden
back = Zurück

## Pause

paused = Pause
resume = Weiterspielen
to-title = Zum Hauptmenü

## Settings

tab-general = Allgemein
tab-sound = Ton
tab-controls = Steuerung
setting-language = Sprache
setting-full-screen = Vollbild
setting-window-size = Fenstergröße
setting-monitor = Bildschirm
setting-rumble = Vibration
volume-master = Gesamtlautstärke
volume-music = Musik
volume-effects = Effekte
monitor-number = Bildschirm { $number }
device-keyboard = Tastatur
device-pad = Gamepad
press-keyboard = Taste drücken
press-pad = Knopf drücken
binding-hint = Auswählen und dann die neue Taste drücken. Escape bricht ab.
control-none = Nicht belegt
restore-defaults = Standard wiederherstellen
tip-rumble = Das Gamepad vibriert, wenn du getroffen wirst.
tip-window-size = Gilt, wenn das Vollbild aus ist.
tip-restore-defaults = Setzt alle Tasten und Knöpfe zurück.

## Actions

action-attack = Angreifen
action-use = Reden, benutzen
action-dash = Ausweichen
action-bag = Beutel
action-pause = Pause
action-walk-up = Nach oben
action-walk-down = Nach unten
action-walk-left = Nach links
action-walk-right = Nach rechts

## Key names

control-space = Leertaste
control-enter = Eingabe
control-left_shift = Umschalt links
control-up = Pfeil hoch
control-down = Pfeil runter
control-left = Pfeil links
control-right = Pfeil rechts
control-pad_up = Steuerkreuz hoch
control-pad_down = Steuerkreuz runter
control-pad_left = Steuerkreuz links
control-pad_right = Steuerkreuz rechts

## Credits

credits = Mitwirkende
credits-text =
    Emberfall ist ein Beispielspiel für Moonstage.
    Seine Bilder und Klänge wurden mit Code erzeugt.
    Die Übersetzungen hat ein Sprachmodell geschrieben.
credits-fonts =
    Die Schriften sind M PLUS 2 und Noto Sans Arabic.
    Beide stehen unter der SIL Open Font License 1.1.
credits-thanks = Danke fürs Spielen!
font-licence = Lizenz der Schriften lesen

## Hints and prompts. The variables, apart from $verb, are the names of keys.

controls-hint = { $attack }: Schwert     { $use }: reden, benutzen     { $dash }: ausweichen     { $bag }: Beutel     { $pause }: Pause
pointer-hint = Maus: halten zum Gehen, Klick zum Benutzen, Rechtsklick zum Schlagen, Doppelklick zum Ausweichen
prompt = { $key }: { $verb }
verb-talk = Reden
verb-read = Lesen
verb-open = Öffnen
verb-pull = Ziehen
verb-rest = Rasten
verb-take = Nehmen
verb-light = Entzünden

## Places and goals

place-village = Emberfall
place-pass = Der Pass
place-cave = Die Gluthöhle
goal-elder = Finde die Älteste am Leuchtfeuer
goal-ember = Hole die Glut aus der Höhle im Osten
goal-beacon = Bring die Glut zum Leuchtfeuer
guardian-name = Der Wächter

## News

news-rested = Gerastet und gespeichert
news-gate-opens = Das Tor öffnet sich rumpelnd
news-new-heart = Ein Herz mehr!
news-took-ember = Die Glut ist dein. Eine Treppe erscheint!
news-fallen = Die Dunkelheit umfängt dich...
news-found = Gefunden: { $item }
news-bag-full = Dein Beutel ist voll

## Dialogue, with markup

elder-name = Älteste Maren
elder-1 = Das Leuchtfeuer ist erloschen, und bald ist es [shake]Nacht[/shake].
elder-2 = Sein Feuer kam von einer [ember] [gold]Glut[/gold], tief in der Höhle hinter dem Pass.
elder-3 = Nimm diese Fackel und das [sword] [gold]Schwert[/gold]. Geh über die Brücke und bring die Glut heim.
elder-ember-1 = Nach Osten, über die Brücke. Und wenn etwas [big]Großes[/big] die Fäuste hebt, [gold]weich aus[/gold]!
elder-beacon-1 = [big]Du hast sie![/big] Schnell, Kind, leg sie ins [gold]Leuchtfeuer[/gold].
tobin-name = Tobin
tobin-1 = Ohne das Leuchtfeuer [shake]erfrieren[/shake] meine Kürbisse.
tobin-2 = Das alte Tor am Pass? Such zwischen den Kiefern nach einem [gold]Hebel[/gold].
wren-name = Wren
wren-1 = Raste an einem [gold]Lagerfeuer[/gold], bevor du hineingehst. [heart]
wren-2 = Was auch geschieht, dort wachst du wieder auf.
pip-name = Pip
pip-1 = Ich habe Flügel in der Höhle gehört. [wave]Ganz viele Flügel![/wave]
pip-2 = Am Wasserfall steht eine [gold]Truhe[/gold]. [coin] Ich habe nicht hineingeguckt.
sign-village-1 = Nach Osten: der Pass und die [gold]Gluthöhle[/gold].
sign-pass-1 = Das Tor ist nach Sonnenuntergang geschlossen zu halten.
unarmed-1 = Mit leeren Händen gehe ich nicht zum Pass. Ich sollte erst zur [gold]Ältesten[/gold].
cold-beacon-1 = Das Leuchtfeuer ist kalt. Es braucht eine [ember] [gold]Glut[/gold].
guarded-ember-1 = Die Glut rührt sich nicht, solange ihr [shake]Wächter[/shake] steht.

## The bag

bag-title = Beutel
bag-worn = Angelegt
bag-worn-empty = Lege ein Amulett oder einen Ring hierher.
bag-hint = Ziehen zum Verschieben, auswählen zum Benutzen.
item-sword = Schwert
item-sword-description = Die alte Klinge der Ältesten, noch immer scharf.
item-potion = Roter Trank
item-potion-description = Füllt Herzen auf. Schmeckt nach Kirschen.
item-ember = Glut
item-ember-description = Sie erkaltet nie. Das Leuchtfeuer wartet.
item-jelly = Schleimgelee
item-jelly-description = Kalt, klebrig, und es wackelt noch.
item-wing = Fledermausflügel
item-wing-description = Dünn wie Papier. Pip hatte recht.
item-charm = Schutzamulett
item-charm-description = Trage es, um weniger Schaden zu nehmen.
item-ring = Ring der Eile
item-ring-description = Trage ihn, um schneller zu gehen.

## The ending

ending-title = Das Leuchtfeuer brennt wieder
ending-tally =
    Heute Nacht ist es warm in Emberfall, { $name }. { $coins ->
        [0] Du hast keine Münzen gefunden.
        [one] Du hast eine Münze gefunden.
       *[other] Du hast { $coins } Münzen gefunden.
    }
ending-time = Zeit: { $time }
default-name = Wanderer
name-placeholder = Dein Name
send-score = Ergebnis senden

## The score board

scores-title = Bestenliste
scores-rank = Platz
scores-name = Name
scores-coins = Münzen
scores-time = Zeit
scores-loading = Wird geladen...
scores-empty = Noch keine Einträge. Mach den Anfang!
scores-offline = Der Server ist nicht erreichbar.
scores-retry = Erneut versuchen
scores-local = Du siehst nur die Ergebnisse dieses Computers.
