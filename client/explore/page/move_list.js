// Every move, best first.

import { button, byId, byIdOfType, element, onPointing, shorten, showText } from "./dom.js";
import { compareVerdicts, counted, OUTCOME_MARKS, outcomeFor, verdictFor } from "./verdicts.js";

/** The rest are made as the list is scrolled. */
const FIRST_ROWS = 40;
const MOST_SYMMETRIC_SHOWN = 12;
const FEWEST_TO_FILTER = 16;

/**
 * Each group has the indexes of moves that `canonical` makes equal.
 * @param {View} view
 * @param {(index: number) => boolean} isWanted
 */
export function rankedGroups(view, isWanted = () => true) {
  const { moves, turn } = view;
  /** @type {Map<number, number[]>} */
  const groups = new Map();
  for (const [index, move] of moves.entries()) {
    if (!isWanted(index)) continue;
    const first = move.symmetricTo ?? index;
    const key = compareVerdicts(move.verdict, moves[first]?.verdict, turn) === 0 ? first : index;
    (groups.get(key) ?? groups.set(key, []).get(key))?.push(index);
  }
  const verdictOf = (/** @type {number[]} */ [index = 0]) => moves[index]?.verdict;
  return [...groups.values()].sort((a, b) => compareVerdicts(verdictOf(a), verdictOf(b), turn));
}

/**
 * Such as "2 wins · 5 losses".
 * @param {View} view
 */
function tallyOf(view) {
  if (view.isPartial && view.moves.length > 0) return "This file has only a best one";
  const counts = { win: 0, draw: 0, loss: 0, unknown: 0 };
  for (const move of view.moves) counts[outcomeFor(move.verdict, view.turn)] += 1;
  return [
    counts.win && counted(counts.win, "win"),
    counts.draw && counted(counts.draw, "draw"),
    counts.loss && counted(counts.loss, "loss", "losses"),
    counts.unknown && counted(counts.unknown, "unknown", "unknown"),
  ]
    .filter(Boolean)
    .join(" · ");
}

export class MoveList {
  /**
   * @param {(label: string) => void} onPlay
   * @param {import("./board.js").Board} board
   */
  constructor(onPlay, board) {
    this.onPlay = onPlay;
    this.board = board;
    /** @type {View | undefined} */
    this.view = undefined;
    this.isSolving = false;
    this.rowLimit = FIRST_ROWS;
    /** Of the rows as they stand, which are kept if it is unchanged, lest a click be lost. */
    this.signature = "";
    this.filter = byIdOfType("filter", HTMLInputElement);
    this.filter.addEventListener("input", () => this.render());
    this.filter.addEventListener("keydown", (event) => event.key === "Enter" && this.buttons()[0]?.click());
    new IntersectionObserver((entries) => {
      if (!entries.at(-1)?.isIntersecting) return;
      this.rowLimit *= 5;
      this.render();
    }).observe(byId("more"));
  }

  /**
   * @param {View} view
   * @param {boolean} isSolving Whether a move with no verdict may yet get one.
   */
  show(view, isSolving) {
    if (view !== this.view) {
      this.rowLimit = FIRST_ROWS;
      this.filter.value = "";
      this.signature = "";
      byId("moves").replaceChildren();
      byId("moves-scroller").scrollTop = 0;
    }
    this.view = view;
    this.isSolving = isSolving;
    this.render();
  }

  /** @param {number} step 1 for the next move, or -1 for the one before. */
  moveFocus(step) {
    const buttons = this.buttons();
    const at = buttons.findIndex((other) => other.matches(":focus"));
    buttons[Math.max(0, Math.min(at + step, buttons.length - 1))]?.focus();
  }

  buttons() {
    return [...byId("moves").querySelectorAll("button")];
  }

  render() {
    const { view } = this;
    if (!view) return;
    const sought = this.filter.value.trim().toLowerCase();
    const candidates = this.board.candidates();
    const labelOf = (/** @type {number} */ index) => view.moves[index]?.label.toLowerCase() ?? "";
    const groups = rankedGroups(view, (index) => (candidates?.has(index) ?? true) && labelOf(index).includes(sought));
    // What was typed in full comes first, so that Enter plays it.
    const isExact = (/** @type {number} */ index) => sought !== "" && labelOf(index) === sought;
    for (const group of groups) group.sort((a, b) => Number(isExact(b)) - Number(isExact(a)));
    groups.sort((a, b) => Number(b.some(isExact)) - Number(a.some(isExact)));
    const shown = groups.slice(0, this.rowLimit);

    byId("tally").textContent = tallyOf(view);
    this.filter.hidden = view.moves.length < FEWEST_TO_FILTER;
    const why = view.verdict ? "The game is over." : "The rules do not follow play from here.";
    showText("no-moves", groups.length > 0 ? "" : view.moves.length > 0 ? "No move has that in its name." : why);
    showText(
      "more",
      groups.length > shown.length ? `and ${(groups.length - shown.length).toLocaleString("en")} more` : "",
    );
    const isBest = (/** @type {Move} */ move) =>
      view.solved !== "no" && !!view.verdict && compareVerdicts(move.verdict, view.verdict, view.turn) === 0;
    const marksBest = !view.moves.every(isBest);
    const rows = shown.map((group) => {
      const move = view.moves[group[0] ?? 0];
      const verdict = !move?.verdict && this.isSolving ? "Solving…" : verdictFor(move?.verdict, view.turn);
      return { group, verdict, isBest: marksBest && !!move && isBest(move) };
    });
    const signature = JSON.stringify(rows);
    if (signature === this.signature) return;
    this.signature = signature;
    const focused = this.buttons().find((other) => other === document.activeElement)?.dataset.index;
    if (byId("moves").matches(":hover")) this.board.endPreview();
    byId("moves").replaceChildren(...rows.map((row) => this.makeRow(view, row)));
    this.buttons()
      .find((other) => other.dataset.index === focused)
      ?.focus({ preventScroll: true });
  }

  /**
   * @param {View} view
   * @param {{group: number[], verdict: string, isBest: boolean}} row
   */
  makeRow(view, { group: [first = 0, ...others], verdict, isBest }) {
    const move = view.moves[first];
    const outcome = outcomeFor(move?.verdict, view.turn);
    const mark = element("span", "mark", OUTCOME_MARKS[outcome]);
    mark.ariaHidden = "true";
    const main = this.makeButton(view, first, "move");
    main.prepend(mark);
    if (move?.points)
      main.append(element("span", "points", shorten(`${move.points > 0n ? "+" : ""}${move.points}`, 24)));
    if (move?.again) main.append(element("span", "points", "again"));
    if (isBest) main.append(element("span", "best", "best"));
    main.append(element("span", "verdict", shorten(verdict, 48)));
    const row = element("li", "", main);
    row.dataset.outcome = outcome;
    if (others.length === 0) return row;
    const shown = others.slice(0, MOST_SYMMETRIC_SHOWN).map((index) => this.makeButton(view, index, "chip"));
    const rest = others.length > shown.length ? `and ${(others.length - shown.length).toLocaleString("en")} more` : "";
    row.append(element("div", "symmetric", "same as", ...shown, rest));
    return row;
  }

  /**
   * @param {View} view
   * @param {number} index
   * @param {string} className
   */
  makeButton(view, index, className) {
    const label = view.moves[index]?.label ?? "";
    const made = button(
      className,
      () => this.onPlay(label),
      element("bdi", "label", shorten(label, className === "chip" ? 32 : 200)),
    );
    made.dataset.index = String(index);
    onPointing(
      made,
      () => this.board.preview(index),
      () => this.board.endPreview(),
    );
    return made;
  }
}
