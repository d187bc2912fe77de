// Each argument names a part, which gives one object its value in each frame.
import { pbkdf2, randomInt, randomUUID } from "node:crypto";
import { opendirSync, readdirSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { cpus } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { Worker } from "node:worker_threads";

const derive = (i) => promisify(pbkdf2)(`unit ${i}`, "salt", 5, 4, "sha256");

// Each worker answers with its number after a timer. The answers are returned as they came.
const answer = 'const { parentPort: p, workerData: id } = require("worker_threads"); p.on("message", () => setTimeout(() => p.postMessage(id), 3));';
let workers;
async function askWorkers() {
  workers ??= [0, 1].map((id) => new Worker(answer, { eval: true, workerData: id }));
  const arrived = [];
  await Promise.all(workers.map((w) => new Promise((done) => w.once("message", (id) => done(arrived.push(id))).postMessage(0))));
  return arrived;
}

const parts = {
  // With a cause.
  date: () => Date.now() % 1000,
  // Fixed steps, as many as the clock has time for. Few readings show, and the compiler's threads move those too.
  catch_up(frame) {
    let x = 0;
    for (let i = 0; i < 300; i++) x += JSON.stringify(parts.map(i)).length;
    return Math.floor((performance.now() + frame * 16) / 16.6) + x;
  },
  unseeded: () => Math.random(),
  // One choice between two outcomes, which SALT changes.
  coin: (frame) => frame === 3 && (randomInt(2 ** 24) >> process.env.SALT) & 1,
  uuid: () => randomUUID(),
  pid: () => process.pid % 97,
  unset: () => Buffer.allocUnsafeSlow(5000)[4000],
  async arrival() {
    const arrived = [];
    await Promise.all([0, 1, 2, 3].map((i) => derive(i).then(() => arrived.push(i))));
    return arrived;
  },
  workers: askWorkers,
  chunks: (frame) => Math.ceil((1000 + frame) / cpus().length),
  listing() {
    const folder = opendirSync("levels");
    const first = folder.readSync().name;
    folder.closeSync();
    return first;
  },
  local_hour: () => new Date(1700000000000).getHours(),
  format: () => (1234.5).toLocaleString(),

  // Correct.
  sines: (frame) => Math.sin(frame) + Math.exp(frame / 7),
  compute(frame) {
    let x = frame;
    for (let i = 0; i < 1500000; i++) x = Math.sin(x) + Math.sqrt(i);
    return x;
  },
  map: (frame) => [...new Map([[{}, frame], [{}, 2], ["a", 3]]).values()],
  sorted_listing: () => readdirSync("levels").sort(),
  in_order: async () => (await Promise.all([0, 1, 2, 3].map(derive))).map((key) => key.toString("hex")),
  sorted_workers: async () => (await askWorkers()).sort(),
  files: async () => (await Promise.all(["cave", "keep"].map((name) => readFile(`levels/${name}.txt`)))).map((text) => text.length),
  async paced(frame) {
    await sleep(2);
    console.error(performance.now());
    return frame;
  },
};

for (let frame = 0; frame < 12; frame++) {
  for (const name of process.argv.slice(2)) {
    console.log(JSON.stringify({ frame, object: name, value: `v${await parts[name](frame)}` }));
  }
}
workers?.forEach((w) => w.terminate());
