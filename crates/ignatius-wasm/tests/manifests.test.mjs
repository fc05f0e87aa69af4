import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

const read = (path) => readFileSync(new URL(`../../../${path}`, import.meta.url), "utf8");
const own = JSON.parse(read("crates/ignatius-wasm/package.json"));

test("the repository's package.json offers the same package", () => {
  const root = JSON.parse(read("package.json").replaceAll("crates/ignatius-wasm/", ""));
  for (const key of ["name", "version", "license", "files", "main", "types", "exports"]) assert.deepEqual(root[key], own[key]);
});

test("every package has the same version, and the changelog has it too", () => {
  for (const folder of ["", "crates/ignatius-py/", "crates/ignatius-wasm/"]) {
    assert.equal(read(`${folder}Cargo.toml`).match(/^version = "(.*)"/m)[1], own.version);
  }
  assert.ok(read("CHANGELOG.md").includes(`\n## ${own.version}\n`));
});
