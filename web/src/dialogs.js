// Mazes in and out: opening, pasting, dropping, copying, sharing and resizing.

/** A text box is slow with more characters than this. */
const LONGEST_SHOWN = 300_000;

/** @param {string} id */
function dialog(id) {
  return /** @type {HTMLDialogElement} */ (byId(id));
}

class Dialogs {
  /** @param {Playground} playground */
  constructor(playground) {
    this.playground = playground;
    for (const button of document.querySelectorAll("dialog .close")) button.addEventListener("click", () => button.closest("dialog")?.close());
    byId("help").addEventListener("click", () => dialog("help-dialog").showModal());
    this.listenForMazes();
    this.listenToOutputs();
    this.listenToSize();
  }

  listenForMazes() {
    byId("open").addEventListener("click", () => this.askForMazes(""));
    byId("load").addEventListener("click", () => this.read(control("input").value, ""));
    byId("choose").addEventListener("click", () => byId("file").click());
    byId("file").addEventListener("change", () => {
      this.readFile(control("file").files?.[0]);
      // Otherwise the same file, once mended, could not be chosen again.
      control("file").value = "";
    });
    document.addEventListener("paste", (event) => {
      if (isTyped(event) || !event.clipboardData) return;
      // Otherwise the browser would paste it too, into the box that a refusal opens.
      event.preventDefault();
      const text = event.clipboardData.getData("text");
      if (event.clipboardData.files.length > 0) return this.readFile(event.clipboardData.files[0]);
      if (this.read(text, "") || text.length > LONGEST_SHOWN) return;
      control("input").value = text;
      // The next paste takes its place.
      control("input").select();
    });
    document.addEventListener("dragover", (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault());
    document.addEventListener("drop", (event) => {
      if (!event.dataTransfer?.files.length) return;
      event.preventDefault();
      this.readFile(event.dataTransfer.files[0]);
    });
  }

  /** @param {string} problem */
  askForMazes(problem) {
    if (!dialog("open-dialog").open) {
      control("input").value = "";
      dialog("open-dialog").showModal();
    }
    showProblem(byId("problem"), problem);
  }

  /** @param {File | undefined} file */
  async readFile(file) {
    if (!file) return;
    try {
      checkSize(file.size);
      this.read(await file.arrayBuffer(), `${file.name}: `);
    } catch (error) {
      this.askForMazes(`${file.name}: ${messageOf(error)}`);
    }
  }

  /**
   * @param {string | ArrayBuffer} input
   * @param {string} prefix names the input in a message
   * @returns {boolean} whether it was taken
   */
  read(input, prefix) {
    let found;
    try {
      if (typeof input === "string") checkSize(input.length);
      const line = typeof input === "string" && lineOfAddress(input);
      if (line) return this.readAddress(line);
      found = readDrawings(input);
    } catch (error) {
      this.askForMazes(prefix + messageOf(error));
      return false;
    }
    dialog("open-dialog").close();
    this.playground.replace(found.cases, [`Opened ${counted(found.cases.length, "maze")}. Undo brings back what was here.`, ...found.notes].join("\n"));
    return true;
  }

  /**
   * @param {string} line
   * @returns {boolean} whether it was taken
   */
  readAddress(line) {
    try {
      decodeDrawing(checkLength(line));
    } catch (error) {
      this.askForMazes(`The maze in this address cannot be opened: ${messageOf(error)}.`);
      return false;
    }
    dialog("open-dialog").close();
    this.playground.goTo(line);
    return true;
  }

  listenToOutputs() {
    const { playground } = this;
    let [text, name] = ["", ""];
    const fill = () => {
      const kind = control("output-kind").value;
      const { cases } = playground.history.work;
      const chosen = control("all-cases").checked ? cases : [playground.drawing()];
      let note = "";
      byId("all-cases-row").hidden = cases.length < 2 || kind === "address";
      try {
        if (kind === "address") {
          text = `${bareAddress()}#${checkLength(encodeDrawing(playground.drawing()))}`;
          note = location.protocol === "file:" ? "It opens wherever this file has the same path. Put the file on a web server to share more widely." : "";
        } else {
          text = chosen.map(kind === "maze" ? mazeText : itineraryText).join("");
          const ownRules = kind === "maze" ? "This format holds neither the ends nor the moves; an address does." : "The contest's form is only for 4 moves from corner to corner.";
          if (!chosen.every(isPosed)) note = ownRules;
        }
      } catch (error) {
        text = "";
        note = kind === "address" ? `This maze is too large to share: ${messageOf(error)}. Copy the maze instead.` : `This is too large to copy: ${messageOf(error)}`;
      }
      name = `${kind}.txt`;
      control("output").value = text.slice(0, LONGEST_SHOWN);
      byId("output").dataset.kind = kind;
      byId("output-note").textContent = text.length > LONGEST_SHOWN ? `${note} Only the start shows here; the buttons give it all.` : note;
      control("copy-text").disabled = control("save-text").disabled = text === "";
      byId("copy-text").textContent = "Copy";
    };
    for (const [id, kind] of [["copy", "maze"], ["copy-itinerary", "itinerary"], ["share", "address"]]) {
      byId(id).addEventListener("click", () => {
        control("output-kind").value = kind;
        fill();
        dialog("output-dialog").showModal();
      });
    }
    for (const id of ["output-kind", "all-cases"]) byId(id).addEventListener("change", fill);
    byId("copy-text").addEventListener("click", async () => {
      try {
        await navigator.clipboard.writeText(text);
        byId("copy-text").textContent = "Copied";
      } catch {
        // A page served by plain HTTP has no clipboard.
        control("output").focus();
        control("output").select();
        byId("output-note").textContent = text.length > LONGEST_SHOWN ? "The browser does not let this page copy. Save the file instead." : "The text is selected; copy it as usual.";
      }
    });
    byId("save-text").addEventListener("click", () => {
      const href = URL.createObjectURL(new Blob([text], { type: "text/plain" }));
      element("a", { href, download: name }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
    });
  }

  listenToSize() {
    const { playground } = this;
    byId("size").addEventListener("click", () => {
      control("rows").valueAsNumber = playground.drawing().rows;
      control("cols").valueAsNumber = playground.drawing().cols;
      dialog("size-dialog").showModal();
    });
    byId("size-form").addEventListener("submit", (event) => {
      const drawing = playground.drawing();
      const [rows, cols] = [control("rows").valueAsNumber, control("cols").valueAsNumber];
      if (event.submitter?.id === "clear") playground.change({ ...posed(rows, cols), moves: drawing.moves });
      else if (rows !== drawing.rows || cols !== drawing.cols) playground.change(resized(drawing, rows, cols));
    });
  }
}

/**
 * A reader's message ends with a line of the input and a caret under it. Those two must not wrap, so
 * they scroll sideways, and start with the caret in the middle.
 * @type {(box: HTMLElement, problem: string) => void}
 */
function showProblem(box, problem) {
  const [, words, excerpt] = /^([^]*\n)([^\n]*\n *)\^$/.exec(problem) ?? [];
  if (excerpt === undefined) return void (box.textContent = problem);
  const caret = element("b", {}, "^");
  const lines = element("samp", {}, excerpt, caret);
  box.replaceChildren(words, lines);
  lines.scrollLeft = caret.offsetLeft - lines.clientWidth / 2;
}

/** @param {number} bytes */
function checkSize(bytes) {
  if (bytes > MOST_BYTES) throw new Error(`it is over ${MOST_BYTES >> 20} MB, the most that the playground opens`);
}
