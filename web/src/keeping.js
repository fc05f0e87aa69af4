// Keeping the work over a reload. The user's own is in the browser's storage. Work that came from an
// address stays in the address, so that it can be bookmarked and never takes the place of the other.

const STORAGE_KEY = "ignatius-playground";

/** @type {WeakMap<Drawing, string>} So that a change to one case does not encode them all. */
const encodedDrawings = new WeakMap();

/** @param {Work} work */
function encodeWork({ cases, index }) {
  for (const drawing of cases) if (!encodedDrawings.has(drawing)) encodedDrawings.set(drawing, encodeDrawing(drawing));
  return [index, ...cases.map((drawing) => encodedDrawings.get(drawing))].join("\n");
}

/** @type {(text: string) => Work | null} */
function decodeWork(text) {
  const [index, ...lines] = text.split("\n");
  const cases = lines.map(decodeDrawing);
  return cases[Number(index)] ? { cases, index: Number(index) } : null;
}

/** The page's address, up to its `#`. */
const bareAddress = () => location.href.split("#")[0];

/**
 * A tab keeps its own work, and a new tab starts from the last that was changed.
 * @param {Work} work
 * @param {boolean} isChanged
 * @returns {boolean} whether a reload will find it
 */
function saveOwnWork(work, isChanged) {
  if (location.hash) history.replaceState(null, "", bareAddress());
  const text = encodeWork(work);
  const save = (/** @type {"sessionStorage" | "localStorage"} */ storage) => {
    try {
      window[storage].setItem(STORAGE_KEY, text);
      return true;
    } catch {
      // Storage is full, or the browser forbids it.
      return false;
    }
  };
  if (isChanged) save("localStorage");
  return save("sessionStorage");
}

function savedOwnWork() {
  try {
    return decodeWork(sessionStorage.getItem(STORAGE_KEY) ?? localStorage.getItem(STORAGE_KEY) ?? "");
  } catch {
    // Storage is forbidden, or holds something else.
    return null;
  }
}

/**
 * The address follows the work. What no address can hold goes into the tab's history entry instead.
 * @param {Work} work
 * @returns {boolean} whether a reload will find it
 */
function saveSharedWork(work) {
  const text = encodeWork(work);
  const line = text.slice(text.indexOf("\n") + 1);
  const fits = work.cases.length === 1 && line.length <= LONGEST_ADDRESS;
  const [state, hash] = fits ? [null, `#${line}`] : [text, location.hash || "#shared"];
  try {
    history.replaceState(state, "", bareAddress() + hash);
  } catch {
    // Browsers limit the size of an entry, and how often it changes. Some refuse in silence.
  }
  return history.state === state && location.hash === hash;
}

/**
 * The work in the address, if there is any. Throws an error that says what is wrong with it.
 * @returns {Work | null}
 */
function savedSharedWork() {
  if (!location.hash) return null;
  const kept = typeof history.state === "string" ? decodeWork(history.state) : null;
  return { cases: kept?.cases ?? [decodeDrawing(checkLength(location.hash.slice(1)))], index: kept?.index ?? 0, isShared: true };
}
