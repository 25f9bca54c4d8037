// The ways in which a text can be a board: squares in brackets ("[X][O][ ]"), between bars ("X|O| "),
// between spaces ("X O ."), or a character each ("XO."). The last two may have a frame.

/**
 * @typedef {{x: number, text: string}} Cell `x` counts squares, and may have a fraction.
 * @typedef {(line: string) => Cell[] | undefined} Cutter Nothing if the line does not suit it.
 */

const BAR = /[|│║]/g;
const RULE = /^(?=.*(--|[+=\u2500-\u257f]))\s*[-+=|\u2500-\u257f]*[-=─═][-+=|\u2500-\u257f]*$/;
const GRAPHEMES = new Intl.Segmenter();

/** @param {string} text */
export function charactersOf(text) {
  return /^[ -~]*$/.test(text) ? text.split("") : Array.from(GRAPHEMES.segment(text), (piece) => piece.segment);
}

/** @param {string} token */
function fitsSquare(token) {
  return /^([\p{L}\p{N}]{0,3}|(.)\2{1,2})$/u.test(token) || charactersOf(token).length === 1;
}

/**
 * The words of a line. Each `x` is the column of a word's last character.
 * @param {string} line
 */
function tokensOf(line) {
  /** @type {Cell[]} */
  const tokens = [];
  for (const [x, text] of charactersOf(line).entries()) {
    const last = tokens.at(-1);
    if (text.trim() === "") continue;
    if (last?.x === x - 1) Object.assign(last, { x, text: last.text + text });
    else tokens.push({ x, text });
  }
  return tokens;
}

/** @param {string} line */
function columnsOfBars(line) {
  return charactersOf(line).flatMap((text, x) => (text.match(BAR) ? [x] : []));
}

/** @param {string[]} texts */
function inOrder(texts) {
  return texts.every(fitsSquare) ? texts.map((text, x) => ({ x, text })) : undefined;
}

/**
 * Also a row as Python prints a list.
 * @type {Cutter}
 */
function cutAtBrackets(line) {
  const inside = /^\s*\[(.*)\]$/.exec(line)?.[1];
  const texts = inside?.split(/\] ?\[|, /).map((text) => text.replace(/^'(.*)'$/, "$1").trim());
  return texts && texts.length > 1 ? inOrder(texts) : undefined;
}

/**
 * A line with no bars is a heading, whose words stand over the squares.
 * @param {string[]} lines
 * @param {number[]} bars Their columns.
 * @returns {Cutter}
 */
function cutterAtBars(lines, bars) {
  const isFramed = bars[0] === 0 || lines.some((line) => RULE.test(line) && line.search(/\S/) === bars[0]);
  return (line) => {
    if (RULE.test(line)) return [];
    const own = columnsOfBars(line);
    if (own.length > 0 && String(own) !== String(bars)) return undefined;
    if (own.length === 0)
      return tokensOf(line).map(({ x, text }) => ({ x: bars.filter((bar) => bar < x).length, text }));
    const cells = inOrder(line.split(BAR).map((text) => text.trim()));
    return cells?.filter(({ x, text }) => !isFramed || text !== "" || (x > 0 && x < bars.length));
  };
}

/**
 * Words that are in line with each other keep their columns. Otherwise only their order counts, as a
 * number may outgrow its column.
 * @param {string[]} lines
 * @returns {Cutter}
 */
function cutterAtSpaces(lines) {
  const rows = lines.map(tokensOf).filter((tokens) => tokens.length > 0);
  const hasWords = rows.flat().some(({ text }) => charactersOf(text).length > 1);
  const shapes = new Set(rows.map((tokens) => (hasWords ? tokens.length : String(tokens.map(({ x }) => x)))));
  if (shapes.size === 1) return (line) => inOrder(tokensOf(line).map(({ text }) => text));
  const gaps = rows.flatMap((tokens) => tokens.map(({ x }, i) => x - (tokens[i - 1]?.x ?? -Infinity)));
  const pitch = Math.min(...gaps);
  return (line) => {
    const tokens = tokensOf(line);
    return tokens.every(({ text }) => fitsSquare(text))
      ? tokens.map(({ x, text }) => ({ x: x / pitch, text }))
      : undefined;
  };
}

/** @type {Cutter} */
function cutIntoCharacters(line) {
  return /\S\s/.test(line) ? undefined : charactersOf(line).flatMap((text, x) => (text.trim() ? [{ x, text }] : []));
}

/** @param {string[]} lines */
function cutterWithoutBars(lines) {
  return lines.some((line) => /\S\s+\S/.test(line)) ? cutterAtSpaces(lines) : cutIntoCharacters;
}

/**
 * Whether these lines would lose their sense as squares: a sum on one line, a number or a formula, or
 * dots that moves join with lines.
 * @param {string[]} lines
 */
function staysText(lines) {
  const [first = ""] = lines;
  if (lines.length === 1) return / \+ |^-?\d+$|[()[\]{}]/.test(first) || charactersOf(first).length < 2;
  return (
    lines.length > 2 && lines.every((line, row) => (row % 2 === 0 ? /^\+[-+ ]*\+$/.test(line) : !line.includes("+")))
  );
}

/**
 * The layouts that these lines may have, the likeliest first.
 * @param {string[]} lines
 * @returns {Cutter[]}
 */
export function cuttersFor(lines) {
  const cutters = lines.length > 1 ? [cutAtBrackets] : [];
  const rows = lines.filter((line) => !RULE.test(line));
  const barred = rows.map(columnsOfBars).filter((bars) => bars.length > 0);
  const [bars = []] = barred;
  const areInLine =
    barred.every((other) => String(other) === String(bars)) && rows.slice(1, -1).every((line) => line.match(BAR));
  const hasGaps = lines.some((line) => /^\+.* \+/.test(line));
  if (lines.length > 1 && bars.length > 0 && areInLine && !hasGaps) {
    const unframe = (/** @type {string} */ line) => (RULE.test(line) ? "" : line.replace(BAR, " ").trimEnd());
    const cutInside = cutterWithoutBars(lines.map(unframe));
    const isOnlyFrame = bars.length === 2 && rows.some((line) => /[|│║]\s*\S.*\S\s*[|│║]$/.test(line));
    cutters.push(isOnlyFrame ? (line) => cutInside(unframe(line)) : cutterAtBars(lines, bars));
  }
  return staysText(lines) ? cutters : [...cutters, cutterWithoutBars(lines)];
}
