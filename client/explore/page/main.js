// Starts the page, and connects its controls.

import { placeOf } from "./address.js";
import { byId, byIdOfType, showText, wait } from "./dom.js";
import { Explorer } from "./explorer.js";
import { Failure } from "./failure.js";
import { callClient, LiveSource } from "./live_source.js";
import { showError, togglePanel } from "./panels.js";
import { SavedSource } from "./saved_source.js";

const RULES_POLL_MS = 400;

/** @param {Explorer} explorer */
function connectControls(explorer) {
  const back = () => explorer.goToPly(explorer.visit.place.ply - 1);
  const forward = () => explorer.forward();
  const toStart = () => explorer.goToPly(0);
  const toEnd = () => explorer.goToPly(explorer.visit.place.line.length);
  const clicks = {
    back,
    forward,
    "to-start": toStart,
    "to-end": toEnd,
    cancel: () => explorer.cancel(),
    retry: () => explorer.retry(),
    "rules-button": () => togglePanel("rules"),
    "settings-button": () => togglePanel("settings"),
  };
  for (const [id, act] of Object.entries(clicks)) byId(id).addEventListener("click", act);

  const solver = byIdOfType("solver", HTMLSelectElement);
  solver.addEventListener("change", () =>
    explorer.setSolver(solver.value === "" ? undefined : solver.value === "0" ? 0 : 1),
  );

  /** @type {Record<string, () => void>} */
  const keys = {
    ArrowLeft: back,
    ArrowRight: forward,
    Home: toStart,
    End: toEnd,
    ArrowDown: () => explorer.list.moveFocus(1),
    ArrowUp: () => explorer.list.moveFocus(-1),
    Escape: () => explorer.board.deselect(),
  };
  document.addEventListener("keydown", (event) => {
    const isTyping =
      event.target instanceof Element &&
      event.target.matches(event.key === "ArrowDown" ? "form *, select" : "form *, select, input");
    const act = keys[event.key];
    if (!act || isTyping || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    act();
  });
}

/**
 * @param {(setup: Setup) => Source} makeSource
 * @param {Place} home The place of an address that names none.
 */
function explore(makeSource, home) {
  const placeInAddress = () => (location.hash.length > 1 ? placeOf(location.hash) : home);
  const explorer = new Explorer(makeSource, placeInAddress());
  connectControls(explorer);
  addEventListener("popstate", () => explorer.follow(placeInAddress()));
  explorer.go(placeInAddress(), "replace");
  return explorer;
}

async function exploreLive() {
  const ask = () => /** @type {Promise<SessionJson>} */ (callClient("session", {}));
  let { revision, query } = await ask();
  const explorer = explore((setup) => new LiveSource(setup, query), {
    settings: query.settings.map(({ name, value }) => [name, value]),
    isMisere: query.misere,
    hasGivenStart: query.start !== undefined,
    line: query.after,
    ply: query.after.length,
  });
  byId("settings-button").hidden = false;
  for (;;) {
    await wait(RULES_POLL_MS);
    const latest = await ask().catch(() => undefined);
    showText(
      "stopped",
      latest ? "" : "zermelo explore has stopped, so only the positions that you have seen can be shown.",
    );
    if (!latest || latest.revision === revision) continue;
    revision = latest.revision;
    explorer.reload();
  }
}

export function start() {
  /** @type {SavedGame | null} */
  const saved = JSON.parse(byId("saved").textContent ?? "");
  if (saved) explore(() => new SavedSource(saved), placeOf(""));
  else exploreLive().catch((thrown) => showError(Failure.from(thrown)));
}
