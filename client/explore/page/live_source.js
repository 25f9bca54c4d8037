// Questions for the client, whose calls page_calls.h lists.

import { Failure } from "./failure.js";

/** How long the page waits for what is not the verdict itself. */
const SECONDS_TO_WAIT = { description: 10, distances: 10, judgement: 10, move: 5, fastestMove: 1 };

const PROBABLE_PRIMES = "The answer may rest on a number above 2^64 that passed a primality test with no proof.";

/**
 * Gives the last message of the answer, and each one before that to `onEarlier`.
 * @template Message
 * @param {string} name
 * @param {object} request
 * @param {AbortSignal | null} signal
 * @param {(message: Message) => void} onEarlier
 * @returns {Promise<Message>}
 */
export async function callClient(name, request, signal = null, onEarlier = () => {}) {
  let last;
  try {
    const response = await fetch(name, { method: "POST", body: JSON.stringify(request), signal });
    const reader = response.ok ? response.body?.pipeThrough(new TextDecoderStream()).getReader() : undefined;
    let unended = "";
    for (let chunk = await reader?.read(); chunk?.value !== undefined; chunk = await reader?.read()) {
      const lines = chunk.value.split("\n");
      lines[0] = unended + lines[0];
      unended = lines.pop() ?? "";
      for (const line of lines) {
        last = JSON.parse(line);
        if (last.progress) onEarlier(last);
      }
    }
  } catch {
    last = undefined;
  }
  if (signal?.aborted) throw new Failure("CANCELLED", "You cancelled the search.");
  if (!last || last.progress)
    throw new Failure(
      "DISCONNECTED",
      "The client has stopped. Run zermelo explore again, and open the address that it prints.",
    );
  if (last.error) throw new Failure(last.error.reason.replace("ERROR_REASON_", ""), last.error.message);
  return last;
}

/**
 * @param {VerdictJson | undefined} json
 * @returns {Verdict | undefined}
 */
function readVerdict(json) {
  const sign = ["WINNER_SECOND", "WINNER_DRAW", "WINNER_FIRST"].indexOf(json?.winner ?? "") - 1;
  if (!json || sign < -1) return undefined;
  return { sign, score: json.score === undefined ? undefined : BigInt(json.score), distance: json.distance };
}

/**
 * @param {MoveJson} json
 * @returns {Move}
 */
function readMove(json) {
  return {
    label: json.move ?? "",
    points: BigInt(json.points ?? 0),
    again: json.again ?? false,
    text: json.position,
    symmetricTo: json.symmetric_to,
    verdict: readVerdict(json),
  };
}

/** @param {ResultJson} result */
function readNotes(result) {
  return [...(result.subject.notes ?? []), ...(result.probable_primes ? [PROBABLE_PRIMES] : [])];
}

/** @param {ResultJson} result */
function readTurn(result) {
  return result.subject.turn === "PLAYER_FIRST" ? 0 : 1;
}

/**
 * @param {ProgressJson} json
 * @returns {Progress}
 */
function readProgress(json) {
  const decided = new Map();
  for (const move of json.decided ?? []) decided.set(move.move ?? "", readVerdict(move));
  return {
    phase: json.phase ?? "",
    seconds: json.seconds ?? 0,
    positions: Number(json.positions ?? 0),
    fraction: json.fraction,
    decided,
  };
}

/** @param {number} seconds */
function withinSeconds(seconds) {
  return { budget: { time_limit: `${seconds}s` } };
}

/** @implements {Source} */
export class LiveSource {
  /**
   * @param {Setup} setup
   * @param {SessionJson["query"]} command
   */
  constructor(setup, command) {
    const settings = setup.settings.map(([name, value]) => ({ name, value }));
    this.query = { settings, misere: setup.isMisere, start: setup.hasGivenStart ? command.start : undefined };
    this.command = command;
  }

  async describe() {
    /** @type {Description & {scored: boolean, fixed_start?: boolean}} */
    const game = await callClient("describe", { ...this.query, ...withinSeconds(SECONDS_TO_WAIT.description) });
    return { ...game, fields: game.fixed_start ? [] : game.fields, isScored: game.scored };
  }

  /** @type {Source["look"]} */
  async look(path, watch) {
    const result = await this.run(path, { look: {} }, watch);
    const { subject, look } = result;
    // The server reads "1 2" as two moves, if it is not one.
    if (JSON.stringify(subject.after ?? []) !== JSON.stringify(path))
      throw new Failure("BAD_MOVE", "A move of the line is not legal.");
    return {
      title: subject.title ?? "",
      parameters: subject.parameters ?? [],
      notes: readNotes(result),
      text: subject.start ?? "",
      turn: readTurn(result),
      isScored: subject.scored ?? false,
      totals: subject.scored ? [BigInt(look.first_total ?? 0), BigInt(look.second_total ?? 0)] : undefined,
      moves: (look.moves ?? []).map((move, index) => readMove(look.legal_moves?.[index] ?? { move })),
      verdict: readVerdict(look),
      solved: look.moves ? "no" : "distances",
    };
  }

  /** @type {Source["analyze"]} */
  async analyze(path, { withDistances, withSymmetry }, watch) {
    const limit = withDistances && !this.command.fastest ? withinSeconds(SECONDS_TO_WAIT.distances) : {};
    const detail = withSymmetry ? "DETAIL_TEXT" : "DETAIL_NONE";
    const question = { analyze: { without_replies: true }, fastest: withDistances, detail, ...limit };
    const result = await this.run(path, question, watch);
    return {
      moves: (result.analyze.moves ?? []).map(readMove),
      notes: readNotes(result),
      verdict: readVerdict(result.analyze),
    };
  }

  /**
   * It hurries to win and holds out, if it can soon find how.
   * @type {Source["chooseMove"]}
   */
  async chooseMove(path, watch) {
    const limit = this.command.budget?.time_limit ? {} : withinSeconds(SECONDS_TO_WAIT.move);
    let result = await this.run(path, { evaluate: {}, best_effort: true, ...limit }, watch);
    const verdict = readVerdict(result.evaluate) ?? readVerdict(result.subject.scored ? undefined : result.known);
    if (verdict && verdict.sign !== 0 && !result.subject.scored) {
      const fastest = { evaluate: {}, fastest: true, ...withinSeconds(SECONDS_TO_WAIT.fastestMove) };
      result = await this.run(path, fastest, watch).catch((thrown) => {
        if (watch.signal.aborted) throw thrown;
        return result;
      });
    }
    return { label: result.evaluate.best_move, verdict };
  }

  /** @type {Source["judge"]} */
  async judge(path, watch) {
    const result = await this.run(
      path,
      { evaluate: {}, detail: "DETAIL_NONE", ...withinSeconds(SECONDS_TO_WAIT.judgement) },
      watch,
    );
    return { verdict: readVerdict(result.evaluate), turn: readTurn(result) };
  }

  /**
   * @param {string[]} after
   * @param {object} question
   * @param {Watch} [watch]
   */
  async run(after, question, watch) {
    /** @type {{result: ResultJson, progress: ProgressJson}} */
    const last = await callClient("run", { ...this.query, after, ...question }, watch?.signal, (event) =>
      watch?.onProgress(readProgress(event.progress)),
    );
    return last.result;
  }
}
