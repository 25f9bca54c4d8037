// Answers from the graph that an exported page holds.

import { Failure } from "./failure.js";
import { signOf } from "./verdicts.js";

/** @implements {Source} */
export class SavedSource {
  /** @param {SavedGame} game */
  constructor(game) {
    this.game = game;
    const [first = 0n, second = 0n] = game.totals?.map(BigInt) ?? [];
    /** @type {[bigint, bigint]} */
    this.startTotals = [first, second];
  }

  async describe() {
    return { description: this.game.description, parameters: [], fields: [], isScored: this.game.totals !== null };
  }

  /** @type {Source["look"]} */
  async look(path) {
    const { index, totals } = this.follow(path);
    const [text, turn, , , , , moves] = this.position(index);
    const margin = totals[0] - totals[1];
    const isScored = this.game.totals !== null;
    return {
      title: this.game.title,
      parameters: this.game.parameters,
      notes: this.notes(),
      text,
      turn,
      isScored,
      // The file does not say how the points of an ending are shared.
      totals: isScored && moves.length > 0 ? totals : undefined,
      moves: moves.map(([label, points, target, symmetricTo]) => ({
        label,
        points: BigInt(points),
        again: this.position(target)[1] === turn,
        text: this.position(target)[0],
        symmetricTo: symmetricTo ?? undefined,
        verdict: this.verdictAt(target, margin + BigInt(points) * (turn === 0 ? 1n : -1n), 1),
      })),
      isPartial: this.game.isStrategy && turn === this.planner(),
      verdict: this.verdictAt(index, margin, 0),
      solved: "distances",
    };
  }

  /** @type {Source["analyze"]} */
  analyze(path) {
    return this.look(path);
  }

  /** @type {Source["chooseMove"]} */
  async chooseMove(path) {
    const { moves, verdict, turn } = await this.look(path);
    const best = this.position(this.follow(path).index)[5];
    const isLost = (/** @type {Move} */ move) => move.verdict?.sign === (turn === 0 ? -1 : 1);
    const move = best === null ? moves.find((other) => !isLost(other)) : moves[best];
    return { label: (move ?? moves[0])?.label ?? "", verdict };
  }

  /** @type {Source["judge"]} */
  judge(path) {
    return this.look(path);
  }

  /** The side that has only one move in a strategy: the winner, or in a draw whoever begins. */
  planner() {
    const [, turn, winner] = this.position(0);
    return [turn, 0, 1, turn][winner];
  }

  notes() {
    const { after, isStrategy, notes } = this.game;
    const side = this.position(0)[2] === 3 ? "the player who moves first here" : "the winner";
    return [
      ...(after.length > 0 ? [`This page begins after the moves ${after.join(", ")}.`] : []),
      ...(isStrategy
        ? [`The whole game is too large for a file, so this one has one move for ${side}, and every reply.`]
        : []),
      ...notes,
    ];
  }

  /** @param {number} index */
  position(index) {
    const position = this.game.positions[index];
    if (!position) throw new Failure("INTERNAL", "This file is damaged.");
    return position;
  }

  /** @param {string[]} path */
  follow(path) {
    let index = 0;
    /** @type {[bigint, bigint]} */
    const totals = [...this.startTotals];
    for (const label of path) {
      const [, turn, , , , , moves] = this.position(index);
      const move = moves.find(([other]) => other === label);
      if (!move) throw new Failure("BAD_MOVE", `${label} is not a move of this file.`);
      totals[turn] += BigInt(move[1]);
      index = move[2];
    }
    return { index, totals };
  }

  /**
   * @param {number} index
   * @param {bigint} margin The first player's lead on arriving there.
   * @param {number} plies To add to the distance.
   * @returns {Verdict | undefined}
   */
  verdictAt(index, margin, plies) {
    const [, , winner, score, distance] = this.position(index);
    const sign = [undefined, 1, -1, 0][winner];
    if (sign === undefined) return undefined;
    if (score === null) return { sign, distance: distance === null ? undefined : distance + plies };
    const final = margin + BigInt(score) - (index === 0 ? this.startTotals[0] - this.startTotals[1] : 0n);
    return { sign: signOf(final), score: final };
  }
}
