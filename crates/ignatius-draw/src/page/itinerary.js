// The itinerary. Only the lines in view exist, however many there are.

const LINE_HEIGHT = 24;
/** Browsers limit an element's height, so a longer list scrolls by more than a line a line. */
const TALLEST = 4e6;

class Itinerary {
  constructor(box, onPick) {
    this.box = box;
    this.length = box.querySelector(".length");
    this.lines = box.querySelector(".lines");
    box.addEventListener("scroll", () => this.paint());
    this.lines.addEventListener("click", ({ target }) => {
      if (this.walk && target.dataset.beat) onPick(Number(target.dataset.beat));
    });
  }

  load(walk) {
    this.walk = walk;
    this.count = walk ? walk.last + 1 : 1;
    this.current = null;
    this.length.style.height = `${Math.min(this.count * LINE_HEIGHT, TALLEST)}px`;
    this.box.scrollTop = 0;
  }

  layOut() {
    const visible = Math.min(Math.floor(this.box.clientHeight / LINE_HEIGHT), this.count);
    this.hiddenCount = this.count - visible;
    this.lines.replaceChildren(...Array.from({ length: visible }, () => element("div")));
    this.follow();
  }

  /** Highlights a beat's line, or none. */
  select(beat) {
    if (beat === this.current) return;
    this.current = beat;
    this.follow();
  }

  follow() {
    const centred = (this.current ?? 0) - Math.floor(this.lines.childElementCount / 2);
    this.first = Math.max(0, Math.min(centred, this.hiddenCount));
    this.box.scrollTop = (this.first / Math.max(this.hiddenCount, 1)) * this.range();
    this.followedTo = this.box.scrollTop;
    this.paint();
  }

  range() {
    return Math.max(this.box.scrollHeight - this.box.clientHeight, 1);
  }

  paint() {
    if (this.box.scrollTop !== this.followedTo) {
      this.first = Math.round(Math.max(0, Math.min(this.box.scrollTop / this.range(), 1)) * this.hiddenCount);
      this.followedTo = null;
    }
    [...this.lines.children].forEach((line, index) => {
      const beat = this.first + index;
      line.textContent = this.walk ? this.walk.line(beat) : "There is no route.";
      line.dataset.beat = beat;
      line.className = this.walk?.isFight(beat) ? "fight" : "";
      line.setAttribute("aria-current", beat === this.current);
    });
  }
}

