// Loads the game's WebAssembly. It runs in a frame of its own, because Ebitengine takes over the
// body of its document; the frame shows the picture and takes no input.

/**
 * @typedef {object} Status
 * @property {"running" | "held" | "parted" | "broken" | "ended" | "failed"} state
 * @property {string} detail why the run stopped, in a sentence
 * @property {number} frame how many have been played
 * @property {string} hash
 * @property {number} run rises with each new run
 * @property {boolean} played someone has given this run input of their own
 * @property {number} parted the first frame in which the shadow differs, in that state
 * @property {string} stage where the run began
 * @property {string} seed
 * @property {string} saved the player's options and scores, or ""
 * @property {"you" | "bot" | "paper" | "file"} source who gives the input
 * @property {number} length of the capture being watched, or 0
 * @property {number[] | null} load of the PPE and each SPE, from 0 to 1
 * @property {number} fps
 * @property {number} stepMs
 * @property {number} drawMs
 * @property {number} width
 * @property {number} height
 * @property {string} music the tune that should be playing, or ""
 * @property {number} volume of the music, from 0 to 1
 */

/**
 * @typedef {object} Catalogue
 * @property {{name: string, summary: string, interface: boolean, needs: Record<string, string>}[]} faults
 * @property {string[]} clocks
 * @property {string[]} stages
 * @property {number} maxCaptureBytes
 */

/**
 * What the Go program offers. A call that can fail returns its complaint, or "".
 * @typedef {object} Game
 * @property {() => string} catalogue a Catalogue in JSON
 * @property {() => string} status a Status in JSON
 * @property {(settings: string, afresh: boolean) => string} configure
 * @property {(file: Uint8Array) => string} watch
 * @property {(file: Uint8Array) => string} resume plays a capture to its end at once, and pauses there for the player
 * @property {(saved: string) => void} remember
 * @property {(key: string) => boolean} type says whether the key went into a name
 * @property {() => void} takeOver
 * @property {(held: boolean) => void} hold
 * @property {(factor: number) => void} speed
 * @property {(held: number) => void} buttons
 * @property {(slot: number, x: number, y: number, down: boolean) => void} pointer
 * @property {() => {file: Uint8Array<ArrayBuffer>, reference: string, task: string, flags: string}} capture
 * @property {(write: ((bytes: Uint8Array | null) => void) | null) => string} record
 * @property {(name: string, rate: number, first: number, count: number) => Uint8Array<ArrayBuffer>} samples
 * @property {() => void} present hands the loop to Ebitengine
 * @property {() => Uint8Array<ArrayBuffer> | null} advance one turn of the loop without it; gives new pixels, if any
 */

/**
 * What the Go program calls.
 * @typedef {object} Host
 * @property {() => void} changed the state or the run is another
 * @property {(name: string, volume: number) => void} effect
 * @property {(reason: string) => void} lostGraphics
 * @property {(reason: string) => void} crashed
 */

/** @param {string} name */
const built = (name) => new URL(`../built/${name}`, import.meta.url).href;

/** @param {(share: number) => void} progress */
async function download(progress) {
  const response = await fetch(built("play.wasm"));
  if (!response.ok || !response.body) {
    const plain = response.headers.get("Content-Type")?.startsWith("text/plain");
    throw new Error(plain ? await response.text() : `play.wasm: the server answered ${response.status}.`);
  }
  const total = Number(response.headers.get("X-Uncompressed-Length") ?? response.headers.get("Content-Length"));
  let received = 0;
  const counter = new TransformStream({
    transform(chunk, out) {
      received += chunk.length;
      if (received <= total) progress(received / total);
      out.enqueue(chunk);
    },
  });
  return new Response(response.body.pipeThrough(counter)).arrayBuffer();
}

/**
 * @param {HTMLElement} parent
 * @param {HTMLIFrameElement | HTMLScriptElement} element
 */
function append(parent, element) {
  return new Promise((resolve, reject) => {
    element.onload = resolve;
    element.onerror = () => reject(new Error(`${element.src} could not be loaded.`));
    parent.append(element);
  });
}

/**
 * @param {HTMLElement} screen where the frame goes
 * @param {Host} host
 * @param {(share: number) => void} progress
 * @returns {Promise<{game: Game, frame: HTMLIFrameElement}>}
 */
export async function load(screen, host, progress) {
  if (typeof WebAssembly !== "object") throw new Error("This browser has WebAssembly turned off.");
  const program = await download(progress);
  const frame = Object.assign(document.createElement("iframe"), { title: "Picture", tabIndex: -1, inert: true });
  await append(screen, frame);
  /** @type {any} */
  const inner = frame.contentWindow;
  await append(
    inner.document.head,
    Object.assign(inner.document.createElement("script"), { src: built("wasm_exec.js") }),
  );
  inner.document.documentElement.style.overflow = "hidden";

  // Bytes cross between the frames both ways, and each side tells them by instanceof.
  inner.Uint8Array = Uint8Array;
  const go = new inner.Go();
  const { instance } = await inner.WebAssembly.instantiate(program, go.importObject);
  return new Promise((resolve, reject) => {
    inner.host = { ...host, ready: (/** @type {Game} */ game) => resolve({ game, frame }) };
    /** @param {unknown} error */
    const stopped = (error) => {
      const reason = String(error ?? "The program ended; the browser's console says why.");
      reject(new Error(reason));
      host.crashed(reason);
    };
    go.run(instance).then(stopped, stopped);
  });
}
