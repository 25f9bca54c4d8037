// Makes the elements of a Drawing.

import { element } from "./dom.js";

/** @typedef {(row: number, x: number, className: string) => HTMLElement} CellMaker */

/** @type {CellMaker} */
function plainCell(_row, _x, className) {
  return element("span", className);
}

/**
 * @param {HTMLElement} cell
 * @param {string | null} text Null for a square that has gone.
 */
export function setCellText(cell, text) {
  const isEmpty = cell.classList.contains("square") && /^[.·_-]*$/.test(text ?? "");
  cell.textContent = isEmpty ? "" : text;
  cell.dataset.text = text ?? "";
  cell.classList.toggle("empty", isEmpty);
  cell.classList.toggle("gone", text === null);
  cell.classList.toggle("long", /^[ -~]{2,}$/.test(text ?? ""));
}

/**
 * @param {import("./drawing.js").Drawing} drawing
 * @param {CellMaker} makeCell
 */
function drawBoard(drawing, makeCell) {
  const grid = element("div", "grid");
  const roles = drawing.roles();
  const xs = drawing.rows.flat().map((cell) => cell.x);
  const left = Math.min(...xs);
  let y = 0;
  for (const [row, cells] of drawing.rows.entries()) {
    for (const [index, { x, text }] of cells.entries()) {
      const cell = makeCell(row, x, roles[row]?.[index] ?? "square");
      setCellText(cell, text);
      cell.style.setProperty("--x", String(x - left));
      cell.style.setProperty("--y", String(y));
      grid.append(cell);
    }
    if (cells.length > 0) y += 1;
    else if (drawing.lines[row] === "" && y > 0 && row < drawing.bottom) y += 0.5;
  }
  grid.style.setProperty("--columns", String(Math.max(...xs) - left + 1));
  grid.style.setProperty("--rows", String(y));
  const captions = (/** @type {string[]} */ lines) =>
    lines.filter(Boolean).map((line) => element("p", "caption", line));
  return [...captions(drawing.lines.slice(0, drawing.top)), grid, ...captions(drawing.lines.slice(drawing.bottom))];
}

/**
 * @param {import("./drawing.js").Drawing} drawing
 * @param {CellMaker} makeCell
 */
function drawText(drawing, makeCell) {
  const { lines, rows } = drawing;
  const text = element("pre", lines.length > 1 ? "text" : "text wrapped");
  text.style.setProperty("--columns", String(lines.reduce((most, line) => Math.max(most, line.length), 1)));
  text.style.setProperty("--rows", String(lines.length));
  if (!drawing.isClickable) text.append(lines.join("\n"));
  for (const [row, cells] of rows.entries()) {
    if (row > 0) text.append("\n");
    for (const { x, text: characters } of cells)
      setCellText(text.appendChild(makeCell(row, x, "character")), characters);
  }
  return [lines.join("") === "" ? element("p", "caption", "Nothing is left to draw.") : text];
}

/**
 * @param {import("./drawing.js").Drawing} drawing
 * @param {CellMaker} makeCell
 */
export function draw(drawing, makeCell = plainCell) {
  return element("div", "drawing", ...(drawing.isBoard ? drawBoard : drawText)(drawing, makeCell));
}
