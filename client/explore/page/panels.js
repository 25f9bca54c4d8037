// The parts of the page that only tell: the heading, the verdict, the progress and errors.

import { byId, byIdOfType, element, shorten, showText, visible } from "./dom.js";
import { counted, sideName, verdictSentence } from "./verdicts.js";

/** @typedef {import("./visit.js").Visit} Visit */

/**
 * @param {View | undefined} view
 * @param {Setup} setup
 */
export function showHeading(view, setup) {
  const parameters = view?.parameters ?? [];
  const isParameter = (/** @type {string} */ name) => parameters.some((other) => other.startsWith(`${name}=`));
  const others = setup.settings.filter(([name]) => !isParameter(name)).map((setting) => setting.join("="));
  const texts = [...parameters, ...(setup.hasGivenStart ? ["from the state given"] : others)];
  byId("parameters").replaceChildren(...texts.map((text) => element("li", "", shorten(text, 40))));
  byId("notes").replaceChildren(...(view?.notes ?? []).map((note) => element("li", "", visible(note))));
  if (!view) return;
  document.title = `${shorten(view.title)} · Zermelo`;
  byId("title").textContent = shorten(view.title, 200);
}

/** @param {Visit} visit */
export function showStanding({ node, place: { solver }, isSolving }) {
  const { view } = node;
  const known = node.verdict();
  const verdict = view && (view.verdict ?? (known && { sign: known.sign, score: known.score }));
  byId("verdict").textContent = verdict ? shorten(verdictSentence(verdict), 80) : isSolving ? "Solving…" : "Unknown";
  if (!view) return;
  const isOver = view.moves.length === 0;
  const who = solver === undefined ? "" : view.turn === solver ? " (Zermelo)" : " (you)";
  const ending = verdict ? "The game is over" : "The rules give UNKNOWN here";
  const facts = [isOver ? ending : `${sideName(view.turn)}${who} to move`];
  const [first, second] = view.totals?.map((total) => shorten(String(total), 24)) ?? [];
  if (view.totals) facts.push(`Points: first ${first}, second ${second}`);
  byId("turn").replaceChildren(...facts.map((fact) => element("span", "", fact)));
  if (isOver || (!verdict && view.solved === "no")) return;
  byId("verdict").append(
    " ",
    element("small", verdict ? "usual" : "", verdict ? "with best play" : "since the rules give UNKNOWN further on"),
  );
}

/** For each question: what is being done, and the button that asks it again. */
const WORK_WORDS = {
  look: ["Running the rules", "Try again"],
  verdicts: ["Solving", "Solve again"],
  distances: ["Finding the distances", "Find them"],
  move: ["Zermelo is thinking", "Let Zermelo move"],
};

/** @param {Visit} visit */
export function showWork(visit) {
  const { isSolving } = visit;
  const { progress } = visit.node;
  const question = visit.question();
  const failure = visit.failure();
  byId("work").hidden = !question || isMistake(failure) || (question === "move" && !failure && !progress);
  if (!question) return;
  const [doing = "", retry = ""] = WORK_WORDS[question];
  byId("cancel").hidden = !isSolving;
  showText("retry", isSolving ? "" : retry);
  const bar = byIdOfType("work-bar", HTMLProgressElement);
  bar.hidden = !isSolving;
  if (progress?.fraction) bar.value = progress.fraction;
  else bar.removeAttribute("value");
  let text = doing;
  if (progress?.phase === "queued") text = "Waiting for the server";
  else if (progress?.positions)
    text += `: ${counted(progress.positions, "position")} in ${Math.round(progress.seconds)} s`;
  if (failure)
    text =
      question === "distances"
        ? "The verdicts are proved, but the distances were not found."
        : sentence(failure.message);
  byId("work-text").textContent = text;
}

/** @param {string} text */
function sentence(text) {
  return visible(text.charAt(0).toUpperCase() + text.slice(1));
}

/**
 * Whether it is the user's to mend, where any other only leaves the answer unknown.
 * @param {import("./failure.js").Failure | undefined} failure
 */
export function isMistake(failure) {
  return failure?.reason.startsWith("BAD_") ?? false;
}

/** @param {import("./failure.js").Failure | undefined} failure */
export function showError(failure) {
  byId("error").hidden = !failure;
  if (!failure) return;
  const [heading, advice] = {
    BAD_RULES: [
      "There is an error in the rules",
      "Mend the file and save it, and this page follows. If the rules are right, check the settings.",
    ],
    BAD_SETTING: ["A setting cannot be used", ""],
  }[failure.reason] ?? ["There is no answer", ""];
  byId("error-heading").textContent = heading ?? "";
  // A line of the rules is indented, and must not wrap away from the caret below it.
  const lines = visible(failure.message)
    .split("\n")
    .map((line) => element("div", line.startsWith(" ") ? "source" : "", line));
  byId("error-text").replaceChildren(...lines);
  showText("error-advice", advice ?? "");
}

/**
 * Opens or closes a panel that the header has a button for.
 * @param {"rules" | "settings"} name
 */
export function togglePanel(name, isOpen = byId(name).hidden) {
  byId(name).hidden = !isOpen;
  byId(`${name}-button`).ariaExpanded = String(isOpen);
}

/** @param {string} description Its paragraphs have line breaks only for the width of a file. */
export function showRules(description) {
  byId("rules").textContent = visible(description).replace(/(?<=\S)\n(?=[^\s*-])/g, " ");
  byId("rules-button").hidden = description === "";
  if (description === "") togglePanel("rules", false);
}
