// The lines of a wrong answer, as its program wrote them.

/** @implements {Lines} */
class Answer {
  /**
   * @param {AnswerData} data
   * @param {TimedWalk | null} walk is the part that is sound
   */
  constructor({ second, line, lines }, walk) {
    const sound = walk?.last ?? 0;
    this.faultBeat = second ?? sound;
    /** @type {Line[]} */
    this.lines = [];
    const isExtraOutput = second === null && line > lines[0]?.[0];
    let [beat, isJudged] = [0, walk !== null];
    for (const [number, text] of lines) {
      // A fault after the sound part ends the judging. One within it, or in the total, does not.
      if (number > line && (isExtraOutput || this.faultBeat > sound)) isJudged = false;
      if (!isJudged) {
        this.lines.push({ number, text, beat: null, kind: "unjudged" });
        continue;
      }
      beat = clamp(Number(/^\s*(\d+)s:/.exec(text)?.[1] ?? beat), beat, sound);
      this.lines.push({ number, text, beat, kind: text.includes("FIGHT") ? "fight" : undefined });
    }
    this.faultIndex = lines.findIndex(([number]) => number === line);
    if (this.faultIndex < 0) this.faultIndex = this.lines.push({ number: line, text: "(the output ends here)", beat }) - 1;
    Object.assign(this.lines[this.faultIndex], { beat: this.faultBeat, kind: "fault" });
    this.second = second;
    this.count = this.lines.length;
    this.widest = (walk?.widest ?? 0) + String(lines.at(-1)?.[0]).length + 3;
  }

  /** @param {number} index */
  at(index) {
    return this.lines[index];
  }

  /**
   * The first line of the latest beat that has come.
   * @param {number} beat
   */
  indexOf(beat) {
    let [found, latest] = [this.faultIndex, -1];
    this.lines.forEach((line, index) => {
      const at = index === this.faultIndex && this.second === null ? 0 : line.beat;
      if (at !== null && at <= beat && at > latest) [found, latest] = [index, at];
    });
    return beat === this.second ? this.faultIndex : found;
  }
}
