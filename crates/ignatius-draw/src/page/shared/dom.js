// Shorthands for the document.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children Strings become text, never markup.
 */
function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** @param {string} id */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {string} id of an input, a list or a button */
function control(id) {
  return /** @type {HTMLInputElement} */ (byId(id));
}

/** @type {(value: number, least: number, most: number) => number} */
const clamp = (value, least, most) => Math.max(least, Math.min(value, most));

/** @type {(a: Cell, b: Cell | null) => boolean} */
const isSameCell = (a, b) => a[0] === b?.[0] && a[1] === b[1];

/**
 * Whether a key is meant for a text field or a dialog, and so is no shortcut.
 * @param {Event} event
 */
function isTyped({ target }) {
  return target instanceof Element && target.closest("dialog[open], textarea, [type=number], [type=text]") !== null;
}

/**
 * Calls `work` before the next frame, once, however often it has been asked for.
 * @param {() => void} work
 */
function oncePerFrame(work) {
  let isAsked = false;
  return () => {
    if (isAsked) return;
    isAsked = true;
    requestAnimationFrame(() => {
      isAsked = false;
      work();
    });
  };
}
