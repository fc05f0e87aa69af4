// Loading the WebAssembly module, once.
import instantiate, { initSync } from "../target/bindgen/native.js";
import { badType } from "./check.js";

/** @type {(() => Uint8Array) | undefined} */
let builtIn;
let isLoaded = false;
/** @type {Promise<void> | undefined} */
let loading;

/** @param {() => Uint8Array} bytes */
export function setBuiltIn(bytes) {
  builtIn = bytes;
}

function builtInBytes() {
  if (!builtIn) throw new Error("ignatius/slim has no module built in: first await init(the bytes of ignatius.wasm)");
  return builtIn();
}

export function load() {
  if (isLoaded) return;
  // A second instance would replace the first, under the objects that point into it.
  if (loading) throw new Error("the module is still loading: await init() first");
  initSync({ module: builtInBytes() });
  isLoaded = true;
}

/** @param {unknown} source */
async function loadFrom(source) {
  const module = (await source) ?? builtInBytes();
  if (typeof module !== "object" || module instanceof URL) {
    throw badType("the module", "its bytes, a Response from fetch or a WebAssembly.Module", module);
  }
  await instantiate({ module_or_path: /** @type {BufferSource} */ (module) });
  isLoaded = true;
}

/** @param {unknown} [source] */
export async function init(source) {
  if (isLoaded) return;
  loading ??= loadFrom(source).finally(() => (loading = undefined));
  await loading;
}
