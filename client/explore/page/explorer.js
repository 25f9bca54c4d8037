// Ties the address, the game tree and the parts of the page together.

import { fragmentOf, keyOfSetup } from "./address.js";
import { Board } from "./board.js";
import { byId, byIdOfType, shorten, showText } from "./dom.js";
import { Failure } from "./failure.js";
import { GameTree } from "./game_tree.js";
import { showLine } from "./line.js";
import { MoveList, rankedGroups } from "./move_list.js";
import { isMistake, showError, showHeading, showRules, showStanding, showWork, togglePanel } from "./panels.js";
import { SettingsForm } from "./settings_form.js";

/** A position that is solved this soon is drawn once, and not as each answer comes. */
const QUIET_MS = 80;
/** The solver's move waits, so that the one before it can be seen. */
const REPLY_MS = 350;

/** One stay at a place. Work for any but the latest changes nothing on the page. */
class Visit {
  /**
   * @param {GameTree} tree
   * @param {Place} place
   */
  constructor(tree, place) {
    this.tree = tree;
    this.place = place;
    this.nodes = tree.nodesAlong(place.line);
    this.node = this.nodes[place.ply] ?? tree.root;
    this.isQuiet = true;
    this.isSolving = true;
    /** @type {Failure | undefined} Why the position cannot be shown. */
    this.failure = undefined;
  }

  /** The solver leaves alone a line that is being looked back on. */
  isSolversTurn() {
    const { place, node } = this;
    return place.ply === place.line.length && !!node.view?.moves.length && node.view.turn === place.solver;
  }
}

export class Explorer {
  /**
   * @param {(setup: Setup) => Source} makeSource
   * @param {Place} place
   */
  constructor(makeSource, place) {
    this.makeSource = makeSource;
    const play = (/** @type {string} */ label) => this.play(label);
    this.board = new Board(play, () => this.render());
    this.list = new MoveList(play, this.board);
    this.form = new SettingsForm((setup) => {
      togglePanel("settings", false);
      this.go({ ...setup, line: [], ply: 0, solver: this.visit.place.solver });
    });
    /** @type {Description | undefined} */
    this.description = undefined;
    this.visit = new Visit(this.newTree(place), place);
    /** @type {Visit | undefined} The one that is on the page. */
    this.shown = undefined;
  }

  /**
   * @param {Place} place
   * @param {"push" | "replace"} entry What becomes of the browser's history.
   */
  go(place, entry = "push") {
    const fragment = fragmentOf(place);
    const isNew = entry === "push" && fragment !== location.hash;
    this.open(place);
    if (isNew) history.pushState(null, "", fragment);
    else history.replaceState(null, "", fragment);
  }

  /** Forgets all answers, since the rules have changed. */
  reload() {
    this.open(this.visit.place, true);
  }

  /** @param {number} ply */
  goToPly(ply) {
    const { place } = this.visit;
    if (ply >= 0 && ply <= place.line.length && ply !== place.ply) this.go({ ...place, ply });
  }

  /** @param {string} label */
  play(label) {
    const { place } = this.visit;
    if (this.shown !== this.visit || this.visit.isSolversTurn()) return;
    const follows = place.line[place.ply] === label && place.solver === undefined;
    this.go({ ...place, line: follows ? place.line : [...place.line.slice(0, place.ply), label], ply: place.ply + 1 });
  }

  /** Along the line, and past its end by a best move. */
  forward() {
    const { place, node } = this.visit;
    if (place.ply < place.line.length) this.goToPly(place.ply + 1);
    else if (node.view?.verdict) {
      const best = node.view.moves[rankedGroups(node.view)[0]?.[0] ?? 0];
      if (best) this.play(best.label);
    }
  }

  /** @param {Side | undefined} solver */
  setSolver(solver) {
    const { place } = this.visit;
    this.go({ ...place, line: solver === undefined ? place.line : place.line.slice(0, place.ply), solver });
  }

  cancel() {
    const { tree, node } = this.visit;
    node.failure = new Failure("CANCELLED", "You cancelled the search. What it proved is shown.");
    tree.cancel();
  }

  retry() {
    this.visit.node.failure = undefined;
    this.open(this.visit.place);
  }

  /** @param {Setup} setup */
  newTree(setup) {
    const tree = new GameTree(this.makeSource(setup), () => this.render());
    const describe = (/** @type {Description | undefined} */ description) => {
      if (tree !== this.visit.tree) return;
      this.description = description;
      this.form.show(setup, description);
      showRules(description?.description ?? "");
    };
    tree.source.describe().then(describe, () => describe(this.description));
    return tree;
  }

  /** @param {Place} place */
  open(place, hasNewRules = false) {
    let { tree } = this.visit;
    if (hasNewRules || keyOfSetup(place) !== keyOfSetup(this.visit.place)) {
      tree.cancel();
      tree = this.newTree(place);
    }
    tree.release();
    const visit = new Visit(tree, place);
    this.visit = visit;
    showText("notice", "");
    byId("game").ariaBusy = "true";
    const endQuiet = () => {
      visit.isQuiet = false;
      if (visit === this.visit) this.render();
    };
    const timer = setTimeout(endQuiet, QUIET_MS);
    this.solve(visit)
      .catch((thrown) => {
        visit.failure = Failure.from(thrown);
        if (visit === this.visit && visit.failure.reason === "BAD_SETTING") togglePanel("settings", true);
      })
      .finally(() => {
        visit.isSolving = false;
        clearTimeout(timer);
        endQuiet();
        if (visit === this.visit && !visit.failure) tree.judge(visit.nodes);
      });
  }

  /** @param {Visit} visit */
  async solve(visit) {
    const { tree, node } = visit;
    const view = await this.lookOrBackUp(visit);
    if (!view || visit !== this.visit) return;
    if (visit.isSolversTurn()) {
      await this.reply(visit);
      return;
    }
    while (view.solved !== "distances" && !node.failure && visit === this.visit) {
      await tree.analyze(node, view);
      this.render();
    }
  }

  /**
   * If the line has a move that is not legal, as it may once the rules change, it is cut there.
   * @param {Visit} visit
   */
  async lookOrBackUp(visit) {
    const { tree, node, place } = visit;
    try {
      return await tree.look(node);
    } catch (thrown) {
      const ply = Failure.from(thrown).reason === "BAD_MOVE" ? await tree.countLegal(place.line) : place.ply;
      if (ply >= place.ply || visit !== this.visit) throw thrown;
      this.go({ ...place, line: place.line.slice(0, ply), ply }, "replace");
      showText("notice", `The line stops here, since “${shorten(place.line[ply] ?? "")}” cannot be played.`);
      return undefined;
    }
  }

  /** @param {Visit} visit */
  async reply(visit) {
    const { tree, node, place } = visit;
    visit.isQuiet = false;
    this.render();
    const pause = new Promise((resume) => setTimeout(resume, REPLY_MS));
    if (!node.failure) await Promise.all([tree.chooseMove(node), pause]);
    if (visit !== this.visit || node.failure || node.chosen === undefined) return;
    // The browser's Back then undoes the user's move and this one together.
    this.go({ ...place, line: [...place.line, node.chosen], ply: place.ply + 1 }, "replace");
    if (!node.verdict()) showText("notice", "Zermelo could not solve that position in time, so its move is a guess.");
  }

  render() {
    const { visit } = this;
    const { node, place, isSolving } = visit;
    const { view } = node;
    if (visit.isQuiet) return;
    const mistake = isMistake(node.failure) ? node.failure : undefined;
    showError(visit.failure ?? mistake);
    byId("game").ariaBusy = String(isSolving);
    if (visit.failure) byId("game").hidden = !this.shown || this.shown.tree !== visit.tree;
    if (!view) {
      if (visit.failure) this.showNavigation(visit);
      return;
    }
    this.shown = visit;
    byId("game").hidden = false;
    const isWaiting = visit.isSolversTurn();
    const known = node.verdict();
    showHeading(view, place);
    showStanding(view, view.verdict ?? (known && { sign: known.sign, score: known.score }), isSolving, place.solver);
    showWork(node, isSolving);
    if (mistake || (isWaiting && isSolving && !node.progress)) byId("work").hidden = true;
    this.board.show(view, node.parent?.view?.text, !isWaiting);
    this.list.show(view, isSolving);
    byId("moves").inert = isWaiting;
    const candidates = this.board.candidates()?.size;
    byId("hint").textContent = candidates
      ? `${candidates} moves change that. Choose another cell, or a move from the list.`
      : "";
    this.showNavigation(visit);
  }

  /** @param {Visit} visit */
  showNavigation({ nodes, node, place }) {
    showLine(nodes, place.ply, (ply) => this.goToPly(ply));
    const isAtEnd = place.ply === place.line.length;
    const disabled = {
      "to-start": place.ply === 0,
      back: place.ply === 0,
      forward: isAtEnd && !(node.view?.verdict && node.view.moves.length > 0),
      "to-end": isAtEnd,
    };
    for (const [id, isDisabled] of Object.entries(disabled)) byIdOfType(id, HTMLButtonElement).disabled = isDisabled;
    byIdOfType("solver", HTMLSelectElement).value = String(place.solver ?? "");
  }
}
