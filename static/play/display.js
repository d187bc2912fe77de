// Puts the picture on the page: through Ebitengine where there is WebGL, else through a 2D canvas.

import { byId, make } from "./dom.js";

/** The game's field, in its own pixels. */
export const FIELD = { width: 320, height: 240 };
/** The screen shrinks by up to this share to make every pixel of the field equally large. */
const SNAP = 0.1;

/**
 * A canvas keeps its first context, so asking before Ebitengine does decides these. The picture is
 * one opaque rectangle, and antialiasing it would take most of a frame where WebGL runs in software.
 */
const PLAIN_CONTEXT = { alpha: false, antialias: false, depth: false, stencil: false };

/** Where WebGL runs in software, presenting 640×480 alone takes most of a frame. */
export function affordablePicture() {
  const gl = make("canvas").getContext("webgl2", { ...PLAIN_CONTEXT, failIfMajorPerformanceCaveat: true });
  const names = gl?.getExtension("WEBGL_debug_renderer_info");
  const software =
    !gl || (names && /SwiftShader|llvmpipe|Basic Render/.test(gl.getParameter(names.UNMASKED_RENDERER_WEBGL)));
  gl?.getExtension("WEBGL_lose_context")?.loseContext();
  return software ? "320x240" : "640x480";
}

export class Display {
  #room = byId("room");
  #screen = byId("screen");
  #width = FIELD.width;
  #height = FIELD.height;
  /** @type {{game: import("./machine.js").Game, frame: HTMLIFrameElement} | undefined} */
  #machine;
  /** @type {HTMLCanvasElement | undefined} */
  #canvas;

  constructor() {
    new ResizeObserver(() => this.#fit()).observe(this.#room);
  }

  /**
   * Starts the game's loop.
   * @param {{game: import("./machine.js").Game, frame: HTMLIFrameElement}} machine
   * @param {(reason: string) => void} lost called where WebGL is missing, or goes later
   */
  start(machine, lost) {
    this.#machine = machine;
    this.#fit();
    const gl = machine.frame.contentDocument?.querySelector("canvas")?.getContext("webgl2", PLAIN_CONTEXT);
    if (!gl) return lost("This browser offers no WebGL 2");
    // Ebitengine answers a lost context by reloading its frame, which would lose the run.
    const intercept = (/** @type {Event} */ event) => {
      event.stopImmediatePropagation();
      lost("The browser took WebGL away");
    };
    machine.frame.contentWindow?.addEventListener("webglcontextlost", intercept, true);
    this.#screen.dataset.presenter = "ebitengine";
    machine.game.present();
  }

  /** Takes the loop from Ebitengine. */
  fallBack() {
    if (!this.#machine || this.#canvas) return;
    const { game, frame } = this.#machine;
    const canvas = make("canvas");
    const context = canvas.getContext("2d", { alpha: false });
    this.#canvas = canvas;
    frame.style.visibility = "hidden";
    this.#screen.append(canvas);
    this.#screen.dataset.presenter = "canvas";
    this.#fit();
    const turn = () => {
      const pixels = game.advance();
      if (pixels?.length === this.#width * this.#height * 4) {
        if (canvas.width !== this.#width || canvas.height !== this.#height) {
          Object.assign(canvas, { width: this.#width, height: this.#height });
        }
        context?.putImageData(new ImageData(new Uint8ClampedArray(pixels.buffer), this.#width), 0, 0);
      }
      requestAnimationFrame(turn);
    };
    requestAnimationFrame(turn);
  }

  /**
   * Sets the size at which the game draws.
   * @param {number} width
   * @param {number} height
   */
  resize(width, height) {
    if (width === this.#width && height === this.#height) return;
    this.#width = width;
    this.#height = height;
    this.#fit();
  }

  /** The picture is drawn pixel for pixel and enlarged by the browser, which costs least. */
  #fit() {
    const room = this.#room.getBoundingClientRect();
    let zoom = Math.min(room.width / FIELD.width, room.height / FIELD.height);
    const whole = Math.floor(zoom * devicePixelRatio) / devicePixelRatio;
    const margins = room.width > FIELD.width * zoom + 1;
    if (margins && whole > zoom * (1 - SNAP)) zoom = whole;
    const [width, height] = [FIELD.width * zoom, FIELD.height * zoom];
    Object.assign(this.#screen.style, {
      width: `${width}px`,
      height: `${height}px`,
      left: `${Math.round((room.width - width) / 2)}px`,
      top: `${Math.round((room.height - height) / 2)}px`,
    });
    byId("stage").style.setProperty("--screen-width", `${width}px`);

    const surface = this.#canvas ?? this.#machine?.frame;
    if (!surface) return;
    const scale = width / this.#width;
    Object.assign(surface.style, {
      width: `${this.#width}px`,
      height: `${this.#height}px`,
      transform: `scale(${scale})`,
    });
    // Hard edges at a small, uneven scale would shimmer as the picture scrolls.
    const dots = scale * devicePixelRatio;
    const root = this.#canvas ?? this.#machine?.frame.contentDocument?.documentElement;
    if (root) root.style.imageRendering = dots >= 1.5 || Math.abs(dots - 1) < 0.001 ? "pixelated" : "auto";
  }
}
