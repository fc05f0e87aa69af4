// The package's answers are the native ones, bit for bit. IGNATIUS_PYTHON names a Python that has
// the package, and IGNATIUS the command.
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { execFileSync, spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { env } from "node:process";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { Grid, MazeError, readMazes, solveMaze } from "ignatius";

const digest = (array) => createHash("sha1").update(array).digest("hex");
const ofRoute = (route) => (route?.exactCost ? { ...route, exactCost: String(route.exactCost) } : route);
const ofField = (field, cell) => ({
  costs: digest(field.costs),
  steps: digest(field.steps),
  nearestSources: digest(field.nearestSources),
  reached: digest(Int32Array.from(field.reached.flat())),
  route: ofRoute(field.route(cell)),
  nextStep: field.nextStep(cell),
  nearestSource: field.nearestSource(cell),
});

function answer({ type, weights, rules, query: [a, b, sources, routing, spreading, edits] }) {
  const grid = new Grid(new globalThis[type](Uint8Array.from(Buffer.from(weights, "base64")).buffer), rules);
  const [field, live, prepared] = [grid.field(sources, spreading), grid.liveField(sources, spreading), grid.prepare()];
  const answers = {
    route: ofRoute(grid.route(a, b)),
    routeWithOptions: ofRoute(grid.route(sources, [a, b], routing)),
    field: ofField(field, a),
    prepared: ofRoute(prepared.route(a, b)),
    connected: prepared.connected(a, b),
    lineOfSight: grid.lineOfSight(a, b),
  };
  assert.deepEqual(ofField(live, a), answers.field);
  for (const [cell, weight] of edits) {
    live.set(cell, weight);
    prepared.set(cell, weight);
  }
  Object.assign(answers, { live: ofField(live, a), editedPrepared: ofRoute(prepared.route(a, b)) });
  for (const made of [grid, field, live, prepared]) made.free();
  return answers;
}

test("every rule and type of weight gives the native answers", { skip: !env.IGNATIUS_PYTHON }, () => {
  const rounds = env.IGNATIUS_ROUNDS ?? "600";
  const script = fileURLToPath(new URL("native.py", import.meta.url));
  const lines = execFileSync(env.IGNATIUS_PYTHON, [script, rounds], { encoding: "utf8", maxBuffer: 2 ** 29 });
  const cases = lines.trim().split("\n").map((line) => JSON.parse(line));
  assert.ok(cases.length > 0.95 * rounds);
  assert.ok(cases.some(({ answers }) => answers.route?.exactCost));
  for (const known of cases) assert.deepEqual({ seed: known.seed, ...answer(known) }, { seed: known.seed, ...known.answers });
});

const command = (args, input) => spawnSync(env.IGNATIUS, args, { input, encoding: "utf8", maxBuffer: 2 ** 28 });

test("mazes get the command's answers", { skip: !env.IGNATIUS }, () => {
  for (const size of ["2x2", "17x40", "100x100", "150x131"]) {
    const [rows, cols] = size.split("x");
    const mazes = command(["generate", "dungeon", "--rows", rows, "--cols", cols, "--cases", "12"]).stdout;
    const { text, routes } = solveMaze(mazes);
    assert.equal(text, command(["solve"], mazes).stdout);
    assert.equal(routes.length, 12);
    readMazes(mazes).mazes.forEach(({ rows, cols, weights }, index) => {
      const grid = new Grid(weights, { shape: [rows, cols], wall: 0 });
      assert.equal(grid.route([0, 0], [rows - 1, cols - 1])?.cost, routes[index]?.seconds);
      if (routes[index]) assert.equal(grid.costOf(routes[index].cells), routes[index].seconds);
    });
  }
});

test("files get the command's answers, notes and errors in UTF-8 and UTF-16", { skip: !env.IGNATIUS }, () => {
  const texts = ["Café\r\n2 2\r\n.1\r\nX.\r\n", "\ufeff1 2\n.\u00a0.\n", "2 2\n.é\n..", "2 3\n...\n..\n", "2 2\n.😀", "9", ""];
  const utf16 = (text) => Buffer.from(text.replace(/^\ufeff?/, "\ufeff"), "utf16le");
  const files = [...texts, "70000 70000\n"].flatMap((text) => [Buffer.from(text), utf16(text), utf16(text).swap16()]);
  for (const file of [...files, utf16("1 1 \ud800")]) {
    const { status, stdout, stderr } = command(["solve"], file);
    if (status === 0) {
      const { text, notes } = solveMaze(file);
      assert.deepEqual([text, notes.map((note) => `note: standard input: ${note}\n`).join("")], [stdout, stderr]);
      continue;
    }
    const message = stderr.split("error: standard input: ")[1].replace(/\n$/, "");
    for (const read of [solveMaze, readMazes]) assert.throws(() => read(file), { constructor: MazeError, message });
  }
});
