// The replay page: its list of cases, and the way to a wrong answer's fault.

const KEY_HELP = "Space plays, ← and → step, PgUp and PgDn skip.\nThe wheel, a pinch, + and - zoom; a drag moves.";

class Replay {
  /** @param {PageData} data */
  constructor({ wanted, cases }) {
    this.cases = cases;
    this.picker = /** @type {HTMLSelectElement} */ (byId("picker"));
    /** The case that is shown, or is being unpacked. */
    this.index = -1;
    /** @type {Player | null} */
    this.player = null;
    /** @type {Answer | null} */
    this.answer = null;

    this.picker.append(...cases.map(({ label }) => element("option", {}, label)));
    this.picker.hidden = wanted < 2;
    byId("omitted").hidden = cases.length === wanted;
    byId("omitted").textContent = `This page holds only the first ${cases.length} of ${wanted} cases; --case draws another.`;
    // The address holds the case, so Back and a reload return to it.
    this.picker.addEventListener("change", () => {
      history.replaceState(null, "", `#case-${this.picker.selectedIndex + 1}`);
      this.open();
    });
    addEventListener("hashchange", () => this.open());
    addEventListener("pageshow", () => this.open());
    byId("to-fault").addEventListener("click", () => this.goToFault());
    byId("theirs").addEventListener("click", () => this.list(true));
    byId("ours").addEventListener("click", () => this.list(false));
    this.open();
  }

  async open() {
    const index = clamp(Number(/^#case-(\d+)$/.exec(location.hash)?.[1] ?? 1), 1, this.cases.length) - 1;
    this.picker.selectedIndex = index;
    if (index === this.index) return;
    this.index = index;
    const { data } = this.cases[index];
    const unpacked = typeof data === "string" ? await inflate(data) : data;
    if (index === this.index) this.show(unpacked);
  }

  /** @param {CaseData} data */
  show(data) {
    const { answer, block, links, linkCount } = data;
    const scene = sceneOf(data);
    this.answer = answer && new Answer(answer, scene.panels[0].walk);
    byId("title").textContent = data.title;
    byId("summary").textContent = data.summary;
    byId("itinerary-heading").hidden = answer !== null;
    byId("tabs").hidden = byId("to-fault").hidden = answer === null;
    byId("to-fault").textContent = `Go to the fault: ${answer?.second ? `second ${answer.second}, ` : ""}line ${answer?.line}`;
    byId("notes").textContent = [
      !scene.isWhole && `The ground is drawn in blocks of ${block[0]} × ${block[1]} cells, each coloured by its mean. The route is exact.`,
      linkCount > links.length && `Only the first ${links.length} of ${linkCount} links are drawn.`,
      KEY_HELP,
    ].filter(Boolean).join("\n");
    control("shade").value = data.shade;

    const player = (this.player ??= new Player(scene));
    player.keys.f = () => this.goToFault();
    player.stage.view.zoom = 1;
    player.load(scene, false);
    if (this.answer) {
      this.list(true);
      player.itinerary.reveal(this.answer.faultIndex);
    }
    byId("incomplete").hidden = true;
  }

  /** @param {boolean} isTheirs whether to list the answer's lines, or an optimal route's */
  list(isTheirs) {
    const { player, answer } = this;
    if (!player || !answer) return;
    byId("theirs").ariaPressed = String(isTheirs);
    byId("ours").ariaPressed = String(!isTheirs);
    player.followed = isTheirs ? 0 : 1;
    player.itinerary.load(isTheirs ? answer : (player.scene.route ?? NO_ROUTE));
    player.paint();
  }

  goToFault() {
    const { player, answer } = this;
    if (!player || !answer) return;
    this.list(true);
    player.seekBeat(answer.faultBeat);
    player.itinerary.select(answer.faultIndex);
    const { fault } = player.scene.panels[0];
    if (fault) player.stage.follow(fault);
    player.stage.paint();
  }
}

new Replay(JSON.parse(byId("cases").textContent ?? ""));
