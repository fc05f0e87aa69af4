// Runs in a copy of this folder, away from the checkout, where the packed package is installed.
import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { after, before, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { build, preview } from "vite";

const PRINTED = "6,10,4,-2,2";
const run = (command) => execSync(command, { encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] }).trim();
const page = (script) => `<!doctype html><link rel="icon" href="data:,"><title>test</title>${script}`;

let browser;
before(async () => {
  browser = await chromium.launch({ executablePath: run("command -v chromium") });
  const tsc = "npx tsc --strict --target es2022 --module nodenext --outDir out";
  run(`${tsc} required.cts >&2`);
  // Only a program that says `using` needs that library.
  run(`${tsc} --lib es2022,esnext.disposable,dom program.mts >&2`);
});
after(() => browser.close());

/** The first thing that a page logs or throws. */
async function firstWords(address) {
  const tab = await browser.newPage();
  const words = new Promise((resolve) => {
    tab.on("console", (message) => resolve(message.text())).on("pageerror", resolve);
  });
  await tab.goto(address);
  return words;
}

test("Node imports and requires it", () => {
  assert.equal(run("node out/program.mjs"), PRINTED);
  assert.equal(run("node out/required.cjs"), "6");
});

test("its types serve a bundler's project too", () => {
  assert.equal(run("npx tsc --strict --noEmit --target esnext --module preserve --lib esnext,dom program.mts"), "");
});

test("esbuild bundles it for a page that is opened as a file", async () => {
  run("npx esbuild program.mts --bundle --minify --target=es2022 --log-level=error --outfile=out/bundle.js");
  writeFileSync("bundle.html", page('<script src="out/bundle.js"></script>'));
  assert.equal(await firstWords(pathToFileURL("bundle.html").href), PRINTED);
});

test("a plain page loads it, as a script or as a module", async (t) => {
  const use = "console.log(new ignatius.Grid([[1, 6]]).route([0, 0], [0, 1]).cost)";
  const folder = "./node_modules/ignatius/dist";
  writeFileSync("script.html", page(`<script src="${folder}/ignatius.js"></script><script>${use}</script>`));
  assert.equal(await firstWords(pathToFileURL("script.html").href), "6");
  writeFileSync("module.html", page(`<script type="module">import * as ignatius from "${folder}/ignatius.mjs"; ${use}</script>`));
  const server = await preview({ build: { outDir: "." }, preview: { host: "127.0.0.1", port: 0 } });
  t.after(() => server.close());
  assert.equal(await firstWords(`${server.resolvedUrls.local[0]}module.html`), "6");
});

test("Vite bundles both entries", async (t) => {
  writeFileSync("whole.html", page('<script type="module" src="out/program.mjs"></script>'));
  writeFileSync("slim.html", page('<script type="module" src="slim.js"></script>'));
  await build({ logLevel: "error", build: { rollupOptions: { input: ["whole.html", "slim.html"] } } });
  const server = await preview({ preview: { host: "127.0.0.1", port: 0 } });
  t.after(() => server.close());
  assert.equal(await firstWords(`${server.resolvedUrls.local[0]}whole.html`), PRINTED);
  assert.equal(await firstWords(`${server.resolvedUrls.local[0]}slim.html`), "6");
});

test("it carries its README and licences", () => {
  for (const name of ["README.md", "dist/LICENSE-MIT", "dist/LICENSE-APACHE"]) {
    assert.ok(readFileSync(`node_modules/ignatius/${name}`).length > 1000);
  }
});
