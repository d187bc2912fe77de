// Plays what the game synthesises. The browser's audio thread does the mixing, so an effect starts
// at once and a slow frame does not crackle.

/** Music is made in blocks this long, which cost about a millisecond each, and kept this far ahead. */
const BLOCK_SECONDS = 0.125;
const AHEAD_SECONDS = 0.6;
/** An effect that comes again sooner would only get louder. */
const RETRIGGER_SECONDS = 0.045;
/** Longer than any effect. */
const EFFECT_SECONDS = 4;
const FADE_SECONDS = 0.08;
const MUTE_KEY = "dandyscope.mute";

/** Storage can be forbidden, and then the choice lasts for this visit. */
function storage() {
  try {
    return localStorage;
  } catch {
    return undefined;
  }
}

export class Speaker {
  muted = storage()?.getItem(MUTE_KEY) === "true";
  #game;
  /** @type {{context: AudioContext, out: AudioNode} | undefined} */
  #audio;
  /** @type {Map<string, {buffer: AudioBuffer | null, played: number}>} */
  #effects = new Map();
  /** @type {{name: string, gain: GainNode, origin: number, made: number} | undefined} */
  #tune;
  #silent = false;

  /** @param {import("./machine.js").Game} game */
  constructor(game) {
    this.#game = game;
    // Browsers allow sound only from a gesture on.
    for (const type of ["keydown", "pointerup"]) addEventListener(type, () => this.#open(), true);
  }

  #open() {
    if (!this.#audio && !this.muted && navigator.userActivation?.hasBeenActive !== false) {
      const context = new AudioContext({ latencyHint: "interactive" });
      const out = new DynamicsCompressorNode(context, { threshold: -6, knee: 6, ratio: 12 });
      out.connect(context.destination);
      this.#audio = { context, out };
    }
    if (this.#audio?.context.state === "suspended" && !this.#silent) this.#audio.context.resume();
  }

  toggleMute() {
    this.muted = !this.muted;
    storage()?.setItem(MUTE_KEY, String(this.muted));
    this.#open();
  }

  /**
   * @param {AudioContext} context
   * @param {string} name
   * @param {number} first
   * @param {number} seconds
   */
  #synthesise(context, name, first, seconds) {
    const { sampleRate } = context;
    const samples = new Float32Array(
      this.#game.samples(name, sampleRate, first, Math.round(seconds * sampleRate)).buffer,
    );
    if (samples.length === 0) return null;
    const buffer = new AudioBuffer({ length: samples.length, sampleRate });
    buffer.copyToChannel(samples, 0);
    return buffer;
  }

  /**
   * @param {string} name
   * @param {number} volume from 0 to 1
   */
  effect(name, volume) {
    if (this.#audio?.context.state !== "running") return;
    const { context, out } = this.#audio;
    const effect = this.#effects.get(name) ?? {
      buffer: this.#synthesise(context, name, 0, EFFECT_SECONDS),
      played: -1,
    };
    this.#effects.set(name, effect);
    if (context.currentTime - effect.played < RETRIGGER_SECONDS) return;
    effect.played = context.currentTime;
    const source = new AudioBufferSourceNode(context, { buffer: effect.buffer });
    source.connect(new GainNode(context, { gain: volume })).connect(out);
    source.start();
  }

  /**
   * Keeps a tune going. Call it several times a second.
   * @param {string} name "" for none
   * @param {number} volume from 0 to 1
   * @param {boolean} running whether the game is; the tune waits where it is while not
   */
  update(name, volume, running) {
    if (!this.#audio) return;
    const { context, out } = this.#audio;
    if (this.#silent !== (this.muted || !running)) {
      this.#silent = !this.#silent;
      if (this.#silent) context.suspend();
      else context.resume();
    }
    if (this.#tune?.name !== name) {
      const old = this.#tune?.gain;
      old?.gain.setTargetAtTime(0, context.currentTime, FADE_SECONDS);
      setTimeout(() => old?.disconnect(), 1000);
      this.#tune = { name, gain: new GainNode(context), origin: 0, made: 0 };
      this.#tune.gain.connect(out);
    }
    this.#tune.gain.gain.value = volume;
    if (name) this.#feed(context, this.#tune);
  }

  /**
   * Positions are counted in samples, so that the blocks join without a click.
   * @param {AudioContext} context
   * @param {{name: string, gain: GainNode, origin: number, made: number}} tune
   */
  #feed(context, tune) {
    const rate = context.sampleRate;
    const now = Math.round(context.currentTime * rate);
    if (tune.origin + tune.made <= now) tune.origin = now + Math.round(FADE_SECONDS * rate) - tune.made;
    while (tune.origin + tune.made < now + AHEAD_SECONDS * rate) {
      const buffer = this.#synthesise(context, tune.name, tune.made, BLOCK_SECONDS);
      if (!buffer) return;
      const source = new AudioBufferSourceNode(context, { buffer });
      source.connect(tune.gain);
      source.start((tune.origin + tune.made) / rate);
      tune.made += buffer.length;
    }
  }
}
