"""Writes the sounds and the music into the current folder. It needs only Python 3."""

import math
import struct
import wave

RATE = 22050


def chime(name, notes, step, ring, slide=0):
    """Bell tones, as semitones above A4, that start `step` seconds apart."""
    samples = [0.0] * int(RATE * (step * (len(notes) - 1) + ring))
    for index, note in enumerate(notes):
        for n in range(int(RATE * ring) - 1):
            t = n / RATE
            phase = 2 * math.pi * 440 * 2 ** (note / 12) * (t + slide * t * t)
            level = min(t * 400, 1) * (1 - t / ring) ** 3
            tone = math.sin(phase + 1.5 * level * math.sin(2 * phase))
            samples[int(RATE * step * index) + n] += 0.35 * level * tone
    with wave.open(name + ".wav", "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes(b"".join(struct.pack("<h", int(32000 * math.tanh(s))) for s in samples))


def instrument(shape, length):
    """A plucked note of 32 samples a cycle."""
    levels = (shape(2 * math.pi * n / 32) * min(n / 32, 1) * (1 - n / length) ** 2 for n in range(length))
    return bytes(int(110 * level) & 255 for level in levels)


def theme():
    """A ProTracker module of two patterns: bass, arpeggio, tune and drum."""
    instruments = [
        (instrument(lambda p: 0.7 * math.sin(p / 2) + 0.3 * math.sin(p), 2400), 50),
        (instrument(lambda p: math.sin(p + math.sin(2 * p)), 2400), 16),
        (instrument(lambda p: math.sin(2 * p + 0.8 * math.sin(2 * p)), 9000), 24),
        (instrument(lambda p: math.sin(2.4 * math.sqrt(p)), 1200), 48),
    ]
    chords = [(9, 12, 16), (5, 9, 12), (0, 4, 7), (7, 11, 14)] * 2
    tune = [(16, 12, 14), (12, 9, 12), (7, 12, 16), (14, 11, 7), (16, 19, 21), (21, 17, 16), (19, 16, 12), (14, 16, 11)]

    def cell(number, note, plays):
        return struct.pack(">HBB", round(856 / 2 ** (note / 12)), number << 4, 0) if plays else bytes(4)

    data = b"Breakout".ljust(20, b"\0")
    for sample, volume in instruments + [(b"", 0)] * 27:
        data += struct.pack(">22xHBBHH", len(sample) // 2, 0, volume, 0, 1)
    data += bytes([2, 127, 0, 1]) + bytes(126) + b"M.K."
    for chord, bar in zip(chords, tune):
        for row in range(16):
            data += cell(1, chord[0] + (12 if row % 8 == 6 else 0), row % 2 == 0)
            data += cell(2, chord[(0, 1, 2, 1)[row % 4]] + 12, True)
            data += cell(3, bar[row // 6], row % 6 == 0)
            data += cell(4, 12, row % 4 == 0)
    with open("theme.mod", "wb") as file:
        file.write(data + b"".join(sample for sample, _ in instruments))


chime("bounce", [-12], 0, 0.12, slide=2)
chime("shatter", [7, 19], 0.03, 0.25)
chime("miss", [-5, -9, -14], 0.11, 0.35, slide=-0.4)
chime("clear", [0, 3, 7, 12, 19], 0.08, 0.45)
theme()
