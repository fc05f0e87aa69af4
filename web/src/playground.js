// The playground: the work, its history, and the controls that change it. build.mjs joins the
// scripts and calls `startPlayground`.

class Playground {
  constructor() {
    const saved = savedWork();
    this.history = new UndoHistory(saved ?? { cases: [EXAMPLES[0].make()], index: 0 });
    this.player = new Player(solve(posed(1, 1)));
    this.brush = this.player.stage.tool = new Brush(this);
    /** @type {Drawing | null} */
    this.shown = null;
    /** Whether the last try to save the work failed. */
    this.isUnsaved = false;
    /** What an example suggests trying. Unlike other messages, it outlasts a change. */
    this.hint = "";
    new Dialogs(this);
    this.listenToMenu();
    this.listenToUndo();
    addEventListener("hashchange", () => this.openAddress());
    addEventListener("beforeunload", (event) => this.isUnsaved && event.preventDefault());
    byId("dismiss").addEventListener("click", () => this.say(""));

    this.refresh(false);
    if (!saved && !this.isUnsaved) this.say(EXAMPLES[0].hint);
    this.openAddress();
  }

  listenToMenu() {
    byId("examples").append(...EXAMPLES.map(({ name }, index) => element("option", { value: String(index) }, name)));
    byId("examples").addEventListener("change", () => {
      const example = EXAMPLES[Number(control("examples").value)];
      this.replace([example.make()], example.hint);
      this.hint = example.hint;
      control("examples").value = String(EXAMPLES.indexOf(example));
    });
    byId("moves").append(...[...MOVES].map(([value, { label }]) => element("option", { value }, label)));
    byId("moves").addEventListener("change", () => this.change({ ...this.drawing(), moves: control("moves").value }));
    byId("picker").addEventListener("change", () => {
      this.history.work = { ...this.history.work, index: Number(control("picker").value) };
      this.refresh(true);
    });

    // On a phone the menu folds away.
    const fold = () => (byId("fold").ariaExpanded = "false");
    byId("fold").addEventListener("click", () => (byId("fold").ariaExpanded = String(byId("fold").ariaExpanded !== "true")));
    // The arrow keys change a list at every press, and must leave it open.
    let isPointing = false;
    for (const type of ["pointerdown", "keydown"]) byId("menu").addEventListener(type, () => (isPointing = type === "pointerdown"));
    byId("menu").addEventListener("change", () => isPointing && fold());
    const dismiss = (/** @type {Event} */ event) => {
      // The touch that puts the menu away does not paint.
      if (byId("fold").ariaExpanded === "true") event.stopPropagation();
      fold();
    };
    byId("stage").addEventListener("pointerdown", dismiss, { capture: true });
    for (const box of document.querySelectorAll("dialog")) box.addEventListener("close", fold);
    document.addEventListener("keydown", ({ key }) => key === "Escape" && fold());
  }

  listenToUndo() {
    const travel = (/** @type {boolean} */ isForward) => {
      this.brush.end();
      this.history.travel(isForward);
      this.refresh(true);
    };
    byId("undo").addEventListener("click", () => travel(false));
    byId("redo").addEventListener("click", () => travel(true));
    document.addEventListener("keydown", (event) => {
      const key = event.key.toLowerCase();
      if (!(event.ctrlKey || event.metaKey) || event.altKey || isTyped(event) || (key !== "z" && key !== "y")) return;
      event.preventDefault();
      travel(key === "y" || event.shiftKey);
    });
  }

  /** Takes the maze in the address, which then goes, so that a reload keeps later changes. */
  openAddress() {
    const line = location.hash.slice(1);
    if (!line) return;
    history.replaceState(null, "", location.href.split("#")[0]);
    let drawing;
    try {
      drawing = decodeDrawing(checkLength(line));
    } catch (error) {
      return this.say(`The maze in this address cannot be opened: ${messageOf(error)}.`, true);
    }
    this.brush.end();
    this.history.push({ cases: [drawing], index: 0 });
    this.refresh(false);
    this.say("Opened the maze in the address. Undo brings back what was here.");
  }

  drawing() {
    const { cases, index } = this.history.work;
    return cases[index];
  }

  /** @param {Drawing} drawing takes the place of the case that shows */
  change(drawing) {
    const { cases, index } = this.history.work;
    this.history.push({ cases: cases.map((old, at) => (at === index ? drawing : old)), index });
    this.refresh(true, this.hint);
  }

  /** @type {(cases: Drawing[], message: string) => void} */
  replace(cases, message) {
    this.brush.end();
    this.history.push({ cases, index: 0 });
    this.player.stage.view.zoom = 1;
    this.refresh(true);
    if (byId("message").className !== "problem") this.say(message);
  }

  /**
   * Brings the page and the storage up to the history.
   * @param {boolean} isChanged by the user, not by the opening of a page
   * @param {string} hint
   */
  refresh(isChanged, hint = "") {
    const { work, past, future } = this.history;
    const drawing = this.drawing();
    const picker = control("picker");
    if (picker.childElementCount !== work.cases.length) {
      picker.replaceChildren(...work.cases.map((_, index) => element("option", { value: String(index) }, `Case ${index + 1} of ${work.cases.length}`)));
    }
    picker.value = String(work.index);
    picker.hidden = work.cases.length < 2;
    control("examples").value = "";
    control("moves").value = drawing.moves;
    byId("size").textContent = `Size ${drawing.rows} × ${drawing.cols}`;
    byId("undo").ariaDisabled = String(past.length === 0);
    byId("redo").ariaDisabled = String(future.length === 0);
    this.show(drawing);
    const wasUnsaved = this.isUnsaved;
    this.isUnsaved = !saveWork(work, isChanged);
    if (this.isUnsaved && !wasUnsaved) return this.say("The browser will not keep this over a reload. Copy or save the maze.", true);
    this.say(hint);
    this.hint = hint;
  }

  /** @param {Drawing} drawing */
  show(drawing) {
    if (drawing === this.shown) return;
    this.shown = drawing;
    const scene = solve(drawing);
    byId("summary").textContent = summaryOf(drawing, scene);
    this.player.load(scene, true);
  }

  /** @type {(message: string, isProblem?: boolean) => void} */
  say(message, isProblem = false) {
    this.hint = "";
    byId("message-text").textContent = message;
    byId("message").className = !message ? "silent" : isProblem ? "problem" : "";
  }
}

async function startPlayground() {
  try {
    await ignatius.init();
  } catch (error) {
    byId("incomplete").textContent = `This browser cannot run the engine, which needs WebAssembly with SIMD: ${messageOf(error)}`;
    return;
  }
  new Playground();
  byId("incomplete").hidden = true;
}
