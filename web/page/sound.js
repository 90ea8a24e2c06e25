// Plays the engine's mix as a chain of short buffers, which needs neither a second thread nor https.

import { ignoreRefusal, onGesture } from "./dom.js";

/** How far the mix runs ahead of what is heard, in seconds. It grows when a slow frame leaves a gap that it could fill, and shrinks again. */
const [LEAST_LEAD, MOST_LEAD] = [0.06, 0.3];
const LEAD_DECAY = 0.997;
const SHORTEST_BUFFER = 256;
/** A buffer that starts sooner than this may be played late, and overlap the next. */
const START_DELAY = 0.015;

/** @param {(frames: number) => void} mix Has the engine call `play` with that many frames. */
export function createSpeaker(mix) {
  /** @type {AudioContext | undefined} */
  let context;
  let [isUsed, isAllowed, lead, nextFrame, lastFed] = [false, false, LEAST_LEAD, 0, 0];

  onGesture(() => {
    isAllowed = true;
    context ??= new AudioContext();
    if (context.state !== "running") {
      context.resume().catch(ignoreRefusal);
    }
  });

  return {
    /** Returns the sample rate. */
    open() {
      [isUsed, lastFed] = [true, performance.now()];
      return (context ??= new AudioContext()).sampleRate;
    },

    feed() {
      if (!context || !isUsed) {
        return;
      }
      const [rate, waited] = [context.sampleRate, (performance.now() - lastFed) / 1000];
      lastFed += waited * 1000;
      if (context.state !== "running") {
        // Before the first touch, sounds go by unheard. Otherwise they would all be heard at once.
        return isAllowed ? undefined : mix(Math.round(Math.min(waited, MOST_LEAD) * rate));
      }
      const hasRunDry = nextFrame < context.currentTime * rate;
      lead =
        hasRunDry && nextFrame > 0 && waited < MOST_LEAD
          ? Math.min(lead * 1.5, MOST_LEAD)
          : Math.max(lead * LEAD_DECAY, LEAST_LEAD);
      nextFrame = hasRunDry ? Math.ceil((context.currentTime + START_DELAY) * rate) : nextFrame;
      const frames = Math.ceil((context.currentTime + lead) * rate - nextFrame);
      if (frames >= SHORTEST_BUFFER) {
        mix(frames);
      }
    },

    /** @param {Uint8Array<ArrayBuffer>} bytes Interleaved stereo samples. */
    play(bytes) {
      const samples = new Float32Array(bytes.buffer);
      if (context?.state !== "running") {
        return;
      }
      const buffer = context.createBuffer(2, samples.length / 2, context.sampleRate);
      const [left, right] = [buffer.getChannelData(0), buffer.getChannelData(1)];
      for (let frame = 0; frame < buffer.length; frame++) {
        left[frame] = samples[2 * frame];
        right[frame] = samples[2 * frame + 1];
      }
      const source = new AudioBufferSourceNode(context, { buffer });
      source.connect(context.destination);
      source.start(nextFrame / context.sampleRate);
      nextFrame += buffer.length;
    },
  };
}
