// How far the mix runs ahead, on a clock that the test moves.

import assert from "node:assert/strict";
import { it } from "node:test";
import { createSpeaker } from "../page/sound.js";

const [RATE, FRAME] = [48000, 1 / 60];

/** Returns a function that plays frames of one length, and tells what the speaker queued for them. */
function speakerOnClock(test) {
  let [now, queuedUntil] = [0, 0];
  test.mock.method(performance, "now", () => now * 1000);
  globalThis.addEventListener = () => {};
  globalThis.AudioContext = class {
    state = "running";
    sampleRate = RATE;
    get currentTime() {
      return now;
    }
    createBuffer = (_, length) => ({ length, getChannelData: () => new Float32Array(length) });
  };
  globalThis.AudioBufferSourceNode = class {
    constructor(_, { buffer }) {
      this.connect = () => {};
      this.start = (when) => (queuedUntil = when + buffer.length / RATE);
    }
  };
  const speaker = createSpeaker((frames) => speaker.play(new Uint8Array(frames * 8)));
  speaker.open();
  return (count, seconds) => {
    let gaps = 0;
    for (let frame = 0; frame < count; frame++) {
      now += seconds;
      gaps += queuedUntil > 0 && queuedUntil < now ? 1 : 0;
      speaker.feed();
    }
    return { gaps, leadMs: Math.round((queuedUntil - now) * 1000) };
  };
}

it("mixes further ahead while frames are slow, and catches up when they are fast again", (test) => {
  const play = speakerOnClock(test);
  assert.deepEqual(play(60, FRAME), { gaps: 0, leadMs: 60 });
  assert.ok(play(5, 0.12).gaps > 0);
  assert.equal(play(20, 0.12).gaps, 0);
  assert.deepEqual(play(600, FRAME), { gaps: 0, leadMs: 60 });
});

it("does not delay its sound for stalls that no lead could fill", (test) => {
  const play = speakerOnClock(test);
  play(60, FRAME);
  assert.equal(play(10, 2).leadMs, 60);
});
