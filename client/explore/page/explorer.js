// Ties the address, the game tree and the parts of the page together.

import { fragmentOf, keyOfSetup } from "./address.js";
import { Board } from "./board.js";
import { byId, byIdOfType, shorten, showText, wait } from "./dom.js";
import { Failure } from "./failure.js";
import { GameTree } from "./game_tree.js";
import { showLine } from "./line.js";
import { MoveList, rankedGroups } from "./move_list.js";
import { isMistake, showError, showHeading, showRules, showStanding, showWork, togglePanel } from "./panels.js";
import { SettingsForm } from "./settings_form.js";
import { Visit } from "./visit.js";

/** A position that is solved this soon is drawn once, and not as each answer comes. */
const QUIET_MS = 80;
/** Distances bring the verdicts with them. Once some have been found, the next are tried first, for this long. */
const HEAD_START_MS = 60;
/** The solver's move waits, so that the one before it can be seen. */
const REPLY_MS = 350;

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
    /** @type {Place | undefined} Where the user was, if a change to the rules has cut the line short. */
    this.wanted = undefined;
  }

  /**
   * @param {Place} place
   * @param {"push" | "replace"} entry What becomes of the browser's history.
   */
  go(place, entry = "push", hasNewRules = false) {
    const fragment = fragmentOf(place);
    const isNew = entry === "push" && fragment !== location.hash;
    if (entry === "push") this.wanted = undefined;
    if (entry === "push" || hasNewRules) showText("notice", "");
    this.open(place, hasNewRules);
    if (isNew) history.pushState(null, "", fragment);
    else history.replaceState(null, "", fragment);
  }

  /** @param {Place} place That of the address, which the browser has changed. */
  follow(place) {
    this.wanted = undefined;
    showText("notice", "");
    this.go(place, "replace");
  }

  /** Forgets all answers, since the rules have changed. */
  reload() {
    this.go(this.wanted ?? this.visit.place, "replace", true);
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
    else if (node.view && node.hasBestMove()) {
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
    const question = this.visit.question();
    if (question) node.failures[question] = new Failure("CANCELLED", "You cancelled the search.");
    tree.cancel();
  }

  retry() {
    this.visit.node.failures = {};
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
    byId("game").ariaBusy = "true";
    const endQuiet = () => {
      visit.isQuiet = false;
      if (visit === this.visit) this.render();
    };
    const timer = setTimeout(endQuiet, QUIET_MS);
    this.solve(visit).finally(() => {
      visit.isSolving = false;
      clearTimeout(timer);
      endQuiet();
      if (visit !== this.visit) return;
      if (!visit.failure()) this.judgeLine(visit);
      if (visit.failure()?.reason === "BAD_SETTING") togglePanel("settings", true);
    });
  }

  /** @param {Visit} visit */
  async solve(visit) {
    const pause = wait(REPLY_MS);
    for (let next = visit.question(); next && !visit.failure() && visit === this.visit; next = visit.question()) {
      if (next === "verdicts" && visit.tree.hasFoundDistances && !visit.node.failures.distances) {
        await Promise.race([visit.tree.ask(visit.node, "distances"), wait(HEAD_START_MS)]);
      }
      if (visit === this.visit && visit.question() === next && !visit.failure()) await visit.tree.ask(visit.node, next);
      this.render();
    }
    if (visit.isSolversTurn()) await pause;
    if (visit !== this.visit) return;
    if (visit.failure()?.reason === "BAD_MOVE") await this.backUp(visit);
    else if (visit.isSolversTurn()) this.reply(visit);
  }

  /**
   * Finds the verdicts that the line lacks, from its end. Earlier positions are harder, so it stops at
   * one that takes too long.
   * @param {Visit} visit
   */
  async judgeLine(visit) {
    for (const node of visit.nodes.filter((other) => other.isUnjudged()).reverse()) {
      if (!node.failures.judgement) await visit.tree.ask(node, "judgement");
      if (visit !== this.visit) return;
      this.showNavigation(visit);
      if (!node.judgement && node.failures.judgement?.reason !== "UNKNOWN_OUTCOME") return;
    }
  }

  /**
   * Cuts the line where it has a move that is not legal, as it may once the rules change.
   * @param {Visit} visit
   */
  async backUp(visit) {
    const { tree, nodes, place } = visit;
    for (const [ply, node] of nodes.slice(0, place.ply).entries()) {
      if (!node.view) await tree.ask(node, "look");
      if (visit !== this.visit) return;
      const label = place.line[ply] ?? "";
      if (node.view?.moves.some((move) => move.label === label)) continue;
      this.wanted = place;
      this.go({ ...place, line: place.line.slice(0, ply), ply }, "replace");
      showText("notice", `The line stops here, since “${shorten(label)}” cannot be played.`);
      return;
    }
  }

  /** @param {Visit} visit */
  reply({ node, place }) {
    if (!node.chosen) return;
    // The browser's Back then undoes the user's move and this one together.
    this.go({ ...place, line: [...place.line, node.chosen.label], ply: place.ply + 1 }, "replace");
    if (!node.chosen.verdict) showText("notice", "Zermelo could not solve that position, so its move is a guess.");
  }

  render() {
    const { visit } = this;
    const { node, place, isSolving } = visit;
    const { view } = node;
    if (visit.isQuiet) return;
    const failure = visit.failure();
    const isError = isMistake(failure) && !isSolving;
    showError(isError ? failure : undefined);
    byId("game").ariaBusy = String(isSolving);
    byId("game").hidden = isError && !view && place.line.length === 0;
    byId("game").classList.toggle("blank", !view);
    showHeading(view, place);
    showStanding(visit);
    showWork(visit);
    this.showNavigation(visit);
    if (!view) {
      this.board.endPreview();
      return;
    }
    this.shown = visit;
    const isWaiting = visit.isSolversTurn();
    this.board.show(view, node.parent?.view?.text, !isWaiting);
    this.list.show(view, isSolving);
    byId("moves").inert = isWaiting;
    byId("hint").textContent = this.board.hint();
  }

  /** @param {Visit} visit */
  showNavigation({ nodes, node, place }) {
    showLine(nodes, place.ply, (ply) => this.goToPly(ply));
    const isAtEnd = place.ply === place.line.length;
    const disabled = {
      "to-start": place.ply === 0,
      back: place.ply === 0,
      forward: isAtEnd && !node.hasBestMove(),
      "to-end": isAtEnd,
    };
    for (const [id, isDisabled] of Object.entries(disabled)) byIdOfType(id, HTMLButtonElement).disabled = isDisabled;
    byIdOfType("solver", HTMLSelectElement).value = String(place.solver ?? "");
  }
}
