// The files of "dandy open --watch". The command hosts each new version, and names the latest in a report.

import { json } from "../host/api.js";
import { Socket } from "../host/socket.js";
import { currentView, sources } from "./address.js";
import { tryOpen } from "./attempt.js";
import { notify } from "./notices.js";
import { forget, resolvers } from "./opening.js";
import { state } from "./state.js";

/** `watch:`, the report's id, and which of its files. */
const WATCHED = /^watch:(\w+):([01])$/;

/** @typedef {{files: string[], problem: string}} Latest The hosted files' ids, and why a newer version is not among them. */

/** Per report, the files that were fetched last. @type {Map<string, string>} */
const fetched = new Map();

/** @param {string} id @returns {Promise<Latest>} */
const latestOf = (id) => json(`api/reports/${id}`);

/** @param {string} id */
async function catchUp(id) {
  const { files, problem } = await latestOf(id);
  const watched = [0, 1].map((file) => `watch:${id}:${file}`);
  if (state.summary && !watched.some((source) => source === sources.a || source === sources.b)) return;
  if (problem) return void notify(`${problem}\nThis is still the version before.`, "bad");
  if (String(files) === fetched.get(id) || !state.summary) return;
  watched.forEach(forget);
  if (await tryOpen(sources, currentView(), "replace")) notify("The files changed, and were compared again.", "plain");
}

export function installWatching() {
  resolvers.push(async (source, job) => {
    const [, id, file] = WATCHED.exec(source) ?? [];
    if (!id) return null;
    const { files } = await latestOf(id);
    if (!fetched.has(id)) {
      // While the command is not running there is nothing to hear.
      const heard = () => void catchUp(id).catch(() => {});
      new Socket(`ws/reports/${id}`, { message: heard, refused: heard });
    }
    fetched.set(id, String(files));
    for (const resolver of resolvers) {
      const content = await resolver(files[Number(file)] ?? "", job);
      if (content) return content;
    }
    return null;
  });
}
