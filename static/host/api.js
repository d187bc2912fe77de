// Requests to the server that these pages came from, if there is one.

/** The folder of the pages, which is the server's root even behind a proxy. */
export const BASE = new URL("../", import.meta.url);

const TOKEN_KEY = `dandyscope.token ${BASE.pathname}`;

/** What a browser that refuses storage remembers until the page closes. @type {Map<string, string>} */
const unsaved = new Map();

/** @param {string} key */
export function recall(key) {
  try {
    return localStorage.getItem(key) ?? unsaved.get(key) ?? "";
  } catch {
    return unsaved.get(key) ?? "";
  }
}

/** @param {string} key @param {string} value */
export function remember(key, value) {
  try {
    localStorage.setItem(key, value);
  } catch {
    unsaved.set(key, value);
  }
}

export const token = () => recall(TOKEN_KEY);

/** @param {string} value */
export const setToken = (value) => remember(TOKEN_KEY, value);

/** A failure with the server's own words. Status 0 means that it could not be reached. */
export class Refusal extends Error {
  /** @param {string} message @param {number} status */
  constructor(message, status) {
    super(sentence(message));
    this.status = status;
  }
}

/** @param {string} text */
function sentence(text) {
  return `${text.charAt(0).toUpperCase()}${text.slice(1)}${/[.?]$/.test(text) ? "" : "."}`;
}

const unreachable = () => new Refusal("The server cannot be reached. Check that it is running, and try again.", 0);

/** @param {number} status @param {string} body */
function refusalOf(status, body) {
  try {
    return new Refusal(JSON.parse(body).error, status);
  } catch {
    // A proxy's own page.
    return new Refusal(
      status === 413 ? "The file is too large for the proxy" : `The server answered ${status}`,
      status,
    );
  }
}

/**
 * @param {string} route
 * @param {RequestInit} [init]
 * @param {string} [bearer]
 */
export async function request(route, init = {}, bearer = token()) {
  /** @type {Record<string, string>} */
  const headers = bearer ? { Authorization: `Bearer ${bearer}` } : {};
  const response = await fetch(new URL(route, BASE), { ...init, headers }).catch(() => {
    init.signal?.throwIfAborted();
    throw unreachable();
  });
  if (!response.ok) throw refusalOf(response.status, await response.text());
  return response;
}

/** @param {string} route @param {RequestInit} [init] */
export async function json(route, init) {
  return (await request(route, init)).json();
}

/**
 * @typedef {object} Host
 * @property {boolean} server False on a plain file host, where the rest is absent.
 * @property {boolean} [writer] This browser may write and list.
 * @property {boolean} [temporary] What is hosted goes when the server stops.
 * @property {number} [max_size]
 */

/** @param {string} [bearer] @returns {Promise<Host>} */
export async function host(bearer) {
  return (await request("host.json", {}, bearer)).json();
}

/**
 * Hosts a file. Only XMLHttpRequest tells of an upload's progress.
 * @param {Blob} file
 * @param {Record<string, string>} query Its name, and the options for reading it.
 * @param {{signal?: AbortSignal, progress: (fraction: number) => void}} job
 * @returns {Promise<{id: string, entry: string, known_as?: string}>}
 */
export function upload(file, query, { signal, progress }) {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const xhr = new XMLHttpRequest();
    xhr.open("POST", new URL(`api/traces?${new URLSearchParams(query)}`, BASE));
    if (token()) xhr.setRequestHeader("Authorization", `Bearer ${token()}`);
    xhr.upload.onprogress = (event) => progress(event.loaded / event.total);
    xhr.onload = () => {
      if (xhr.status === 200 && /^{"id":"[0-9a-f]{64}"/.test(xhr.responseText)) resolve(JSON.parse(xhr.responseText));
      else reject(refusalOf(xhr.status, xhr.responseText));
    };
    xhr.onerror = () => reject(unreachable());
    xhr.onabort = () => reject(signal?.reason);
    signal?.addEventListener("abort", () => xhr.abort());
    xhr.send(file);
  });
}

/** 128 random bits in hex. crypto.randomUUID is absent on plain http. */
export function randomKey() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** @param {number} bytes */
export function sizeText(bytes) {
  const power = Math.min(4, Math.floor(Math.log2(Math.max(1, bytes)) / 10));
  const value = bytes / 1024 ** power;
  return `${Number(value.toFixed(power > 0 && value < 10 ? 1 : 0))} ${["B", "KiB", "MiB", "GiB", "TiB"][power]}`;
}

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));
