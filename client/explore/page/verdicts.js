// How verdicts are ranked and worded.

/** Each outcome has a shape, as well as a colour. */
export const OUTCOME_MARKS = { win: "▲", draw: "=", loss: "▼", unknown: "?" };

/** @param {Side} side */
export function sideName(side) {
  return side === 0 ? "First player" : "Second player";
}

/** @param {bigint} number */
export function signOf(number) {
  return Number(number > 0n) - Number(number < 0n);
}

/**
 * @param {number | bigint} count
 * @param {string} noun
 */
export function counted(count, noun, plural = `${noun}s`) {
  return `${count.toLocaleString("en")} ${String(count) === "1" ? noun : plural}`;
}

/**
 * @param {Verdict | undefined} verdict
 * @param {Side} side
 * @returns {keyof typeof OUTCOME_MARKS}
 */
export function outcomeFor(verdict, side) {
  if (!verdict) return "unknown";
  if (verdict.sign === 0) return "draw";
  return verdict.sign > 0 === (side === 0) ? "win" : "loss";
}

/**
 * Negative if `a` is the better for `side`. What is unknown ranks between a draw and a loss.
 * @param {Verdict | undefined} a
 * @param {Verdict | undefined} b
 * @param {Side} side
 */
export function compareVerdicts(a, b, side) {
  const ranks = { win: 0, draw: 1, unknown: 2, loss: 3 };
  const outcome = outcomeFor(a, side);
  const byOutcome = ranks[outcome] - ranks[outcomeFor(b, side)];
  if (byOutcome !== 0 || !a || !b) return byOutcome;
  const byScore = signOf((b.score ?? 0n) - (a.score ?? 0n));
  const byDistance = (a.distance ?? 0) - (b.distance ?? 0);
  return (side === 0 ? byScore : -byScore) || (outcome === "win" ? byDistance : -byDistance);
}

/**
 * Such as " by 3", " in 5" or nothing.
 * @param {Verdict} verdict
 * @param {boolean} withUnits
 */
function extentOf({ sign, score, distance }, withUnits) {
  const amount = score === undefined ? distance : score * BigInt(sign);
  if (sign === 0 || !amount) return "";
  const [word, unit] = score === undefined ? ["in", "move"] : ["by", "point"];
  return ` ${word} ${withUnits ? counted(amount, unit) : amount.toLocaleString("en")}`;
}

/**
 * Such as "Win in 5", for `side`.
 * @param {Verdict | undefined} verdict
 * @param {Side} side
 */
export function verdictFor(verdict, side) {
  const words = { win: "Win", draw: "Draw", loss: "Loss", unknown: "Unknown" };
  return words[outcomeFor(verdict, side)] + (verdict ? extentOf(verdict, false) : "");
}

/**
 * Such as "First player wins in 5 moves".
 * @param {Verdict} verdict
 */
export function verdictSentence(verdict) {
  return verdict.sign === 0 ? "Draw" : `${sideName(verdict.sign > 0 ? 0 : 1)} wins${extentOf(verdict, true)}`;
}

/**
 * What a move gave away: the outcome, only points, or nothing that is known.
 * @param {Verdict | undefined} before
 * @param {Verdict | undefined} after
 */
export function lossBetween(before, after) {
  if (!before || !after) return undefined;
  if (before.sign !== after.sign) return "outcome";
  const areScored = before.score !== undefined && after.score !== undefined;
  return areScored && before.score !== after.score ? "points" : undefined;
}
