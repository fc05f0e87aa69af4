// The timeline and its controls. Positions 0 to waves - 1 are the search, a wave of the frontier
// each. The walk follows, from its beat 0.

/** The least pace of each phase in positions a second, and the most seconds that it may take. */
const SEARCH_PACE = [4, 7];
const WALK_PACE = [3, 30];

const byId = (id) => document.getElementById(id);
const control = (id) => /** @type {HTMLInputElement} */ (byId(id));
const picker = /** @type {HTMLSelectElement} */ (byId("picker"));
/** @type {CaseData[]} */
const cases = JSON.parse(byId("cases").textContent);
const itinerary = new Itinerary(byId("itinerary"), (beat) => seek(shown.waves.length + beat));

/** @type {Case} */
let shown;
/** @type {Board[]} */
let boards = [];
let position = 0;
/** The request for the next frame, while playing. */
let playing = null;

function end() {
  return shown.waves.length - 1 + (shown.panels.some(({ walk }) => walk) ? 1 + shown.beats : 0);
}

function openCase(index) {
  pause();
  shown = new Case(cases[index]);
  position = 0;
  byId("title").textContent = shown.title;
  byId("summary").textContent = shown.summary;
  byId("itinerary-heading").textContent = shown.panels.length > 1 ? "The optimal itinerary" : "Itinerary";
  byId("legend").replaceChildren(...legendOf(shown));
  control("search").max = String(shown.waves.length - 1);
  control("walk").max = String(shown.beats);
  control("walk").disabled = end() < shown.waves.length;
  control("shade").checked = shown.shadesArrival;
  boards = shown.panels.map((panel) => new Board(shown, panel));
  byId("stage").replaceChildren(...boards.map((board) => board.figure));
  itinerary.load(shown.route);
  layOut();
}

function layOut() {
  for (const board of boards) board.layOut();
  itinerary.layOut();
  paint();
}

function paint() {
  const { waves, route, isMaze } = shown;
  const wave = Math.min(Math.floor(position), waves.length - 1);
  const moment = position >= waves.length ? position - waves.length : null;
  const beat = Math.ceil(moment ?? 0);
  const front = waves[wave].cost;
  // Where waves are many and thin, the frontier is several deep so that it can be seen.
  const depth = Math.ceil(waves.length / 60);
  const isOver = moment !== null || position === end();
  const behind = isOver ? front : (waves[wave - depth]?.cost ?? -Infinity);
  for (const board of boards) {
    board.paintGround(behind, front, control("shade").checked);
    board.paintWalk(moment);
  }
  itinerary.select(moment === null || !route ? null : Math.min(beat, route.last));

  const reach = isMaze ? `within ${waves[wave].text} s` : `within cost ${waves[wave].text}`;
  const clock = `${isMaze ? "second" : "step"} ${beat} of ${shown.beats}`;
  showPhase("search", "reach", wave, waves[wave].text === null ? "nothing is reached" : reach, moment === null);
  showPhase("walk", "clock", beat, control("walk").disabled ? "no route" : clock, moment !== null);
}

function showPhase(slider, label, value, text, isCurrent) {
  control(slider).value = value;
  byId(slider).setAttribute("aria-valuetext", text);
  byId(label).textContent = text;
  byId(`${slider}-phase`).classList.toggle("current", isCurrent);
}

function seek(target) {
  pause();
  position = Math.max(0, Math.min(target, end()));
  paint();
}

/** The position that the labels name: a wave once it has come, a beat once it has begun. */
function namedPosition() {
  return position >= shown.waves.length ? Math.ceil(position) : Math.floor(position);
}

function step(count) {
  seek(namedPosition() + count);
}

function phaseLength() {
  return position < shown.waves.length ? shown.waves.length : shown.beats;
}

function pause() {
  cancelAnimationFrame(playing);
  playing = null;
  byId("play").textContent = "Play";
}

function togglePlay() {
  if (playing !== null) return step(0);
  if (position >= end()) position = 0;
  byId("play").textContent = "Pause";
  let before;
  const advance = (now) => {
    // A tab that was hidden goes on from where it was.
    const seconds = Math.min(now - (before ?? now), 250) / 1000;
    const [least, longest] = position < shown.waves.length ? SEARCH_PACE : WALK_PACE;
    before = now;
    position += seconds * Math.max(least, phaseLength() / longest) * Number(control("speed").value);
    if (position >= end()) return seek(end());
    paint();
    playing = requestAnimationFrame(advance);
  };
  playing = requestAnimationFrame(advance);
}

function showTip(event) {
  const tip = byId("tip");
  const sample = boards.map((board) => board.sampleUnder(event)).find((found) => found !== null);
  tip.hidden = sample === undefined;
  if (tip.hidden) return;
  tip.textContent = shown.describe(sample);
  const left = Math.min(event.clientX + 14, document.documentElement.clientWidth - tip.offsetWidth - 4);
  const above = event.clientY - tip.offsetHeight - 14;
  tip.style.left = `${Math.max(left, 0)}px`;
  tip.style.top = `${above < 0 ? event.clientY + 20 : above}px`;
}

const KEYS = {
  " ": togglePlay,
  ArrowLeft: () => step(-1),
  ArrowRight: () => step(1),
  PageUp: () => step(-Math.ceil(phaseLength() / 10)),
  PageDown: () => step(Math.ceil(phaseLength() / 10)),
  Home: () => seek(0),
  End: () => seek(end()),
};

document.addEventListener("keydown", (event) => {
  const target = /** @type {Element} */ (event.target);
  const isOwnKey = target.matches(event.key === " " ? "select, button, [type=checkbox]" : "select");
  if (isOwnKey || event.altKey || event.ctrlKey || event.metaKey || !KEYS[event.key]) return;
  event.preventDefault();
  KEYS[event.key]();
});

const BUTTONS = { play: " ", back: "ArrowLeft", next: "ArrowRight", first: "Home", last: "End" };
for (const [id, key] of Object.entries(BUTTONS)) byId(id).addEventListener("click", KEYS[key]);
byId("search").addEventListener("input", () => seek(control("search").valueAsNumber));
byId("walk").addEventListener("input", () => seek(shown.waves.length + control("walk").valueAsNumber));
byId("shade").addEventListener("change", paint);
picker.addEventListener("change", () => openCase(picker.selectedIndex));
picker.append(...cases.map(({ label }) => element("option", {}, label)));
picker.hidden = cases.length < 2;
byId("stage").addEventListener("pointermove", showTip);
document.addEventListener("pointerdown", showTip);
byId("stage").addEventListener("pointerleave", ({ pointerType }) => {
  // A finger leaves as soon as it is lifted, which is when the tip can be read.
  if (pointerType !== "touch") byId("tip").hidden = true;
});
document.addEventListener("scroll", () => (byId("tip").hidden = true));

openCase(0);
new ResizeObserver(layOut).observe(byId("stage"));
