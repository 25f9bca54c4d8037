// What has been learnt of one game from one start, and the questions that add to it.

import { Failure } from "./failure.js";
import { SearchQueue } from "./search_queue.js";

/** @typedef {"look" | "verdicts" | "distances" | "move" | "judgement"} Question */

/** A position, as one line reaches it. */
export class GameNode {
  /**
   * @param {GameNode} [parent]
   * @param {string} [label]
   */
  constructor(parent, label = "") {
    this.parent = parent;
    this.label = label;
    /** @type {Map<string, GameNode>} */
    this.children = new Map();
    /** @type {View | undefined} */
    this.view = undefined;
    /** @type {Judgement | undefined} For the line, which needs no view. */
    this.judgement = undefined;
    /** @type {Progress | undefined} Of the search that is running. */
    this.progress = undefined;
    /** @type {Partial<Record<Question, Failure>>} Why a question stopped. It is not asked again unbidden. */
    this.failures = {};
    /** @type {Awaited<ReturnType<Source["chooseMove"]>> | undefined} */
    this.chosen = undefined;
  }

  /** @param {string} label */
  child(label) {
    const child = this.children.get(label) ?? new GameNode(this, label);
    this.children.set(label, child);
    return child;
  }

  path() {
    const labels = [];
    for (let node = /** @type {GameNode} */ (this); node.parent; node = node.parent) labels.push(node.label);
    return labels.reverse();
  }

  turn() {
    return this.view?.turn ?? this.judgement?.turn;
  }

  /** Its distance may count from the parent. */
  verdict() {
    const byParent = () => this.parent?.view?.moves.find((move) => move.label === this.label)?.verdict;
    return this.view?.verdict ?? this.judgement?.verdict ?? this.chosen?.verdict ?? byParent();
  }

  /** Whether the first move in the ranking is sure to be a best one. */
  hasBestMove() {
    const { view } = this;
    return view?.verdict !== undefined && view.solved !== "no" && view.moves.length > 0;
  }

  /** Whether the line lacks what a judgement would tell. */
  isUnjudged() {
    const isSettled = this.view !== undefined && this.view.solved !== "no";
    return !this.judgement && !isSettled && (!this.verdict() || this.turn() === undefined);
  }

  /** @param {Progress} progress */
  noteProgress(progress) {
    this.progress = progress;
    const { view } = this;
    if (!view) return;
    for (const move of view.moves) move.verdict ??= progress.decided.get(move.label);
    const sign = view.turn === 0 ? 1 : -1;
    if (view.moves.some((move) => move.verdict?.sign === sign)) view.verdict ??= { sign };
  }

  /**
   * @param {Analysis} analysis
   * @param {"verdicts" | "distances"} question
   */
  noteAnalysis(analysis, question) {
    const { view } = this;
    if (!view || view.solved === "distances") return;
    for (const [index, move] of view.moves.entries()) {
      move.verdict = analysis.moves[index]?.verdict ?? move.verdict;
      move.symmetricTo = analysis.moves[index]?.symmetricTo;
    }
    view.verdict = analysis.verdict ?? view.verdict;
    view.notes = [...new Set([...view.notes, ...analysis.notes])];
    const hasNoDistances = view.isScored || !view.moves.some((move) => move.verdict?.sign);
    view.solved = hasNoDistances ? "distances" : question;
  }
}

export class GameTree {
  /**
   * @param {Source} source
   * @param {() => void} onChange Is called when a search has learnt more.
   */
  constructor(source, onChange) {
    this.source = source;
    this.onChange = onChange;
    this.root = new GameNode();
    this.hasFoundDistances = false;
    // The server has one solver for verdicts and one for distances. A look must wait for neither.
    const verdicts = new SearchQueue();
    this.queues = {
      look: new SearchQueue(0),
      verdicts,
      move: verdicts,
      judgement: verdicts,
      distances: new SearchQueue(),
    };
  }

  /**
   * The start, and the position after each move.
   * @param {string[]} line
   */
  nodesAlong(line) {
    let node = this.root;
    const nodes = [node];
    for (const label of line) {
      node = node.child(label);
      nodes.push(node);
    }
    return nodes;
  }

  /**
   * Keeps the answer in the node, or else the failure, unless the question is no longer wanted.
   * @param {GameNode} node
   * @param {Question} question
   */
  ask(node, question) {
    return this.queues[question].run([node, question], async (signal) => {
      const onProgress = (/** @type {Progress} */ progress) => {
        node.noteProgress(progress);
        this.onChange();
      };
      try {
        const watch = { signal, onProgress };
        const path = node.path();
        // A look takes `canonical` on trust, and an analysis checks it.
        const withSymmetry = node.view?.moves.some((move) => move.symmetricTo !== undefined) ?? false;
        if (question === "look") node.view = await this.source.look(path, watch);
        else if (question === "judgement") node.judgement = await this.source.judge(path, watch);
        else if (question === "move") node.chosen = await this.source.chooseMove(path, watch);
        else
          node.noteAnalysis(
            await this.source.analyze(path, { withDistances: question === "distances", withSymmetry }, watch),
            question,
          );
        if (question === "distances") this.hasFoundDistances = true;
        return true;
      } catch (thrown) {
        if (question === "distances") this.hasFoundDistances = false;
        // A judgement that is in the way of a click is not tried again.
        if (!signal.aborted || question === "judgement") node.failures[question] = Failure.from(thrown);
        return false;
      } finally {
        node.progress = undefined;
      }
    });
  }

  release() {
    for (const queue of Object.values(this.queues)) queue.release();
  }

  cancel() {
    for (const queue of Object.values(this.queues)) queue.cancel();
  }
}
