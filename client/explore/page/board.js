// The position, in which the cells that a move changes are its button.
//
// A cell may be changed by several moves. A click then plays the one whose cells are among those of all
// the others, if there is one. Otherwise it selects the cell, and further clicks narrow the choice.

import { button, byId, element, onPointing, shorten } from "./dom.js";
import { Drawing } from "./drawing.js";
import { draw, setCellText } from "./drawing_view.js";
import { OUTCOME_MARKS, outcomeFor, verdictFor } from "./verdicts.js";

/**
 * A move that changes the drawing in place, with the new text of each cell.
 * @typedef {{index: number, changes: Map<string, string | null>}} BoardMove
 */

/**
 * @param {number} row
 * @param {number} x
 */
function cellKey(row, x) {
  return `${row},${x}`;
}

/**
 * The move that a click means, if it is clear.
 * @param {BoardMove[]} moves Those that change the cell.
 */
function smallestMove(moves) {
  const least = moves.reduce((a, b) => (b.changes.size < a.changes.size ? b : a));
  const cells = [...least.changes.keys()];
  const includesIt = (/** @type {BoardMove} */ move) =>
    move.changes.size > cells.length && cells.every((key) => move.changes.has(key));
  return moves.every((move) => move === least || includesIt(move)) ? least : undefined;
}

export class Board {
  /**
   * @param {(label: string) => void} onPlay
   * @param {() => void} onSelect Is called when the candidates change.
   */
  constructor(onPlay, onSelect) {
    this.onPlay = onPlay;
    this.onSelect = onSelect;
    /** @type {View | undefined} */
    this.view = undefined;
    this.isPlayable = false;
    this.isBoard = false;
    /** @type {Map<string, HTMLElement>} */
    this.cells = new Map();
    /** @type {BoardMove[]} */
    this.moves = [];
    /** @type {string[]} The cells that have been clicked. */
    this.selected = [];
    /** @type {Map<string, {moves: BoardMove[], meant: BoardMove | undefined}>} For each cell that can be clicked. */
    this.targets = new Map();
    /** @type {[HTMLElement, string][]} The cells that a preview has changed, with their own text. */
    this.previewed = [];
  }

  /**
   * @param {View} view
   * @param {string | undefined} before The text of the position that the last move was made in.
   * @param {boolean} isPlayable
   */
  show(view, before, isPlayable) {
    if (view !== this.view || isPlayable !== this.isPlayable) {
      this.view = view;
      this.isPlayable = isPlayable;
      this.build(view, before);
      this.select([]);
    }
    this.markVerdicts();
  }

  /** The indexes of the moves that change every selected cell, if any is selected. */
  candidates() {
    return this.selected.length > 0 ? new Set(this.remaining().map((move) => move.index)) : undefined;
  }

  deselect() {
    if (this.selected.length === 0) return;
    this.select([]);
    this.onSelect();
  }

  /** @param {number} index Of a move. */
  preview(index) {
    this.endPreview();
    const changes = this.moves.find((move) => move.index === index)?.changes;
    const text = this.view?.moves[index]?.text;
    for (const [key, after] of changes ?? []) {
      const cell = this.cells.get(key);
      if (!cell) continue;
      this.previewed.push([cell, cell.dataset.text ?? ""]);
      cell.classList.add("previewed");
      setCellText(cell, after);
    }
    if (changes || text === undefined) return;
    byId("preview").replaceChildren(draw(new Drawing(text)));
    byId("preview").hidden = false;
  }

  endPreview() {
    for (const [cell, text] of this.previewed.splice(0)) {
      cell.classList.remove("previewed");
      setCellText(cell, text);
    }
    byId("preview").hidden = true;
    byId("preview").replaceChildren();
  }

  /**
   * @param {View} view
   * @param {string | undefined} before
   */
  build(view, before) {
    this.endPreview();
    const drawing = new Drawing(view.text);
    this.isBoard = drawing.isBoard;
    byId("stage").classList.toggle(
      "low",
      drawing.lines.length === 1 && view.moves.every((move) => !move.text?.includes("\n")),
    );
    const changesTo = (/** @type {string | undefined} */ text) =>
      new Map(
        (text === undefined ? [] : drawing.changesTo(text))?.map((cell) => [cellKey(cell.row, cell.x), cell.text]),
      );
    this.moves = (this.isPlayable ? view.moves : [])
      .map((move, index) => ({ index, changes: changesTo(move.text) }))
      .filter((move) => move.changes.size > 0);
    const changeable = new Set(this.moves.flatMap((move) => [...move.changes.keys()]));
    const lastChanged = changesTo(before);
    this.cells.clear();
    const makeCell = (/** @type {number} */ row, /** @type {number} */ x, /** @type {string} */ className) => {
      const key = cellKey(row, x);
      const cell = changeable.has(key) ? this.makeButton(key, className) : element("span", className);
      cell.dataset.cell = key;
      cell.classList.toggle("last", lastChanged.has(key));
      this.cells.set(key, cell);
      return cell;
    };
    byId("board").replaceChildren(draw(drawing, makeCell));
  }

  /**
   * @param {string} key
   * @param {string} className
   */
  makeButton(key, className) {
    const cell = button(className, () => this.click(key));
    cell.tabIndex = -1; // The list has every move, for the keyboard.
    const show = () => {
      const meant = this.targets.get(key)?.meant;
      if (meant) this.preview(meant.index);
    };
    onPointing(cell, show, () => this.endPreview());
    return cell;
  }

  remaining() {
    return this.moves.filter((move) => this.selected.every((key) => move.changes.has(key)));
  }

  /** @param {string} key */
  click(key) {
    const target = this.targets.get(key);
    const label = target?.meant && this.view?.moves[target.meant.index]?.label;
    if (label !== undefined) {
      this.onPlay(label);
      return;
    }
    const isSelected = this.selected.includes(key);
    if (isSelected) this.select(this.selected.filter((other) => other !== key));
    else this.select(target ? [...this.selected, key] : [key]);
    this.onSelect();
  }

  /** @param {string[]} selected */
  select(selected) {
    this.selected = selected;
    /** @type {Map<string, BoardMove[]>} */
    const byCell = new Map();
    for (const move of this.remaining()) {
      for (const key of move.changes.keys()) {
        if (!selected.includes(key)) (byCell.get(key) ?? byCell.set(key, []).get(key))?.push(move);
      }
    }
    this.targets = new Map([...byCell].map(([key, moves]) => [key, { moves, meant: smallestMove(moves) }]));
    for (const [key, cell] of this.cells) {
      cell.classList.toggle("selected", selected.includes(key));
      cell.classList.toggle("candidate", selected.length > 0 && this.targets.has(key));
    }
  }

  markVerdicts() {
    const { view } = this;
    if (!view) return;
    // A heap's number would seem to lose, if the move that wins is the one that takes it away.
    const isTelling = this.isBoard || this.moves.length === view.moves.length;
    for (const [key, cell] of this.cells) {
      if (!(cell instanceof HTMLButtonElement)) continue;
      const target = this.targets.get(key);
      const move = target?.meant && view.moves[target.meant.index];
      const outcomes = (target?.meant ? [target.meant] : (target?.moves ?? [])).map(({ index }) =>
        outcomeFor(view.moves[index]?.verdict, view.turn),
      );
      const outcome = isTelling && new Set(outcomes).size === 1 && outcomes[0] !== "unknown" ? outcomes[0] : undefined;
      cell.dataset.outcome = outcome ?? "";
      cell.dataset.mark = outcome ? OUTCOME_MARKS[outcome] : target ? "•" : "";
      cell.title = move
        ? `${shorten(move.label)}: ${verdictFor(move.verdict, view.turn)}`
        : "Choose among the moves that change this";
    }
  }
}
