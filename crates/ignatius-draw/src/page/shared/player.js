// The timeline and its controls. Positions 0 to waves - 1 are the search, a wave of the frontier
// each. The walk follows, from its beat 0.

/** The least pace of each phase in positions a second, and the most seconds that it may take. */
const SEARCH_PACE = [4, 7];
const WALK_PACE = [3, 30];
/** A slider that has the focus takes these keys for itself. */
const SLIDER_KEYS = ["ArrowLeft", "ArrowRight", "Home", "End"];

class Player {
  /** @param {Scene} scene */
  constructor(scene) {
    this.scene = scene;
    this.stage = new Stage(scene);
    this.itinerary = new Itinerary(byId("itinerary"), (beat) => this.seekBeat(beat));
    /** The panel whose hero a zoomed view follows. */
    this.followed = 0;
    this.position = 0;
    /** Whether this is the finished picture, which has no hero. */
    this.isStill = false;
    /** @type {number | null} The request for the next frame, while playing. */
    this.playing = null;
    /** Called when the user plays, steps or scrubs. */
    this.onMove = () => {};
    /** @type {Record<string, () => void>} */
    this.keys = {
      " ": () => this.togglePlay(),
      ArrowLeft: () => this.step(-1),
      ArrowRight: () => this.step(1),
      PageUp: () => this.step(-Math.ceil(this.phaseLength() / 10)),
      PageDown: () => this.step(Math.ceil(this.phaseLength() / 10)),
      Home: () => this.seek(0),
      End: () => this.seek(this.end()),
      "+": () => this.stage.zoomBy(ZOOM_STEP),
      "=": () => this.stage.zoomBy(ZOOM_STEP),
      "-": () => this.stage.zoomBy(1 / ZOOM_STEP),
      0: () => this.stage.zoomBy(0),
    };
    const buttons = { play: " ", back: "ArrowLeft", next: "ArrowRight", first: "Home", last: "End" };
    for (const [id, key] of Object.entries(buttons)) byId(id).addEventListener("click", this.keys[key]);
    byId("search").addEventListener("input", () => this.seek(control("search").valueAsNumber));
    byId("walk").addEventListener("input", () => this.seekBeat(control("walk").valueAsNumber));
    this.listenToKeys();
  }

  /**
   * A control that was clicked keeps the focus, but should not keep these keys. One that was
   * reached by Tab keeps Space; and the up and down arrows are always its own.
   */
  listenToKeys() {
    let isTabbing = false;
    document.addEventListener("pointerdown", () => (isTabbing = false), { capture: true });
    document.addEventListener("keydown", (event) => {
      isTabbing ||= event.key === "Tab";
      const act = this.keys[event.key.length === 1 ? event.key.toLowerCase() : event.key];
      if (!act || isTyped(event) || event.altKey || event.ctrlKey || event.metaKey) return;
      const { target } = event;
      if (target instanceof HTMLElement && target.matches("[type=range]") && SLIDER_KEYS.includes(event.key)) return;
      if (target instanceof HTMLElement && target.matches("select, button")) {
        if (isTabbing && event.key === " ") return;
        // Firefox lets a focused control act on a key even if the page has taken it.
        if (!isTabbing) target.blur();
        else if (target.matches("select")) return;
      }
      event.preventDefault();
      act();
    });
  }

  /**
   * @param {Scene} scene
   * @param {boolean} isStill opens it at the finished picture, not at the start
   */
  load(scene, isStill) {
    this.pause();
    this.scene = scene;
    this.followed = scene.panels.length - 1;
    this.isStill = isStill;
    this.position = isStill ? this.end() : 0;
    control("search").max = String(scene.waves.length - 1);
    control("walk").max = String(scene.beats);
    control("walk").disabled = !scene.hasWalk;
    this.stage.load(scene);
    this.itinerary.load(scene.route ?? NO_ROUTE);
    this.paint();
  }

  end() {
    const { waves, hasWalk, beats } = this.scene;
    return waves.length - 1 + (hasWalk ? 1 + beats : 0);
  }

  paint() {
    const { position, stage, itinerary, isStill } = this;
    const { waves, isTimed, hasWalk, beats, panels } = this.scene;
    const wave = Math.min(Math.floor(position), waves.length - 1);
    const moment = position >= waves.length ? position - waves.length : null;
    const beat = Math.ceil(moment ?? 0);
    // Where waves are many and thin, the frontier is several deep so that it can be seen.
    const depth = Math.ceil(waves.length / 60);
    const isOver = moment !== null || position === this.end();
    const [behind, front] = isOver ? [Infinity, Infinity] : [waves[wave - depth]?.cost ?? -Infinity, waves[wave].cost];
    const { walk } = panels[this.followed];
    if (walk && moment !== null && !isStill) stage.follow(walk.cell(walk.stepAt(beat)));
    stage.paint({ behind, front, moment, showsHero: !isStill });
    itinerary.select(moment === null || isStill ? -1 : itinerary.lines.indexOf(beat));

    const { text } = waves[wave];
    const reach = text === null ? "nothing is reached" : isTimed ? `within ${text} s` : `within cost ${text}`;
    showPhase("search", "reach", wave, reach, moment === null);
    const clock = hasWalk ? `${isTimed ? "second" : "step"} ${beat} of ${beats}` : "no route";
    showPhase("walk", "clock", beat, clock, moment !== null);
  }

  /** @param {number} position */
  seek(position) {
    this.pause();
    this.moveTo(clamp(position, 0, this.end()));
    this.paint();
  }

  /** @param {number} position */
  moveTo(position) {
    const { waves, starts } = this.scene;
    // The list and a zoomed view follow the hero, so they go back when he does.
    if (position === 0 || (position < waves.length && this.position >= waves.length)) {
      this.itinerary.reveal(0);
      if (starts.length > 0) this.stage.follow(starts[0]);
    }
    this.position = position;
    this.isStill = false;
    this.onMove();
  }

  /** @param {number} beat */
  seekBeat(beat) {
    this.seek(this.scene.waves.length + beat);
  }

  /**
   * Counts from the position that the labels name: a wave once it has come, a beat once it has begun.
   * @param {number} count
   */
  step(count) {
    this.seek((this.position >= this.scene.waves.length ? Math.ceil : Math.floor)(this.position) + count);
  }

  phaseLength() {
    const { waves, beats } = this.scene;
    return this.position < waves.length ? waves.length : beats;
  }

  pause() {
    if (this.playing !== null) cancelAnimationFrame(this.playing);
    this.playing = null;
    byId("play").textContent = "Play";
  }

  togglePlay() {
    if (this.playing !== null) return this.step(0);
    this.moveTo(this.position >= this.end() ? 0 : this.position);
    byId("play").textContent = "Pause";
    /** @type {number | undefined} */
    let before;
    const advance = (/** @type {number} */ now) => {
      // A tab that was hidden goes on from where it was.
      const seconds = Math.min(now - (before ?? now), 250) / 1000;
      const [least, longest] = this.position < this.scene.waves.length ? SEARCH_PACE : WALK_PACE;
      before = now;
      this.position += seconds * Math.max(least, this.phaseLength() / longest) * Number(control("speed").value);
      if (this.position >= this.end()) return this.seek(this.end());
      this.paint();
      this.playing = requestAnimationFrame(advance);
    };
    this.playing = requestAnimationFrame(advance);
  }
}

/** @type {(slider: string, label: string, value: number, text: string, isCurrent: boolean) => void} */
function showPhase(slider, label, value, text, isCurrent) {
  control(slider).value = String(value);
  byId(slider).setAttribute("aria-valuetext", text);
  byId(label).textContent = text;
  byId(`${slider}-phase`).classList.toggle("current", isCurrent);
}
