// The position, in which the cells that a move changes are its button.
//
// A click on a cell that does not settle the move selects it, and further clicks narrow the choice.

import { cellKey, changedCells, meantMove, readPosition } from "./board_moves.js";
import { button, byId, element, onPointing, shorten } from "./dom.js";
import { Drawing } from "./drawing.js";
import { draw, setCellText } from "./drawing_view.js";
import { OUTCOME_MARKS, outcomeFor, verdictFor } from "./verdicts.js";

/** @typedef {import("./board_moves.js").BoardMove} BoardMove */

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

  hint() {
    const count = this.candidates()?.size;
    return count
      ? `${count} moves change that. Choose ${this.targets.size > 0 ? "another cell, or " : ""}one from the list.`
      : "";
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
    const { drawing, moves } = readPosition(view);
    this.isBoard = drawing.isBoard;
    byId("stage").classList.toggle(
      "low",
      drawing.lines.length === 1 && view.moves.every((move) => !move.text?.includes("\n")),
    );
    this.moves = this.isPlayable ? moves : [];
    const changeable = new Set(this.moves.flatMap((move) => [...move.buttons]));
    const lastChanged = changedCells(drawing, before);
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
    return this.moves.filter((move) => this.selected.every((key) => move.buttons.has(key)));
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
      for (const key of move.buttons) {
        if (!selected.includes(key)) (byCell.get(key) ?? byCell.set(key, []).get(key))?.push(move);
      }
    }
    this.targets = new Map([...byCell].map(([key, moves]) => [key, { moves, meant: meantMove(moves) }]));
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
    /** @type {BoardMove | undefined} */
    let meantBefore;
    for (const [key, cell] of this.cells) {
      if (!(cell instanceof HTMLButtonElement)) {
        meantBefore = undefined;
        continue;
      }
      const target = this.targets.get(key);
      const move = target?.meant && view.moves[target.meant.index];
      const outcomes = (target?.meant ? [target.meant] : (target?.moves ?? [])).map(({ index }) =>
        outcomeFor(view.moves[index]?.verdict, view.turn),
      );
      const outcome = isTelling && new Set(outcomes).size === 1 ? outcomes[0] : undefined;
      // A run of characters that is one button has one mark.
      const goesOn = !this.isBoard && target?.meant !== undefined && target.meant === meantBefore;
      meantBefore = target?.meant;
      cell.dataset.outcome = outcome ?? "";
      cell.dataset.mark = goesOn || !target ? "" : outcome ? OUTCOME_MARKS[outcome] : "•";
      cell.title = move
        ? `${shorten(move.label)}: ${verdictFor(move.verdict, view.turn)}`
        : "Choose among the moves that change this";
    }
  }
}
