/** One stay at a place. Work for any but the latest changes nothing on the page. */
export class Visit {
  /**
   * @param {import("./game_tree.js").GameTree} tree
   * @param {Place} place
   */
  constructor(tree, place) {
    this.tree = tree;
    this.place = place;
    this.nodes = tree.nodesAlong(place.line);
    this.node = this.nodes[place.ply] ?? tree.root;
    /** The page still shows the visit before. */
    this.isQuiet = true;
    this.isSolving = true;
  }

  /** The solver leaves alone a line that is being looked back on. */
  isSolversTurn() {
    const { place, node } = this;
    return place.ply === place.line.length && !!node.view?.moves.length && node.view.turn === place.solver;
  }

  /**
   * What is to be found out next, if anything.
   * @returns {Exclude<import("./game_tree.js").Question, "judgement"> | undefined}
   */
  question() {
    const { view, chosen } = this.node;
    if (!view) return "look";
    if (this.isSolversTurn()) return chosen ? undefined : "move";
    if (view.solved === "distances") return undefined;
    return view.solved === "no" ? "verdicts" : "distances";
  }

  /** Why that has no answer. */
  failure() {
    const question = this.question();
    return question && this.node.failures[question];
  }
}
