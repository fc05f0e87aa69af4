#!/usr/bin/env node
// Builds the npm package into dist/. It needs Node.js 20, and Rust 1.94 with the WebAssembly target.
// Where Rust lacks that target and there is micromamba, it takes a toolchain from conda-forge.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import process from "node:process";
import { fileURLToPath } from "node:url";

const TARGET = "wasm32-unknown-unknown";

process.chdir(path.dirname(fileURLToPath(import.meta.url)));
process.env.CARGO_TARGET_DIR = path.resolve("target");

/** @type {(message: string) => never} */
function fail(message) {
  console.error(`error: ${message}`);
  process.exit(1);
}

/**
 * Output goes to standard error, because `npm pack` prints its answer on the other.
 * @type {(command: string, options?: import("node:child_process").SpawnSyncOptions) => void}
 */
function run(command, options) {
  if (spawnSync(command, { shell: true, stdio: ["ignore", 2, 2], ...options }).status !== 0) fail(`${command} failed`);
}

/** @param {NodeJS.ProcessEnv} env */
function hasTarget(env) {
  const { status, stdout } = spawnSync("rustc", ["--print", "target-libdir", "--target", TARGET], { env });
  return status === 0 && fs.existsSync(stdout.toString().trim());
}

/** An environment whose Rust has the target. */
function findToolchain() {
  if (hasTarget(process.env)) return process.env;
  const env = { ...process.env, PATH: path.resolve("target/toolchain/bin") + path.delimiter + process.env.PATH };
  if (!hasTarget(env) && spawnSync("micromamba", ["--version"]).status === 0) {
    run(`micromamba create --yes --quiet --prefix ./target/toolchain -c conda-forge rust=1.96 rust-std-${TARGET}`);
  }
  return hasTarget(env) ? env : fail(`found no Rust with the WebAssembly target; run: rustup target add ${TARGET}`);
}

function compile() {
  const toolchain = findToolchain();
  // This variable outranks every other source of flags, so none can turn the vectors off.
  const env = { ...toolchain, CARGO_ENCODED_RUSTFLAGS: "-Ctarget-feature=+simd128" };
  run(`cargo build --locked --release --target ${TARGET}`, { env });
  const module = `target/${TARGET}/release/ignatius_wasm.wasm`;
  run(`cargo run --locked --package ignatius-bindgen -- ${module} target/bindgen`, { env: toolchain });
  return fs.readFileSync("target/bindgen/native_bg.wasm");
}

/** @param {Buffer} module */
async function bundle(module) {
  if (!fs.existsSync("node_modules/esbuild")) {
    // Run from an npm script, this would inherit that command's settings.
    const env = Object.fromEntries(
      Object.entries(process.env).filter(([name]) => !/^npm_config_(global|dry_run|omit|prefix)$/i.test(name)),
    );
    run("npm ci --include=dev --ignore-scripts --no-audit --no-fund", { env });
  }
  const { build } = await import("esbuild");
  fs.writeFileSync(
    "target/bindgen/embedded.js",
    `export default function bytes() {
      const text = atob("${module.toString("base64")}");
      const module = new Uint8Array(text.length);
      for (let at = 0; at < text.length; at++) module[at] = text.charCodeAt(at);
      return module;
    }`,
  );
  /** @type {import("esbuild").BuildOptions} */
  const common = { bundle: true, keepNames: true, target: "es2022" };
  await build({ ...common, entryPoints: ["js/whole.js"], outfile: "dist/ignatius.mjs", format: "esm" });
  await build({ ...common, entryPoints: ["js/slim.js"], outfile: "dist/slim.mjs", format: "esm" });
  // One file serves a classic script and `require`.
  await build({
    ...common,
    entryPoints: ["js/whole.js"],
    outfile: "dist/ignatius.js",
    format: "iife",
    globalName: "ignatius",
    footer: { js: 'if (typeof module === "object" && typeof exports === "object") module.exports = ignatius;' },
  });
}

const module = compile();
fs.mkdirSync("dist", { recursive: true });
await bundle(module);
fs.writeFileSync("dist/ignatius.wasm", module);
fs.copyFileSync("js/ignatius.d.ts", "dist/ignatius.d.ts");
fs.copyFileSync("js/ignatius.d.ts", "dist/ignatius.d.mts");
for (const name of ["LICENSE-APACHE", "LICENSE-MIT"]) fs.copyFileSync(`../../${name}`, `dist/${name}`);
