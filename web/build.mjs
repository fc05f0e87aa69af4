#!/usr/bin/env node
// Builds the playground as one file, dist/index.html.
//
//   node web/build.mjs           builds the npm package first
//   node web/build.mjs PACKAGE   takes the engine from a folder that holds the built package
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import process from "node:process";
import { fileURLToPath } from "node:url";

const web = path.dirname(fileURLToPath(import.meta.url));
const source = path.join(web, "src");
const shared = path.join(web, "../crates/ignatius-draw/src/page/shared");

/** @type {(folder: string, name: string) => string} */
const read = (folder, name) => fs.readFileSync(path.join(folder, name), "utf8");

/** @param {string} folder */
function scriptsIn(folder) {
  const names = fs.readdirSync(folder).filter((name) => name.endsWith(".js"));
  return names.sort().map((name) => read(folder, name)).join("\n");
}

function engine() {
  const [given] = process.argv.slice(2);
  const folder = given ?? path.join(web, "../crates/ignatius-wasm");
  if (!given && spawnSync(process.execPath, [path.join(folder, "build.mjs")], { stdio: "inherit" }).status !== 0) process.exit(1);
  if (fs.existsSync(path.join(folder, "dist/ignatius.js"))) return read(folder, "dist/ignatius.js");
  console.error(`error: ${folder} has no dist/ignatius.js; with no argument, this builds it`);
  return process.exit(1);
}

/** @type {Record<string, string>} */
const slots = {
  engine: engine(),
  style: read(shared, "style.css") + read(source, "playground.css"),
  controls: read(shared, "controls.html"),
  script: `"use strict";\n${scriptsIn(shared)}\n${scriptsIn(source)}\nstartPlayground();\n`,
};
const page = path.join(web, "dist/index.html");
fs.mkdirSync(path.dirname(page), { recursive: true });
fs.writeFileSync(`${page}.part`, read(source, "playground.html").replace(/@@(\w+)@@/g, (_, slot) => slots[slot]));
fs.renameSync(`${page}.part`, page);
console.log(page);
