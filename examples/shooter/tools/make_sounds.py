"""Writes assets/sounds: the effects as WAV files, and the music as four-channel MOD files."""

import math
import random
import struct
import wave
from pathlib import Path

SOUNDS = Path(__file__).parent.parent / "assets" / "sounds"
RATE = 16000


def sweep(seconds, start, end, noise=0.0):
    """A dying tone that glides between two frequencies, with a share of rumble."""
    count, phase, rumble, samples = int(seconds * RATE), 0.0, 0.0, []
    for index in range(count):
        progress = index / count
        step = math.tau * start * (end / start) ** progress / RATE
        phase += step
        rumble += (random.uniform(-2, 2) - rumble) * min(step * 2, 0.5)
        tone = math.sin(phase) * 0.8 + math.sin(phase * 2) * 0.2
        samples.append(math.tanh(tone * (1 - noise) + rumble * noise * 2) * min(index / 40, 1) * (1 - progress) ** 2)
    return samples


def chime(seconds, *frequencies):
    """Notes in turn, of which the last rings on."""
    lengths = [seconds] * (len(frequencies) - 1) + [seconds * 3]
    return [sample for length, pitch in zip(lengths, frequencies) for sample in sweep(length, pitch, pitch)]


def write_effect(name, volume, samples):
    with wave.open(str(SOUNDS / f"{name}.wav"), "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes(b"".join(struct.pack("<h", int(sample * volume * 32767)) for sample in samples))


def pluck(period, cycles, brightness):
    """An instrument with so many samples to a cycle, whose overtones die first."""
    count = period * cycles
    return [
        math.sin(angle + brightness * left**2 * math.sin(angle)) * left**1.5 * min(index / 20, 1)
        for index in range(count)
        for angle, left in [(index / period * math.tau, 1 - index / count)]
    ]


def write_music(name, tempo, chords, bass_rows, tune):
    """Each chord, in semitones above the lowest C, lasts for 16 rows. The tune picks among its notes."""
    instruments = [(pluck(128, 24, 2.5), 52), (pluck(16, 260, 1.6), 30), (sweep(0.1, 300, 70), 56), (sweep(0.02, 4000, 3000, 1), 14)]
    bass, bell, kick, hat = 1, 2, 3, 4

    def cell(instrument=0, note=12, effect=0):
        period = round(856 / 2 ** (note / 12)) if instrument else 0
        return struct.pack(">HH", period, instrument << 12 | effect)

    rows = []
    for chord in chords:
        for row in range(16):
            note, echo = tune[row], tune[row - 3]
            drum = kick if row % 8 == 0 else hat if row % 2 == 0 else 0
            rows.append(
                cell(bass if row in bass_rows else 0, chord[0], 0 if rows else 0xF00 | tempo)
                + (cell() if note == "." else cell(bell, chord[int(note)]))
                + cell(drum)
                + (cell() if echo == "." else cell(bell, chord[int(echo)], 0xC0C))
            )
    patterns = len(rows) // 64
    head = name.encode().ljust(20, b"\0")
    for samples, volume in instruments + [([], 0)] * (31 - len(instruments)):
        head += struct.pack(">22xHBBHH", len(samples) // 2, 0, volume, 0, 1)
    head += bytes([patterns, 127]) + bytes(range(patterns)).ljust(128, b"\0") + b"M.K."
    data = bytes(int(sample * 120) & 255 for samples, _ in instruments for sample in samples)
    (SOUNDS / f"{name}.mod").write_bytes(head + b"".join(rows) + data)


random.seed(1)
write_effect("shot", 0.12, sweep(0.08, 1100, 380))
write_effect("pop", 0.5, sweep(0.25, 420, 70, 0.4))
write_effect("hurt", 0.8, sweep(0.5, 220, 45, 0.6))
write_effect("blast", 0.9, sweep(1.3, 140, 25, 0.8))
write_effect("flare", 0.6, sweep(0.8, 250, 1900, 0.35))
write_effect("pearl", 0.22, chime(0.04, 1319, 1760))
write_effect("upgrade", 0.4, chime(0.08, 440, 659, 880, 1319))
write_effect("sonar", 0.3, sweep(0.9, 1175, 1150))
write_effect("click", 0.3, sweep(0.06, 520, 780))

A_MINOR, F_MAJOR, C_MAJOR = (9, 12, 16, 21, 24), (5, 12, 17, 21, 24), (12, 16, 19, 24, 28)
G_MAJOR, D_MINOR, E_MAJOR = (7, 11, 14, 19, 23), (2, 9, 14, 17, 21), (4, 11, 16, 20, 23)
write_music("dive", 104, [A_MINOR, F_MAJOR, C_MAJOR, G_MAJOR, A_MINOR, F_MAJOR, D_MINOR, E_MAJOR], (0, 6, 10), "0.2.3..4..3.2.1.")
write_music("angler", 148, [A_MINOR, A_MINOR, F_MAJOR, E_MAJOR, D_MINOR, D_MINOR, F_MAJOR, E_MAJOR], range(0, 16, 2), "30230240302.4321")
