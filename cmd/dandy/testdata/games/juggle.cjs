// Juggle: a paddle on Planck keeps three balls in the air, round after round.
// Its argument plants a mistake: unordered, outside, crash, hang or deep.
const { randomInt } = require("node:crypto");
const { writeSync } = require("node:fs");
const { Box, Circle, World } = require("planck");

const [LEFT, RIGHT, LIFT, SPIN] = [1, 2, 4, 8];
const mistake = process.argv[2];
const saved = new Map();
let s;
let out = [];
let liftsOutside = 0;

function serve() {
  s.round++;
  s.hits = 0;
  s.balls = {};
  for (let n = 0; n < 3; n++) {
    s.dice = (Math.imul(s.dice, 1664525) + 1013904223) >>> 0;
    // An object lists keys that are whole numbers in their order, and not as they were added.
    const id = mistake === "unordered" ? randomInt(1e9) : n;
    s.balls[id] = { n, x: s.x + ((s.dice >>> 24) - 128) / 200, y: 2 + n, vx: 0, vy: 0 };
  }
  if (s.prizes > 0 || mistake === "deep") s.prizes--;
  out.push({ reached: `round/${s.round}` });
}

function trick(name) {
  return { flip: { score: 2 } }[name].score;
}

function step(held) {
  const pressed = held & ~s.held;
  s.held = held;
  s.x = Math.max(-3, Math.min(3, s.x + (held & RIGHT ? 0.05 : 0) - (held & LEFT ? 0.05 : 0)));
  if (pressed & LIFT) s.score += mistake === "outside" ? ++liftsOutside : ++s.lifts;
  if (pressed === (LIFT | SPIN)) s.score += trick(mistake === "crash" && held & LEFT ? "flop" : "flip");
  if (pressed & SPIN) for (s.turn += 50; s.turn >= 360; ) s.turn -= mistake === "hang" && s.turn === 360 ? 0 : 360;

  // Planck keeps contacts from one step to the next, and no snapshot can hold those. So each frame gets a new world.
  const world = new World({ gravity: { x: 0, y: -10 } });
  world.createBody({ position: { x: s.x, y: 0 } }).createFixture(new Box(1.5, 0.2), { restitution: 0.95 });
  const bodies = Object.values(s.balls).map((ball) => {
    const body = world.createDynamicBody({ position: ball, linearVelocity: { x: ball.vx, y: ball.vy } });
    body.createFixture(new Circle(0.3), { density: 1, restitution: 0.8, friction: 0 });
    return [ball, body];
  });
  world.step(1 / 60);
  for (const [ball, body] of bodies) {
    const [at, speed] = [body.getPosition(), body.getLinearVelocity()];
    if (ball.vy < 0 && speed.y > 0 && at.y < 0.7) s.score += ++s.hits * (ball.n + 1);
    Object.assign(ball, { x: at.x, y: at.y, vx: speed.x, vy: speed.y });
    if (pressed & LIFT && !s.lifted) [ball.vy, s.lifted] = [ball.vy + 0.5, true];
  }
  s.lifted = false;
  if (s.hits >= 4) serve();
  if (s.prizes < 0) out.push({ fail: "a prize was given that does not exist" });
  if (Object.values(s.balls).every(({ y }) => y < -1) || s.round > 9) out.push({ over: true });
}

const commands = {
  hello: () => out.push({ dandy: 1, buttons: ["left", "right", "lift", "spin"], snapshots: true }),
  start(seed) {
    s = { dice: seed, x: 0, held: 0, round: 0, score: 0, lifts: 0, turn: 0, prizes: 5 };
    serve();
  },
  step,
  state() {
    out.push({ round: s.round, score: s.score }, { object: "paddle", x: s.x, y: 0 });
    for (const { n, ...ball } of Object.values(s.balls)) out.push({ object: `ball_${n}`, ...ball });
  },
  save: (slot) => saved.set(slot, structuredClone(s)),
  load: (slot) => (s = structuredClone(saved.get(slot))),
};

require("node:readline")
  .createInterface({ input: process.stdin })
  .on("line", (line) => {
    const [verb, n] = line.split(" ");
    commands[verb]?.(Number(n));
    writeSync(1, `${out.map((record) => `${JSON.stringify(record)}\n`).join("")}ok\n`);
    out = [];
  });
