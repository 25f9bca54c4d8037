// The place is kept after the # of the address, as in #set=n=5&move=2&move=1&at=2&solver=second.

const SIDE_WORDS = ["first", "second"];

/** @param {Place} place */
export function fragmentOf(place) {
  const parts = new URLSearchParams();
  for (const setting of place.settings) parts.append("set", setting.join("="));
  if (place.isMisere) parts.append("misere", "1");
  if (place.hasGivenStart) parts.append("start", "given");
  for (const label of place.line) parts.append("move", label);
  parts.append("at", String(place.ply));
  if (place.solver !== undefined) parts.append("solver", SIDE_WORDS[place.solver] ?? "");
  return `#${parts}`;
}

/**
 * @param {string} fragment
 * @returns {Place}
 */
export function placeOf(fragment) {
  const parts = new URLSearchParams(fragment.slice(1));
  const line = parts.getAll("move");
  const at = parts.get("at") ?? "";
  const solver = SIDE_WORDS.indexOf(parts.get("solver") ?? "");
  return {
    settings: parts.getAll("set").map((setting) => {
      const [name = "", ...value] = setting.split("=");
      return [name, value.join("=")];
    }),
    isMisere: parts.get("misere") === "1",
    hasGivenStart: parts.get("start") === "given",
    line,
    ply: /^\d+$/.test(at) ? Math.min(Number(at), line.length) : line.length,
    solver: solver === 0 || solver === 1 ? solver : undefined,
  };
}

/**
 * Equal for equal setups.
 * @param {Setup} setup
 */
export function keyOfSetup({ settings, isMisere, hasGivenStart }) {
  return JSON.stringify([settings, isMisere, hasGivenStart]);
}
