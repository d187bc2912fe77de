// The dialogs that every page of the server shares.

import { button, make } from "../inspector/dom.js";
import { host, messageOf, setToken } from "./api.js";

/** Adds the style sheet to a page that lacks it. @type {Promise<unknown>} */
export const styled = new Promise((resolve) => {
  const href = new URL("host.css", import.meta.url).href;
  if ([...document.querySelectorAll("link")].some((link) => link.href === href)) return resolve(null);
  const sheet = Object.assign(make("link"), { rel: "stylesheet", href, onload: resolve, onerror: resolve });
  document.head.append(sheet);
});

/**
 * Shows a dialog, which leaves the page when it is closed.
 * @param {string} title
 * @param {import("../inspector/dom.js").Child[]} children
 */
export function showDialog(title, ...children) {
  const dialog = make("dialog", "host-dialog", make("h2", "", title), ...children);
  dialog.setAttribute("aria-label", title);
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/** A line for a failure, which stays hidden until there is one. */
export function failureLine() {
  const line = make("p", "notice bad");
  line.setAttribute("role", "alert");
  line.hidden = true;
  return {
    line,
    /** @param {unknown} error */
    show(error) {
      line.textContent = error ? messageOf(error) : "";
      line.hidden = !error;
    },
  };
}

/**
 * A form that asks for the server's token, and keeps it if it is right.
 * @param {() => void} accepted
 * @param {HTMLElement} [cancel]
 */
export function tokenForm(accepted, cancel) {
  const input = Object.assign(make("input"), { type: "password", name: "token", required: true, autocomplete: "off" });
  const failure = failureLine();
  const form = make(
    "form",
    "token-form",
    make("p", "muted", "The server printed it when it started. This browser will remember it."),
    make("label", "", "Token", input),
    failure.line,
    make("div", "actions", cancel, make("button", "primary", "Use this token")),
  );
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const given = input.value.trim();
    try {
      if (!/^[!-~]+$/.test(given) || !(await host(given)).writer) throw new Error("That is not this server’s token.");
      setToken(given);
      accepted();
    } catch (error) {
      failure.show(error);
      input.select();
    }
  });
  return form;
}

/** Whether this browser may write, after asking for the token if need be. @returns {Promise<boolean>} */
export async function mayWrite() {
  if ((await host()).writer) return true;
  await styled;
  return new Promise((resolve) => {
    const cancel = button("", "Cancel", () => dialog.close());
    const form = tokenForm(() => dialog.close("accepted"), cancel);
    const dialog = showDialog("This needs the server’s token", form);
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "accepted"));
  });
}

/**
 * Asks before something that cannot be undone.
 * @param {string} title
 * @param {string} text
 * @param {HTMLElement | false} [warning]
 * @returns {Promise<boolean>}
 */
export function confirmDeletion(title, text, warning) {
  return new Promise((resolve) => {
    const actions = make(
      "div",
      "actions",
      button("", "Cancel", () => dialog.close()),
      button("danger", "Delete", () => dialog.close("delete")),
    );
    const dialog = showDialog(title, make("p", "", text), warning, actions);
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "delete"));
  });
}

/**
 * Copies a field's text, and says whether that worked. A page on plain http has no clipboard API.
 * @param {HTMLInputElement} field
 */
export async function copyField(field) {
  field.select();
  try {
    await navigator.clipboard.writeText(field.value);
    return true;
  } catch {
    return document.execCommand("copy");
  }
}
