// The playground: the work, its history, and the controls that change it. build.mjs joins the
// scripts and calls `startPlayground`.

class Playground {
  constructor() {
    const saved = savedOwnWork();
    /** @type {Work} The user's own work, which waits here while a shared one shows. */
    this.own = saved ?? { cases: [EXAMPLES[0].make()], index: 0 };
    this.history = new UndoHistory(this.own);
    this.player = new Player(solve(posed(1, 1)));
    this.brush = this.player.stage.tool = new Brush(this);
    /** @type {Drawing | null} */
    this.shown = null;
    /** Whether the last try to save the work failed. */
    this.isUnsaved = false;
    new Dialogs(this);
    this.listenToMenu();
    this.listenToUndo();
    this.listenToAddress();
    addEventListener("beforeunload", (event) => this.isUnsaved && event.preventDefault());
    byId("dismiss").addEventListener("click", () => this.say(""));
    // A message lies where the walk's caption goes.
    this.player.onMove = () => this.say("");

    const isBare = !location.hash;
    this.openAddress();
    if (!saved && isBare) this.say(EXAMPLES[0].hint);
  }

  listenToMenu() {
    byId("examples").append(...EXAMPLES.map(({ name }, index) => element("option", { value: String(index) }, name)));
    byId("examples").addEventListener("change", () => {
      const example = EXAMPLES[Number(control("examples").value)];
      this.replace([example.make()], example.hint);
      control("examples").value = String(EXAMPLES.indexOf(example));
    });
    byId("moves").append(...[...MOVES].map(([value, { label }]) => element("option", { value }, label)));
    byId("moves").addEventListener("change", () => this.change({ ...this.drawing(), moves: control("moves").value }));
    byId("picker").addEventListener("change", () => {
      this.history.work = { ...this.history.work, index: Number(control("picker").value) };
      this.refresh();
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
    byId("skip").addEventListener("click", () => {
      fold();
      byId("play").focus();
      this.player.togglePlay();
    });
  }

  listenToUndo() {
    const travel = (/** @type {boolean} */ isForward) => {
      this.brush.end();
      this.history.travel(isForward);
      this.refresh();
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

  listenToAddress() {
    addEventListener("popstate", () => this.openAddress());
    byId("leave").addEventListener("click", () => this.goTo(""));
    byId("adopt").addEventListener("click", () => {
      const adopted = { ...this.history.work, isShared: false };
      // By way of the user's own work, so that one Undo brings it back.
      for (const work of [this.own, adopted]) this.history.push(work);
      this.refresh();
      this.say("This is now your own maze. Undo brings back the one that you had.");
    });
  }

  /** @param {string} line is the part after `#`, or empty for the user's own work */
  goTo(line) {
    history.pushState(null, "", bareAddress() + (line && `#${line}`));
    this.openAddress();
  }

  /** Shows the maze in the address, or the user's own work if it has none. */
  openAddress() {
    let work;
    try {
      work = savedSharedWork() ?? this.own;
    } catch (error) {
      this.refresh();
      return this.say(`The maze in this address cannot be opened: ${messageOf(error)}.`, true);
    }
    this.brush.cancel();
    if (work !== this.history.work) this.history.push(work);
    this.refresh();
  }

  drawing() {
    const { cases, index } = this.history.work;
    return cases[index];
  }

  /** @param {Drawing} drawing takes the place of the case that shows */
  change(drawing) {
    const { work } = this.history;
    this.history.push({ ...work, cases: work.cases.map((old, at) => (at === work.index ? drawing : old)) });
    this.refresh();
  }

  /** @type {(cases: Drawing[], message: string) => void} */
  replace(cases, message) {
    this.brush.end();
    this.history.push({ ...this.history.work, cases, index: 0 });
    this.player.stage.view.zoom = 1;
    this.refresh();
    this.say(message);
  }

  /** Brings the page, the address and the storage up to the history. */
  refresh() {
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
    this.save(work);
    this.say("");
  }

  /** @param {Work} work */
  save(work) {
    if (work.isShared) {
      this.isUnsaved = !saveSharedWork(work);
    } else {
      this.isUnsaved = !saveOwnWork(work, work.cases !== this.own.cases || work.index !== this.own.index);
      this.own = work;
    }
    byId("shared-text").textContent = history.state ? "Kept only in this tab" : "A shared maze";
    byId("shared").hidden = !work.isShared;
    byId("unsaved").hidden = !this.isUnsaved;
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
