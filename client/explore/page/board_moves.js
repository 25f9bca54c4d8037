// Which cells of a drawing stand for which moves.

import { Drawing } from "./drawing.js";

/**
 * A move that changes the drawing in place.
 * @typedef {object} BoardMove
 * @property {number} index
 * @property {Map<string, string | null>} changes The new text of each cell.
 * @property {Set<string>} buttons Those of the cells that play it.
 */

/**
 * @param {number} row
 * @param {number} x
 */
export function cellKey(row, x) {
  return `${row},${x}`;
}

/**
 * Empty unless `text` is the drawing, changed in place.
 * @param {Drawing} drawing
 * @param {string | undefined} text
 */
export function changedCells(drawing, text) {
  const changes = text === undefined ? [] : (drawing.changesTo(text) ?? []);
  return new Map(changes.map((cell) => [cellKey(cell.row, cell.x), cell.text]));
}

/**
 * Where cells count things, as pits do, a move is known by where it takes them from.
 * @param {Drawing} drawing
 * @param {Move[]} moves
 * @returns {BoardMove[]}
 */
function movesOn(drawing, moves) {
  const cells = drawing.rows.flatMap((row, y) => row.map(({ x, text }) => ({ key: cellKey(y, x), text })));
  const counts = new Map(cells.filter(({ text }) => /^\d+$/.test(text)).map(({ key, text }) => [key, Number(text)]));
  // Numbers up to 2 may stand for pieces.
  const hasCounts = [...counts.values()].some((count) => count > 2);
  const found = moves.flatMap((move, index) => {
    const changes = changedCells(drawing, move.text);
    const sources = [...changes]
      .filter(([key, text]) => hasCounts && Number(text) < (counts.get(key) ?? 0))
      .map(([key]) => key);
    return changes.size > 0
      ? [{ index, changes, buttons: new Set(sources.length > 0 ? sources : changes.keys()) }]
      : [];
  });
  // A number that every move changes would be a button that settles nothing.
  const areAlike = found.length > 1 && new Set(found.map(({ buttons }) => [...buttons].join(" "))).size === 1;
  return areAlike && !drawing.isBoard ? [] : found;
}

/**
 * A board whose empty squares are spaces is read as text, where they can be clicked.
 * @param {View} view
 */
export function readPosition({ text, moves }) {
  const drawing = new Drawing(text);
  const onBoard = movesOn(drawing, moves);
  if (onBoard.length === 0 && drawing.isBoard && drawing.lines.length > 1) {
    const plain = new Drawing(text, false);
    const inText = movesOn(plain, moves).filter(({ changes }) => changes.size === 1);
    if (inText.length > 0 && inText.length === moves.length) return { drawing: plain, moves: inText };
  }
  return { drawing, moves: onBoard };
}

/**
 * The move that a click means, if it is clear: the one whose buttons are among those of all the others.
 * @param {BoardMove[]} moves Those that have the button.
 */
export function meantMove(moves) {
  const least = moves.reduce((a, b) => (b.buttons.size < a.buttons.size ? b : a));
  const includesIt = (/** @type {BoardMove} */ { buttons }) =>
    buttons.size > least.buttons.size && [...least.buttons].every((key) => buttons.has(key));
  return moves.every((move) => move === least || includesIt(move)) ? least : undefined;
}
