// The play page. The game, its capture and its shadow are in Go; this wires them to the document.

import { randomKey, recall, remember } from "../host/api.js";
import { inspectLink } from "../link.js";
import { Controls, offerPad } from "./controls.js";
import { affordablePicture, Display } from "./display.js";
import { byId, make, setText } from "./dom.js";
import { offerStream } from "./live.js";
import { load } from "./machine.js";
import { curtain, say, showFigures } from "./panel.js";
import { captureOf, Runs } from "./runs.js";
import { Settings } from "./settings.js";
import { Speaker } from "./speaker.js";

/** Figures change this often: quick enough to be live, and slow enough to be read. */
const REFRESH_MS = 100;
/** A download has long begun by then. */
const KEEP_DOWNLOAD_MS = 60_000;
const SAVED_KEY = "dandyscope.saved";
const NOTHING_PLAYED = "No frame has been played yet.";

const screen = byId("screen");
const display = new Display();
const usualPicture = affordablePicture();

/** @param {Uint8Array<ArrayBuffer>} file @param {{frames: number, hash: string, flags: string}} run */
function saveCapture(file, { frames, hash, flags }) {
  const download = `dandy-${frames}.pad`;
  const href = URL.createObjectURL(new Blob([file]));
  make("a", { href, download }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEEP_DOWNLOAD_MS);
  const command = make("code");
  // A line may break between words, but not after the dashes of a flag.
  for (const word of `dandy run --input ${download} ${flags}`.split(" "))
    command.append(make("span", { textContent: word }), " ");
  say(`Saved ${frames} frames. This replays them to the hash ${hash}:`, "good", command);
}

class Page {
  /** @type {import("./machine.js").Game} */
  #game;
  #settings;
  /** The settings that the game last accepted. */
  #accepted;
  #maxCaptureBytes;
  #shadowHelp = byId("shadow-state").textContent ?? "";
  #fileName = "";
  #state = "";
  /** The options and scores, as last stored. */
  #saved = "";
  /** The game's number for the run that the page last saw. */
  #run = 0;
  #runs = new Runs({
    Continue: { title: "Play on from where it stopped, under its settings", act: (run) => this.#continue(run) },
    Replay: {
      title: "Watch it under the present settings",
      act: (run) => this.#watch(new File([captureOf(run)], "an earlier run")),
    },
    Save: { title: "Download its .pad", act: (run) => saveCapture(captureOf(run), run) },
  });
  speaker;
  timer = setInterval(() => this.refresh(), REFRESH_MS);

  /** @param {import("./machine.js").Game} game */
  constructor(game) {
    /** @type {import("./machine.js").Catalogue} */
    const catalogue = JSON.parse(game.catalogue());
    this.#game = game;
    this.#maxCaptureBytes = catalogue.maxCaptureBytes;
    this.speaker = new Speaker(game);
    this.#settings = new Settings(catalogue);
    this.#accepted = this.#settings.read();
    this.#recallSaved();
    addEventListener("storage", ({ key }) => key === SAVED_KEY && this.#recallSaved());
    this.#configure(true);
    this.#followAddress();
    this.#wireControls();
    this.#wireFiles();
  }

  #recallSaved() {
    this.#saved = recall(SAVED_KEY);
    this.#game.remember(this.#saved);
  }

  #wireControls() {
    const game = this.#game;
    const pause = () => this.#hold(this.#state === "running");
    const mute = () => {
      this.speaker.toggleMute();
      this.refresh();
    };
    new Controls(game, () => this.#state === "held" && this.#hold(false), { p: pause, m: mute });
    this.#settings.listen((name) => this.#change(name));
    addEventListener("hashchange", () => this.#followAddress());
    document.addEventListener("visibilitychange", () => document.hidden && this.#hold(true) && this.#keep());
    addEventListener("pagehide", () => this.#keep());
    // Only a run that could not be kept is worth a question.
    addEventListener("beforeunload", (event) => this.#keep() || event.preventDefault());
    if (document.hidden) this.#hold(true);

    byId("hold").onclick = pause;
    byId("mute").onclick = mute;
    byId("inspect").onclick = () => this.#inspect();
    byId("restart").onclick = () => this.#restart();
    byId("take-over").onclick = () => this.#takeOver();
    const speed = byId("speed", HTMLSelectElement);
    speed.value = "1";
    speed.onchange = () => game.speed(Number(speed.value));
    byId("fullscreen").hidden = !document.fullscreenEnabled;
    byId("fullscreen").onclick = () =>
      document.fullscreenElement ? document.exitFullscreen() : byId("stage").requestFullscreen();
    byId("panel", HTMLFieldSetElement).disabled = byId("hold", HTMLButtonElement).disabled = false;
  }

  #wireFiles() {
    const picker = byId("file", HTMLInputElement);
    byId("download").onclick = () => this.#download();
    byId("open").onclick = () => picker.click();
    picker.onchange = () => {
      if (picker.files?.length) this.#watch(picker.files[0]);
      picker.value = "";
    };
    for (const type of ["dragenter", "dragover", "dragleave", "drop"]) {
      addEventListener(type, (event) => {
        const { dataTransfer } = /** @type {DragEvent} */ (event);
        if (!dataTransfer?.types.includes("Files")) return;
        event.preventDefault();
        document.body.classList.toggle("dropping", type === "dragover");
        if (type !== "drop") return;
        if (dataTransfer.files.length === 1) this.#watch(dataTransfer.files[0]);
        else say("Drop one .pad file at a time.", "bad");
      });
    }
  }

  /**
   * Hands the form to the game, and puts the form back if the game refuses it.
   * @param {boolean} afresh start a new run even if this one could go on
   */
  #configure(afresh) {
    this.#keep();
    const values = this.#settings.read();
    const complaint = this.#game.configure(JSON.stringify({ ...values, video: values.video || usualPicture }), afresh);
    if (complaint) this.#settings.write(this.#accepted);
    this.#noteStart();
    say(complaint && `The settings were not changed: ${complaint}.`, "bad");
    this.refresh();
    return !complaint;
  }

  /** A capture brings its own stage and seed, which the form then shows. */
  #noteStart() {
    const { stage, seed } = this.#status();
    this.#settings.write({ stage, seed });
    this.#accepted = this.#settings.read();
  }

  /** Keeps the run if someone has played it, and says whether nothing would be lost with the page. */
  #keep() {
    const status = this.#run ? this.#status() : null;
    if (!status?.played) return true;
    const { file, flags } = this.#game.capture();
    return this.#runs.keep({ frames: status.frame, hash: status.hash, flags, settings: this.#accepted }, file);
  }

  /** @param {import("./runs.js").Run} run */
  #continue(run) {
    this.#settings.write({ ...run.settings, player: "you", monkey: "" });
    if (!this.#configure(true)) return;
    const complaint = this.#game.resume(captureOf(run));
    if (complaint) return say(`Cannot continue that run: ${complaint}.`, "bad");
    this.#noteStart();
    this.#settings.publish();
    this.refresh();
    this.#runs.current = run.id;
    this.#runs.show();
    byId("stage").scrollIntoView({ block: "nearest" });
  }

  #followAddress() {
    this.#settings.readAddress();
    this.#configure(true);
    this.#settings.publish();
  }

  /** @param {string} name */
  #change(name) {
    const before = this.refresh();
    const played = before.source === "you" && before.frame > 0 ? this.#game.capture().file : undefined;
    const suited = name === "fault" ? this.#settings.suitFault(this.#accepted.fault) : [];
    const accepted = this.#configure(false);
    this.#settings.publish();
    if (!accepted) return;
    if (name === "monkey" && this.#accepted.monkey) this.#takeOver();

    const note = suited.length ? `Also set ${suited.join(" and ")}, under which this fault shows. ` : "";
    if (played && this.refresh().frame === 0) {
      const onclick = () => this.#watch(new File([played], "your previous run"));
      const replay = make("button", { type: "button", textContent: "Replay the previous run this way", onclick });
      say(`${note}This setting starts a new game.`, "", replay);
    } else {
      say(note);
    }
  }

  /** @param {Record<string, string>} values settings that the game has already taken on */
  #note(values) {
    this.#settings.write(values);
    this.#accepted = this.#settings.read();
    this.#settings.publish();
  }

  #restart() {
    this.#configure(true);
  }

  #takeOver() {
    this.#game.takeOver();
    this.#note({ player: "you" });
    this.refresh();
  }

  /** @param {boolean} held */
  #hold(held) {
    this.#game.hold(held);
    this.refresh();
    return true;
  }

  /** @param {File} file */
  async #watch(file) {
    let complaint = `too large for a capture, which is at most ${this.#maxCaptureBytes >> 20} MB`;
    try {
      if (file.size <= this.#maxCaptureBytes) {
        const bytes = new Uint8Array(await file.arrayBuffer());
        this.#keep();
        complaint = this.#game.watch(bytes);
      }
    } catch {
      complaint = "it cannot be read as a file";
    }
    if (!complaint) {
      this.#fileName = file.name;
      this.#noteStart();
      this.#settings.publish();
    }
    say(complaint && `Cannot watch ${file.name}: ${complaint}.`, "bad");
    this.refresh();
  }

  #download() {
    const { frame, hash } = this.refresh();
    if (frame === 0) return say(NOTHING_PLAYED);
    const { file, flags } = this.#game.capture();
    saveCapture(file, { frames: frame, hash, flags });
  }

  /** The inspector gets a tab of its own, so that the game is still here afterwards. */
  async #inspect() {
    if (this.refresh().frame === 0) return say(NOTHING_PLAYED);
    this.#hold(true);
    const { file, reference, task } = this.#game.capture();
    // Opened before anything is awaited, or the browser would take it for a pop-up.
    const tab = open("", "_blank");
    try {
      const address = new URL(await inspectLink({ a: reference, b: task, capture: file }), location.href);
      (tab ?? window).location.assign(address);
    } catch (error) {
      tab?.close();
      say(`Cannot hand the run to the inspector (${error}). Save the .pad and drop it there.`, "bad");
    }
  }

  /** @returns {import("./machine.js").Status} */
  #status() {
    return JSON.parse(this.#game.status());
  }

  refresh() {
    const status = this.#status();
    if (status.run !== this.#run) {
      [this.#run, this.#runs.current, this.#state] = [status.run, randomKey(), ""];
      this.#runs.show();
    }
    if (status.saved !== this.#saved) {
      this.#saved = status.saved;
      remember(SAVED_KEY, status.saved);
    }
    display.resize(status.width, status.height);
    showFigures(status);
    const names = { bot: "the bot", paper: "the paper's capture", file: this.#fileName, you: "" };
    setText(byId("replay-name"), names[status.source]);
    const other = this.#accepted.engine === "seq" ? "Task Dandy" : "Super Dandy";
    const verdict = status.state === "parted" ? "has parted from this run" : "has the same state, frame after frame";
    setText(
      byId("shadow-state"),
      this.#accepted.shadow ? `${other} runs in lockstep and ${verdict}.` : this.#shadowHelp,
    );
    byId("hold").ariaPressed = String(status.state === "held");
    byId("mute").ariaPressed = String(this.speaker.muted);
    this.speaker.update(status.music, status.volume, status.state === "running");
    if (status.state !== this.#state) {
      this.#state = screen.dataset.state = status.state;
      curtain(this.#curtainFor(status));
    }
    return status;
  }

  /**
   * @param {import("./machine.js").Status} status
   * @returns {Parameters<typeof curtain>[0]}
   */
  #curtainFor({ state, frame, detail, parted }) {
    const inspect = () => this.#inspect();
    const restart = () => this.#restart();
    const playOn = () => {
      this.#settings.write({ shadow: "" });
      this.#change("shadow");
    };
    // Frames are numbered from 0, so the last one played is one less than their count.
    const last = frame - 1;
    switch (state) {
      case "held":
        return { title: "Paused", actions: { Resume: () => this.#hold(false) } };
      case "parted": {
        const actions = { Inspect: inspect, "Play on": playOn, "New game": restart };
        return {
          title: `The engines ${parted < last ? "parted" : "part"} in frame ${parted}`,
          text: detail,
          style: "low bad",
          actions,
        };
      }
      case "broken": {
        const actions = { "Inspect this run": inspect, "Play on": () => this.#hold(false), "New game": restart };
        return { title: `The game goes wrong in frame ${last}`, text: detail, style: "low bad", actions };
      }
      case "ended": {
        const actions = { "Inspect this run": inspect, "Take over": () => this.#takeOver(), "New game": restart };
        return { title: `The replay has ended after ${frame} frames`, style: "low", actions };
      }
      case "failed": {
        const actions = { "Save .pad": () => this.#download(), "New game": restart };
        return { title: `The game has stopped after ${frame} frames`, text: detail, style: "low bad", actions };
      }
    }
  }
}

/** After a click on a control the keys go back to the game; someone who tabs to one keeps it. */
function returnFocusAfterClicks() {
  let byPointer = false;
  addEventListener("pointerdown", () => (byPointer = true), true);
  addEventListener("keydown", () => (byPointer = false), true);
  const back = () => byPointer && screen.focus({ preventScroll: true });
  addEventListener(
    "change",
    (event) => event.target instanceof Element && event.target.matches("select, [type=checkbox]") && back(),
  );
  addEventListener(
    "click",
    (event) => event.target instanceof Element && event.target.closest("button, summary") && back(),
  );
}

/** @param {string} reason */
function lostGraphics(reason) {
  display.fallBack();
  say(`${reason}, so the game is shown on a plain canvas. All but a gamepad works as usual.`);
}

/**
 * @param {string} title
 * @param {string} text
 */
function giveUp(title, text) {
  clearInterval(page?.timer);
  byId("panel", HTMLFieldSetElement).disabled = true;
  curtain({ title, text, style: "bad", actions: { Reload: () => location.reload() } });
}

/** @type {Page | undefined} */
let page;
offerPad();
returnFocusAfterClicks();
try {
  /** @type {import("./machine.js").Host} */
  const host = {
    // The game is in the middle of a turn when it calls, and must not be called back until that ends.
    changed: () => queueMicrotask(() => page?.refresh()),
    effect: (name, volume) => queueMicrotask(() => page?.speaker.effect(name, volume)),
    lostGraphics,
    crashed: (reason) => giveUp("The game has crashed", reason),
  };
  const machine = await load(screen, host, (share) => (byId("loading", HTMLProgressElement).value = share));
  page = new Page(machine.game);
  display.start(machine, lostGraphics);
  screen.focus({ preventScroll: true });
  offerStream(machine.game);
} catch (error) {
  giveUp("The game could not be loaded", error instanceof Error ? error.message : String(error));
}
