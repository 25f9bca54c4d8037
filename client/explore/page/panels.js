// The parts of the page that only tell: the heading, the verdict, the progress and errors.

import { byId, byIdOfType, element, shorten, showText, visible } from "./dom.js";
import { counted, sideName, verdictSentence } from "./verdicts.js";

/**
 * @param {View} view
 * @param {Setup} setup
 */
export function showHeading(view, setup) {
  const isParameter = (/** @type {string} */ name) => view.parameters.some((other) => other.startsWith(`${name}=`));
  const others = setup.settings.filter(([name]) => !isParameter(name)).map((setting) => setting.join("="));
  document.title = `${shorten(view.title)} · Zermelo`;
  byId("title").textContent = shorten(view.title, 200);
  byId("parameters").replaceChildren(
    ...[...view.parameters, ...others].map((text) => element("li", "", shorten(text, 40))),
  );
  byId("notes").replaceChildren(...view.notes.map((note) => element("li", "", visible(note))));
}

/**
 * @param {View} view
 * @param {Verdict | undefined} verdict
 * @param {boolean} isSolving
 * @param {Side | undefined} solver
 */
export function showStanding(view, verdict, isSolving, solver) {
  const isOver = view.moves.length === 0;
  const pending = isSolving ? "Solving…" : "Unknown";
  byId("verdict").textContent = verdict ? shorten(verdictSentence(verdict), 80) : pending;
  const who = solver === undefined ? "" : view.turn === solver ? " (Zermelo)" : " (you)";
  const facts = [
    isOver ? (verdict ? "The game is over" : "The rules give UNKNOWN here") : `${sideName(view.turn)}${who} to move`,
  ];
  if (view.totals)
    facts.push(`Points: first ${shorten(String(view.totals[0]), 24)}, second ${shorten(String(view.totals[1]), 24)}`);
  byId("turn").textContent = facts.join(" · ");
  if (verdict && !isOver) byId("verdict").append(" ", element("small", "", "with best play"));
}

/**
 * @param {import("./game_tree.js").GameNode} node
 * @param {boolean} isSolving
 */
export function showWork({ view, progress, failure }, isSolving) {
  const isForDistances = view?.solved === "verdicts";
  byId("work").hidden = !(isSolving || failure);
  byId("cancel").hidden = !isSolving;
  byId("retry").hidden = isSolving;
  byId("retry").textContent = isForDistances ? "Find them" : "Solve again";
  const bar = byIdOfType("work-bar", HTMLProgressElement);
  bar.hidden = !isSolving;
  if (progress?.fraction) bar.value = progress.fraction;
  else bar.removeAttribute("value");
  let text = isForDistances ? "Finding the distances" : "Solving";
  if (progress?.phase === "queued") text = "Waiting for the server";
  else if (progress) text += `: ${counted(progress.positions, "position")} in ${Math.round(progress.seconds)} s`;
  if (!isSolving && failure)
    text = isForDistances ? "The verdicts are proved, but the distances were not found." : sentence(failure.message);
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
    BAD_RULES: ["There is an error in the rules", "Save the file, and this page follows."],
    BAD_SETTING: ["A setting cannot be used", ""],
    DISCONNECTED: ["There is no answer", "Run it again, and open the address that it prints."],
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
