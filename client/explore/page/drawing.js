// Reads the text of `show` as cells, and finds the cells that a move changes.
//
// The text is a board of squares if, apart from captions above and below, it has one of the layouts.
// Anything else stays text, in which each character or number is a cell.

import { visible } from "./dom.js";
import { charactersOf, cuttersFor } from "./layouts.js";

/**
 * @typedef {import("./layouts.js").Cell} Cell
 * @typedef {"square" | "connector" | "coordinate"} Role
 */

const MOST_SQUARES = 2500;
const MOST_COLUMNS = 40;
const LONGEST_CLICKABLE_TEXT = 4000;
const LONGEST_CLICKABLE_LINE = 80;
const CONNECTOR = /^[-|/\\+─│┼]$/;

/** @param {string} text */
function linesOf(text) {
  return visible(text.replaceAll("\r\n", "\n"))
    .trimEnd()
    .split("\n")
    .map((line) => line.trimEnd());
}

/** @param {string} line */
function isCaption(line) {
  if (/^\s*\[.*\]$/.test(line)) return false;
  return (
    line === "" ||
    /[\p{L}\p{N}][=:,]/u.test(line) ||
    (/\p{L}{4}|\p{Ll}{2} /u.test(line) && /\S\s+\S/.test(line) && !/^(\s*\S{1,2}(\s|$)){4,}$/.test(line))
  );
}

/**
 * @param {string} line
 * @returns {Cell[]}
 */
function cutText(line) {
  return line
    .split(/(\d+)/)
    .flatMap((piece, i) => (i % 2 === 1 ? [piece] : charactersOf(piece)))
    .map((text, x) => ({ x, text }));
}

/**
 * Whether these count up or down, as 1 2 3 or a b c do.
 * @param {string[]} texts
 */
function areCoordinates(texts) {
  const numbers = texts.map((text) =>
    /^\d+$/.test(text) ? Number(text) : Number(/^[a-z]$/i.test(text)) && text.charCodeAt(0),
  );
  const steps = new Set(numbers.slice(1).map((number, i) => number - (numbers[i] ?? 0)));
  return texts.length > 2 && steps.size === 1 && (steps.has(1) || steps.has(-1));
}

export class Drawing {
  /** @param {string} text */
  constructor(text, mayBeBoard = true) {
    this.lines = linesOf(text);
    /** The lines from `top` up to `bottom` are the board, and the rest are captions. */
    this.top = this.lines.findIndex((line) => !isCaption(line));
    this.bottom = this.lines.findLastIndex((line) => !isCaption(line)) + 1;
    /** @type {import("./layouts.js").Cutter} */
    this.cut = cutText;
    /** @type {Cell[][]} For each line. In a board, a caption has none. */
    this.rows = [];
    this.isBoard = mayBeBoard && text.length <= 8 * MOST_SQUARES && this.readBoard();
    this.isClickable =
      this.isBoard ||
      (text.length <= LONGEST_CLICKABLE_TEXT && this.lines.every((line) => line.length <= LONGEST_CLICKABLE_LINE));
    if (this.isBoard || !this.isClickable) return;
    const width = Math.max(...this.lines.map((line) => line.length));
    this.cut = (line) => cutText(this.lines.length > 1 ? line.padEnd(width) : line);
    this.rows = this.lines.map((line) => this.cut(line) ?? []);
  }

  readBoard() {
    if (this.top < 0) return false;
    for (const cut of cuttersFor(this.lines.slice(this.top, this.bottom))) {
      const rows = this.lines.map((line, row) => (row >= this.top && row < this.bottom ? cut(line) : []));
      if (!rows.every((cells) => cells !== undefined)) continue;
      const cells = rows.flat();
      if (cells.length === 0 || cells.length > MOST_SQUARES || cells.some((cell) => cell.x >= MOST_COLUMNS)) continue;
      this.cut = cut;
      this.rows = rows;
      return true;
    }
    return false;
  }

  /**
   * What each cell of a board is for.
   * @returns {Role[][]}
   */
  roles() {
    const rows = this.rows.slice(this.top, this.bottom).filter((cells) => cells.length > 0);
    const textsOf = (/** @type {Cell[]} */ cells) => cells.map((cell) => cell.text);
    const isWordy = (/** @type {Cell[]} */ cells) => cells.every((cell) => /^[\p{L}\p{N}]+$/u.test(cell.text));
    // On a board that is all numbers, some may count up by chance.
    const hasSymbols = rows.length > 1 && !rows.every((cells) => cells.every((cell) => /^\d+$/.test(cell.text)));
    const headings = [rows[0], rows.at(-1)].filter(
      (cells) => hasSymbols && cells && isWordy(cells) && areCoordinates(textsOf(cells)),
    );
    const inner = rows.filter((cells) => !headings.includes(cells));
    const hasRowNames = hasSymbols && areCoordinates(inner.map((cells) => cells[0]?.text ?? ""));
    const between = inner.flatMap((cells) => cells.filter((cell) => cell.x % 2 === 1));
    const isJoined =
      rows.length > 1 &&
      between.length > 0 &&
      between.every((cell) => CONNECTOR.test(cell.text)) &&
      !inner[0]?.some((cell) => cell.x % 2 === 0 && CONNECTOR.test(cell.text));
    return this.rows.map((cells, row) =>
      cells.map((cell, index) => {
        if (headings.includes(cells) || (hasRowNames && index === 0)) return "coordinate";
        return this.lines[row] === "+" || (isJoined && CONNECTOR.test(cell.text)) ? "connector" : "square";
      }),
    );
  }

  /**
   * The cells that differ in `text`. Nothing unless that is this drawing, changed in place. A board may
   * also lose squares, whose text is then null.
   * @param {string} text
   * @returns {{row: number, x: number, text: string | null}[] | undefined}
   */
  changesTo(text) {
    if (!this.isClickable) return undefined;
    const lines = linesOf(text);
    const mayShrink = this.isBoard && this.bottom - this.top > 1 && !this.lines.includes("+");
    if (lines.length > this.lines.length || (!mayShrink && lines.length < this.lines.length)) return undefined;
    if (lines.includes("+") !== this.lines.includes("+")) return undefined;
    const changes = [];
    for (const [row, cells] of this.rows.entries()) {
      const line = lines[row] ?? "";
      if (line === this.lines[row] || (this.isBoard && cells.length === 0)) continue;
      const after = new Map(this.cut(line)?.map((cell) => [cell.x, cell.text]) ?? [[-1, ""]]);
      if (!mayShrink && after.size !== cells.length) return undefined;
      for (const cell of cells) {
        if (after.get(cell.x) !== cell.text) changes.push({ row, x: cell.x, text: after.get(cell.x) ?? null });
        after.delete(cell.x);
      }
      if (after.size > 0) return undefined;
    }
    return changes.length > 0 && (this.isBoard || this.isSmallEdit(changes)) ? changes : undefined;
  }

  /**
   * Whether these changes leave most of a text as it was, and on a single line, shift nothing along.
   * @param {{x: number, text: string | null}[]} changes
   */
  isSmallEdit(changes) {
    const isShift =
      this.rows.length === 1 && changes.some(({ x, text }) => text === " " || this.rows[0]?.[x]?.text === " ");
    return !isShift && 2 * changes.length <= this.rows.reduce((sum, cells) => sum + cells.length, 0);
  }
}
