// The moves so far, with the mistakes marked as in chess: ?? gives away the outcome, and ? only points.

import { button, byId, element, shorten } from "./dom.js";
import { counted, lossBetween, sideName, verdictFor } from "./verdicts.js";

/**
 * @param {import("./game_tree.js").GameNode} node The position after the move.
 * @param {number} ply
 * @param {() => void} onClick
 */
function makeLineMove(node, ply, onClick) {
  const mover = node.parent?.turn();
  const before = node.parent?.verdict();
  const after = node.verdict();
  const made = button(
    "chip",
    onClick,
    element("span", "ply", `${ply}.`),
    element("bdi", "label", shorten(node.label, 32)),
  );
  if (mover === undefined) return made;
  made.dataset.side = String(mover);
  made.title = sideName(mover);
  const loss = lossBetween(before, after);
  if (!loss || !before || !after) return made;
  const [from, to] = [before, after].map(({ sign, score }) => verdictFor({ sign, score }, mover).toLowerCase());
  made.classList.add("mistake");
  made.title += `, a mistake: from a ${from} to a ${to}`;
  made.append(element("span", "flag", loss === "outcome" ? "??" : "?"));
  return made;
}

/**
 * @param {import("./game_tree.js").GameNode[]} nodes The start, and the position after each move.
 * @param {number} shownPly
 * @param {(ply: number) => void} goTo
 */
export function showLine(nodes, shownPly, goTo) {
  const buttons = nodes.map((node, ply) => {
    const made = ply === 0 ? button("chip", () => goTo(0), "Start") : makeLineMove(node, ply, () => goTo(ply));
    made.classList.toggle("ahead", ply > shownPly);
    if (ply === shownPly) made.ariaCurrent = "step";
    return made;
  });
  const mistakes = buttons.filter((made) => made.classList.contains("mistake")).length;
  const unjudged = nodes.filter((node) => node.parent && !(node.verdict() && node.parent.verdict())).length;
  byId("mistakes").textContent = [
    mistakes && counted(mistakes, "mistake"),
    unjudged && `${counted(unjudged, "move")} not judged`,
  ]
    .filter(Boolean)
    .join(" · ");
  const list = byId("line");
  const old = list.querySelectorAll("button");
  // Unchanged buttons stay, lest a click or the focus be lost.
  if (old.length === buttons.length && buttons.every((made, ply) => made.isEqualNode(old[ply] ?? null))) return;
  const hadFocus = list.contains(document.activeElement);
  list.replaceChildren(...buttons.map((made) => element("li", "", made)));
  if (hadFocus) buttons[shownPly]?.focus({ preventScroll: true });
  list.scrollTop = (buttons[shownPly]?.offsetTop ?? 0) - list.clientHeight / 2;
}
