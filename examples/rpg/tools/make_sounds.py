"""Writes the sounds and the music. It needs NumPy, and ffmpeg with libvorbis."""

import subprocess
from pathlib import Path

import numpy as np

FOLDER = Path(__file__).resolve().parent.parent / "assets/sounds"
RATE, TAU = 22050, 2 * np.pi
random = np.random.default_rng(1)


def clock(seconds):
    return np.arange(round(seconds * RATE)) / RATE


def fade(wave, attack=0.003, power=2):
    t = np.arange(len(wave))
    return wave * np.minimum(t / (attack * RATE), 1) * (1 - t / len(wave)) ** power


def hiss(seconds, centre, octaves=1):
    """A band of noise, which loops without a seam."""
    n = len(clock(seconds))
    band = np.exp(-((np.log2((np.fft.rfftfreq(n, 1 / RATE) + 1) / centre) / octaves) ** 2))
    wave = np.fft.irfft(np.fft.rfft(random.normal(size=n)) * band, n)
    return wave / wave.std() / 3


def glide(seconds, start, end, bright=0):
    phase = TAU * np.cumsum(np.geomspace(start, end, len(clock(seconds)))) / RATE
    return np.sin(phase + bright * np.sin(phase))


def pitch(note):
    return 440 * 2 ** ((note - 69) / 12)


def struck(note, seconds, partials):
    t = clock(seconds)
    return fade(sum(level * np.sin(TAU * pitch(note) * n * t) * np.exp(-t * decay) for n, level, decay in partials if pitch(note) * n < 10000), power=1)


def harp(note, seconds=1.6):
    return struck(note, seconds, [(n, 0.7 / n**1.5, 1.2 + n * 1.1) for n in range(1, 8)])


def bell(note, seconds=1.8):
    return struck(note, seconds, [(1, 0.7, 2), (2, 0.2, 4), (4.02, 0.14, 7), (5.43, 0.05, 14)])


def flute(note, seconds):
    t = clock(seconds + 0.08)
    phase = TAU * pitch(note) * t + np.minimum(t * 2, 1) * pitch(note) / 1100 * np.sin(TAU * 5 * t)
    return fade(np.sin(phase) + 0.22 * np.sin(2 * phase) + 0.1 * np.sin(3 * phase), 0.05, 0.3) * np.minimum((t[-1] - t) * 9, 1) * 0.7


def pad(notes, seconds):
    t = clock(seconds)
    wave = sum(np.sin(TAU * pitch(note + detune) * n * t + note * n) / n**1.8 for note in notes for detune in (-0.06, 0.05) for n in (1, 2, 3, 4))
    return wave * np.sin(np.pi * t / seconds) / len(notes) / 2


def mix(*parts):
    """Adds up waves, each given with the second at which it starts."""
    out = np.zeros(max(round(at * RATE) + len(wave) for at, wave in parts))
    for at, wave in parts:
        out[round(at * RATE) :][: len(wave)] += wave
    return out


def echo(wave, seconds, wet):
    room = hiss(seconds, 900, 2.2) * np.exp(-6 * clock(seconds) / seconds)
    n = len(wave) + len(room)
    size = 1 << n.bit_length()
    return mix((0, wave), (0.02, wet * np.fft.irfft(np.fft.rfft(wave, size) * np.fft.rfft(room / np.linalg.norm(room), size))[:n]))


def run(instrument, notes, step, seconds):
    return mix(*((n * step, instrument(note, seconds)) for n, note in enumerate(notes)))


def save(name, wave, peak=0.7):
    data = (wave * peak / np.abs(wave).max()).astype("<f4").tobytes()
    options = f"-y -v error -f f32le -ar {RATE} -ac 1 -i - -c:a libvorbis -q:a 0 -fflags +bitexact"
    subprocess.run(["ffmpeg", *options.split(), FOLDER / f"{name}.ogg"], input=data, check=True)


def thud(seconds, start, end):
    return fade(glide(seconds, start, end), power=3)


save("step_grass", mix((0, fade(hiss(0.1, 1800, 1.4), 0.012, 3)), (0, 0.5 * thud(0.06, 140, 80))), 0.3)
save("step_stone", echo(mix((0, fade(hiss(0.04, 1300), power=4)), (0, 0.7 * thud(0.06, 220, 110))), 0.25, 0.3), 0.35)
save("swing", mix((0, fade(hiss(0.14, 2600, 0.6), 0.06)), (0.04, fade(hiss(0.16, 1100, 0.6), 0.05))), 0.5)
save("hit", np.tanh(2 * mix((0, thud(0.18, 260, 60)), (0, fade(hiss(0.1, 2000, 1.5), power=3)), (0, 0.2 * bell(91, 0.12)))))
save("hurt", mix((0, fade(glide(0.3, 480, 130, 2), power=1.3)), (0, fade(hiss(0.12, 900)))), 0.65)
save("vanish", mix((0, fade(hiss(0.5, 700, 1.3), 0.02)), (0, 0.4 * fade(glide(0.4, 320, 70, 1))), (0.1, 0.2 * run(bell, (81, 77, 74), 0.07, 0.3))), 0.6)
save("slam", np.tanh(2 * mix((0, thud(0.6, 110, 35)), (0, fade(hiss(0.7, 260, 1.6), power=3)))), 0.8)
save("squish", mix((0, fade(glide(0.14, 140, 420, 1), 0.01)), (0.07, 0.5 * fade(glide(0.1, 520, 230))), (0, 0.4 * fade(hiss(0.12, 1200)))), 0.5)
t = clock(2)
throat = TAU * 62 * t + 9 * np.sin(TAU * t / 2) + 0.8 * hiss(2, 25)
save("growl", (np.sin(throat + 2.6 * np.sin(throat * 2)) + 0.7 * hiss(2, 380)) * (1 + 0.5 * np.sin(TAU * 21 * t)) * (1.3 - np.cos(TAU * t / 2)), 0.6)
save("flutter", hiss(1, 600, 1.2) * np.sin(np.pi * 8 * clock(1)) ** 6 * (1 + 0.3 * np.sin(TAU * 2 * clock(1))), 0.5)
pops = [(random.uniform(0.02, 1.9), random.uniform(0.3, 1) ** 3 * fade(hiss(random.uniform(0.006, 0.03), random.uniform(1200, 4500)), 0.0004, 4)) for _ in range(40)]
save("fire", mix((0, 0.13 * hiss(2, 170, 1.3) + 0.02 * hiss(2, 2500, 1.5)), *pops), 0.5)
save("drip", echo(mix((0, fade(glide(0.06, 800, 1900))), (0.22, 0.2 * fade(glide(0.06, 900, 1900)))), 0.8, 0.6), 0.45)
save("coin", run(bell, (86, 93), 0.07, 0.35), 0.5)
save("chest", mix((0, 0.35 * fade(glide(0.25, 70, 130, 9), 0.04, 0.6)), (0.22, thud(0.1, 200, 90)), (0.28, 0.6 * run(bell, (74, 78, 81, 86), 0.07, 0.6))), 0.6)
save("lever", mix(*((n * 0.05, 0.5 * fade(hiss(0.03, 1600 + n * 300, 0.4))) for n in range(3)), (0.17, thud(0.16, 190, 70)), (0.17, 0.3 * bell(67, 0.2))), 0.6)
save("gate", mix((0, 0.6 * fade(hiss(0.9, 160), 0.1, 0.5)), *((n * 0.075, 0.3 * fade(hiss(0.05, 1400 + n % 3 * 400, 0.3))) for n in range(10)), (0.8, thud(0.3, 130, 50))), 0.6)
save("talk", fade(glide(0.055, 430, 470, 1.2), 0.005, 1), 0.3)
save("save", mix((0, run(harp, (62, 69, 74, 78, 81), 0.08, 1)), (0.42, 0.7 * bell(86, 1.1))), 0.55)
fanfare = ((0, 69, 0.14), (0.16, 74, 0.14), (0.32, 78, 0.14), (0.48, 81, 0.4), (0.96, 79, 0.14), (1.12, 83, 0.14), (1.28, 85, 0.14), (1.44, 86, 1.2))
save("victory", echo(mix(*((at, flute(note, length)) for at, note, length in fanfare), (0, 0.6 * run(harp, (50, 57, 62, 66), 0.16, 1)),
                         (0.96, 0.6 * run(harp, (55, 59, 57), 0.16, 0.6)), (1.44, 0.6 * run(harp, (50, 57, 62, 66, 69, 74), 0.05, 1.5))), 0.8, 0.3))


def music(name, beats, beat, intro, body, play, room, wet):
    """The body is followed by its own first two bars. Both copies then end with the same echoes, so the loop starts there."""
    bars, length, parts = intro + body + body[:2], beats * beat, []
    for n, (chord, tune) in enumerate(bars):
        parts += [(n * length + at * beat, wave) for at, wave in play(chord, tune, n < len(intro))]
    save(name, echo(mix(*parts), room, wet)[: round(len(bars) * length * RATE)], 0.6)
    print(f"{name}.ogg loops from {(len(intro) + 2) * length:g} to {len(bars) * length:g} seconds")


def timed(tune):
    """The start, note and length of each `note:beats` in a bar. Note 0 is a rest."""
    at = 0
    for word in tune.split():
        note, _, beats = word.partition(":")
        if int(note):
            yield at, int(note), float(beats or 1)
        at += float(beats or 1)


def village(chord, tune, intro):
    for n, voice in enumerate((0, 1, 2, 3, 2, 1)):
        yield n / 2, harp(chord[voice]) * (0.6 if n == 0 else 0.36)
    if not intro:
        yield 0, 0.2 * pad(chord[1:], 2.2)
        yield 0, 0.4 * harp(chord[0] - 12)
    for at, note, beats in timed(tune):
        yield at, 0.35 * bell(note) if intro else 0.45 * flute(note, beats * 0.6)


def cave(chord, tune, intro):
    yield 0, 0.5 * pad(chord[:3], 4.8)
    if not intro:
        for at, level in (0, 0.5), (0.4, 0.3), (2, 0.4), (2.4, 0.22):
            yield at, level * thud(0.35, 95, 48)
        for at, voice in (0.5, 1), (1, 2), (1.5, 3), (3, 2), (3.5, 1):
            yield at, 0.2 * harp(chord[voice] + 12 * (voice == 1))
    for at, note, _ in timed(tune):
        yield at, 0.4 * bell(note)
        yield at + 0.75, 0.11 * bell(note)


D, G, A, Bm, Em, Fsm = (50, 57, 62, 66), (55, 59, 62, 67), (45, 57, 61, 64), (47, 54, 59, 62), (52, 55, 59, 64), (54, 57, 61, 66)
music("village", 3, 0.6, [(G, "86 83 79"), (A, "81:2 85")], [
    (D, "74:1.5 76:.5 78"), (Fsm, "81:2 78"), (G, "79:1.5 78:.5 74"), (A, "76:3"),
    (Bm, "74:1.5 76:.5 78"), (G, "83:2 81:.5 79:.5"), (A, "78 76 73"), (D, "74:2 0"),
    (G, "83:1.5 81:.5 83"), (D, "86:2 81"), (Em, "79:1.5 78:.5 76"), (Bm, "78:2 74"),
    (G, "71 74 79"), (D, "78:1.5 76:.5 74"), (Em, "76 79 71"), (A, "73:2 69"),
], village, 1.2, 0.35)
Dm, Bb, Gm, A7, Eb = (38, 50, 57, 65), (46, 53, 58, 62), (43, 50, 58, 62), (45, 52, 55, 61), (39, 51, 58, 67)
music("cave", 4, 0.8, [(Dm, "0:2 81 80")], [
    (Dm, "74:1.5 76:.5 77:2"), (Dm, "81:2 80:2"), (Bb, "77:1.5 76:.5 74:2"), (A7, "76:2 73:2"),
    (Gm, "70 74 79:2"), (Dm, "77:1.5 76:.5 74:2"), (Eb, "75:2 79 82"), (A7, "81:3 73"),
], cave, 1.5, 0.7)
