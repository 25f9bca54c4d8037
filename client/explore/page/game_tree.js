// What has been learnt of one game from one start, and the questions that add to it.

import { Failure } from "./failure.js";
import { SearchQueue } from "./search_queue.js";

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
    /** @type {Failure | undefined} Why the last search stopped. */
    this.failure = undefined;
    /** @type {string | undefined} The solver's move. */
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
    return this.view?.verdict ?? this.judgement?.verdict ?? byParent();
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
    this.verdictQueue = new SearchQueue();
    this.distanceQueue = new SearchQueue();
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
   * Throws a Failure.
   * @param {GameNode} node
   */
  async look(node) {
    const view = node.view ?? (await this.source.look(node.path()));
    node.view ??= view;
    return node.view;
  }

  /**
   * How many moves of the line are legal. Throws a Failure.
   * @param {string[]} line
   */
  async countLegal(line) {
    let node = this.root;
    for (const [ply, label] of line.entries()) {
      if (!(await this.look(node)).moves.some((move) => move.label === label)) return ply;
      node = node.child(label);
    }
    return line.length;
  }

  /**
   * Takes the view one step further: to its verdicts, or from there to its distances.
   * @param {GameNode} node
   * @param {View} view
   */
  analyze(node, view) {
    const withDistances = view.solved === "verdicts";
    return this.search(withDistances ? this.distanceQueue : this.verdictQueue, node, view, async (watch) => {
      const analysis = await this.source.analyze(node.path(), withDistances, watch);
      for (const [index, move] of analysis.moves.entries()) move.verdict ??= view.moves[index]?.verdict;
      Object.assign(view, analysis, { verdict: analysis.verdict ?? view.verdict });
      const lacksDistances = !withDistances && !view.isScored && view.moves.some((move) => move.verdict?.sign);
      view.solved = lacksDistances ? "verdicts" : "distances";
    });
  }

  /** @param {GameNode} node */
  chooseMove(node) {
    return this.search(this.verdictQueue, node, node, async (watch) => {
      const { label, verdict } = await this.source.chooseMove(node.path(), watch);
      node.chosen = label;
      node.judgement = { verdict };
    });
  }

  /**
   * Finds what the line needs of these positions. Any that fail stay unknown, and are not tried again.
   * @param {GameNode[]} nodes
   */
  async judge(nodes) {
    // The last are the easiest.
    const wanted = nodes.filter((node) => !node.judgement && (!node.verdict() || node.turn() === undefined)).reverse();
    if (wanted.length === 0) return;
    for (const node of wanted) node.judgement = {};
    const judgements = await this.source.judge(wanted.map((node) => node.path())).catch(() => []);
    for (const [index, node] of wanted.entries()) node.judgement = { ...judgements[index], ...node.judgement };
    this.onChange();
  }

  release() {
    this.verdictQueue.release();
    this.distanceQueue.release();
  }

  cancel() {
    this.verdictQueue.cancel();
    this.distanceQueue.cancel();
  }

  /**
   * @param {SearchQueue} queue
   * @param {GameNode} node
   * @param {object} key The same for the same question.
   * @param {(watch: Watch) => Promise<void>} ask
   */
  search(queue, node, key, ask) {
    return queue.run(key, async (signal) => {
      const onProgress = (/** @type {Progress} */ progress) => {
        node.progress = progress;
        for (const move of node.view?.moves ?? []) move.verdict ??= progress.decided.get(move.label);
        const sign = node.view?.turn === 0 ? 1 : -1;
        if (node.view?.moves.some((move) => move.verdict?.sign === sign)) node.view.verdict ??= { sign };
        this.onChange();
      };
      try {
        await ask({ signal, onProgress });
        return true;
      } catch (thrown) {
        if (!signal.aborted) node.failure = Failure.from(thrown);
        return false;
      } finally {
        node.progress = undefined;
      }
    });
  }
}
