// A server keeps what a search has learnt only if the search finishes, and lends it to one search at
// a time. So searches take turns. One that is no longer wanted may go on for as long as the finished
// ones took, which is what stopping it would lose.

export class SearchQueue {
  /** @param {number} leastGraceMs With 0, what is no longer wanted is stopped at once. */
  constructor(leastGraceMs = 250) {
    this.leastGraceMs = leastGraceMs;
    /** @type {{key: unknown[], controller: AbortController, done: Promise<void>} | undefined} */
    this.running = undefined;
    this.investedMs = 0;
    this.timer = 0;
    /** It changes when what is waiting is no longer wanted. */
    this.ticket = 0;
  }

  /**
   * Runs `search`, unless one with this key is running, or it is no longer wanted when its turn comes.
   * @param {unknown[]} key
   * @param {(signal: AbortSignal) => Promise<boolean>} search It gives whether it finished.
   */
  async run(key, search) {
    this.release();
    const { running, ticket } = this;
    if (running?.key.every((part, index) => part === key[index]) && !running.controller.signal.aborted) {
      clearTimeout(this.timer);
      return running.done;
    }
    await running?.done;
    if (ticket !== this.ticket) return;
    clearTimeout(this.timer);
    const controller = new AbortController();
    const began = performance.now();
    const done = search(controller.signal).then((hasFinished) => {
      this.investedMs = hasFinished ? this.investedMs + performance.now() - began : 0;
      this.running = undefined;
    });
    this.running = { key, controller, done };
    return done;
  }

  /** Nothing that is running or waiting is wanted any more. */
  release() {
    this.ticket += 1;
    clearTimeout(this.timer);
    const controller = this.running?.controller;
    this.timer = setTimeout(
      () => controller?.abort(),
      this.leastGraceMs && Math.max(this.leastGraceMs, this.investedMs),
    );
  }

  cancel() {
    this.ticket += 1;
    this.running?.controller.abort();
  }
}
