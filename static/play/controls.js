// The keyboard, the on-screen pad, and fingers or the mouse on the screen. Every change is passed
// on as it happens, and the Go side spreads the changes over frames, so no tap is lost.

import { FIELD } from "./display.js";
import { byId } from "./dom.js";

/** The pad's buttons, with the bits that captures store. */
const BUTTON = { up: 1, down: 2, left: 4, right: 8, fire: 16, laser: 32, bomb: 64, slow: 128, start: 256 };

/** By position, so that the layout suits any keyboard. @type {Record<string, number>} */
const KEYS = {
  ArrowUp: BUTTON.up,
  ArrowDown: BUTTON.down,
  ArrowLeft: BUTTON.left,
  ArrowRight: BUTTON.right,
  KeyW: BUTTON.up,
  KeyS: BUTTON.down,
  KeyA: BUTTON.left,
  KeyD: BUTTON.right,
  KeyZ: BUTTON.fire,
  KeyJ: BUTTON.fire,
  Space: BUTTON.fire,
  KeyX: BUTTON.laser,
  KeyK: BUTTON.laser,
  KeyC: BUTTON.bomb,
  KeyL: BUTTON.bomb,
  ShiftLeft: BUTTON.slow,
  ShiftRight: BUTTON.slow,
  Enter: BUTTON.start,
  NumpadEnter: BUTTON.start,
  Escape: BUTTON.start,
};

const MAX_POINTERS = 8;
/** The share of the stick's radius in which a thumb is at rest. */
const DEAD_ZONE = 0.22;
/** An axis counts from 22.5° on, which makes eight equal directions. */
const DIAGONAL = Math.sin(Math.PI / 8);

/**
 * Whether the element that has the focus needs this key itself.
 * @param {KeyboardEvent} event
 */
function isTaken(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return true;
  const focused = document.activeElement;
  if (!focused) return false;
  if (focused.matches("select, input:not([type=checkbox])")) return true;
  return focused.matches("button, a, summary, input") && (event.key === "Enter" || event.key === " ");
}

/** Most browsers send the page no key while a list is open, and the rest say that it is. @param {Element | null} list */
const isOpen = (list) => CSS.supports("selector(:open)") && list?.matches(":open");

export class Controls {
  /** What each key and each thumb holds. @type {Map<string | number, number>} */
  #held = new Map();
  /** The browser's id of the pointer in each of the game's slots. @type {(number | null)[]} */
  #slots = Array(MAX_POINTERS).fill(null);
  /** The last key, if it went into a name. */
  #typed = "";
  #game;
  #wake;

  /**
   * @param {import("./machine.js").Game} game
   * @param {() => boolean} wake resumes a paused game, and says whether it did
   * @param {Record<string, () => void>} shortcuts the page's own keys, by letter
   */
  constructor(game, wake, shortcuts) {
    this.#game = game;
    this.#wake = wake;
    this.#listenToKeys(shortcuts);
    this.#listenToScreen();
    this.#listenToPad();
    // A key that is released in another window sends nothing here.
    addEventListener("blur", () => {
      this.#held.clear();
      this.#hold("", 0);
    });
  }

  /**
   * @param {string | number} holder
   * @param {number} buttons
   */
  #hold(holder, buttons) {
    if (this.#held.get(holder) === buttons) return;
    if (buttons) this.#held.set(holder, buttons);
    else this.#held.delete(holder);
    const all = [...this.#held.values()].reduce((a, b) => a | b, 0);
    this.#game.buttons(all);
    for (const key of document.querySelectorAll("[data-button]"))
      key.classList.toggle("held", (all & buttonOf(key)) !== 0);
  }

  /** @param {Record<string, () => void>} shortcuts */
  #listenToKeys(shortcuts) {
    /** A list that was clicked keeps the focus when it closes without a change. @type {Element | null} */
    let clickedList = null;
    addEventListener("pointerdown", ({ target }) => {
      clickedList =
        target instanceof Element
          ? (target.closest("label")?.querySelector("select") ?? target.closest("select"))
          : null;
    });
    addEventListener("focusout", ({ target }) => {
      if (target === clickedList) clickedList = null;
    });
    addEventListener("keydown", (event) => {
      if (event.target === clickedList && KEYS[event.code] && !isOpen(clickedList))
        byId("screen").focus({ preventScroll: true });
      if (isTaken(event)) return;
      // A key that repeats was held down for something else.
      if (!event.repeat) this.#typed = this.#game.type(event.key) ? event.code : "";
      if (this.#typed === event.code) return event.preventDefault();
      const button = KEYS[event.code];
      if (!button) return event.repeat ? undefined : shortcuts[event.key.toLowerCase()]?.();
      event.preventDefault();
      if (event.repeat && button === BUTTON.start) return;
      // Shift is also the way back through the page's controls, and Start would open the pause menu.
      const woke = button !== BUTTON.slow && !event.repeat && this.#wake();
      if (!(woke && button === BUTTON.start)) this.#hold(event.code, button);
    });
    addEventListener("keyup", (event) => {
      if (this.#held.has(event.code)) this.#hold(event.code, 0);
    });
  }

  #listenToScreen() {
    const screen = byId("screen");
    /** @param {PointerEvent} event @param {boolean} down */
    const report = (event, down) => {
      const slot = this.#slots.indexOf(event.pointerId);
      if (slot < 0) return;
      const box = screen.getBoundingClientRect();
      const x = Math.floor(((event.clientX - box.left) / box.width) * FIELD.width);
      const y = Math.floor(((event.clientY - box.top) / box.height) * FIELD.height);
      this.#game.pointer(slot, x, y, down);
      if (!down) this.#slots[slot] = null;
    };
    follow(screen, report, (event) => {
      const slot = this.#slots.indexOf(null);
      if (slot >= 0) this.#slots[slot] = event.pointerId;
    });
  }

  #listenToPad() {
    const stick = byId("stick");
    follow(
      stick,
      (event, down) => {
        const box = stick.getBoundingClientRect();
        const radius = box.width / 2;
        const [x, y] = down ? [event.clientX - box.left - radius, event.clientY - box.top - radius] : [0, 0];
        const reach = Math.hypot(x, y);
        const along = (/** @type {number} */ part) => reach > DEAD_ZONE * radius && part > DIAGONAL * reach;
        const across = (along(-x) ? BUTTON.left : 0) | (along(x) ? BUTTON.right : 0);
        this.#hold(event.pointerId, across | (along(-y) ? BUTTON.up : 0) | (along(y) ? BUTTON.down : 0));
        const shown = Math.min(1, (0.55 * radius) / reach);
        byId("knob").style.translate = `${x * shown}px ${y * shown}px`;
      },
      this.#wake,
    );

    // A thumb may slide from one button to the next, and keeps the last while between them.
    for (const key of document.querySelectorAll("[data-button]")) {
      let onlyWoke = false;
      /** @param {PointerEvent} event @param {boolean} down */
      const slide = (event, down) => {
        const under = buttonOf(document.elementFromPoint(event.clientX, event.clientY));
        this.#hold(event.pointerId, down && !onlyWoke ? under || this.#held.get(event.pointerId) || buttonOf(key) : 0);
      };
      follow(key, slide, () => {
        onlyWoke = this.#wake() && buttonOf(key) === BUTTON.start;
      });
    }
  }
}

/** @param {Element | null} element */
function buttonOf(element) {
  const name = element?.getAttribute("data-button");
  return name ? BUTTON[/** @type {keyof typeof BUTTON} */ (name)] : 0;
}

/**
 * Follows each pointer that goes down on an element until it lifts, wherever it strays.
 * @param {Element} element
 * @param {(event: PointerEvent, down: boolean) => void} report
 * @param {(event: PointerEvent) => unknown} begin called first for a new pointer
 */
function follow(element, report, begin) {
  const down = new Set();
  /** @param {string} type @param {(event: PointerEvent) => void} handle */
  const on = (type, handle) => element.addEventListener(type, (event) => handle(/** @type {PointerEvent} */ (event)));
  on("pointerdown", (event) => {
    if (event.button !== 0) return;
    element.setPointerCapture(event.pointerId);
    down.add(event.pointerId);
    begin(event);
    report(event, true);
  });
  on("pointermove", (event) => down.has(event.pointerId) && report(event, true));
  for (const type of ["pointerup", "pointercancel"])
    on(type, (event) => down.delete(event.pointerId) && report(event, false));
  on("contextmenu", (event) => event.preventDefault());
}

/** Shows the pad on a touch screen, or from the first touch on. */
export function offerPad() {
  const show = () => document.body.classList.add("touch");
  if (matchMedia("(pointer: coarse)").matches) show();
  // Not on the way down, when the new layout would move the screen from under the finger.
  addEventListener("pointerup", (event) => event.pointerType === "touch" && show());
}
