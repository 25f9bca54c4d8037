/** Why a question has no answer. */
export class Failure extends Error {
  /**
   * @param {string} reason An ErrorReason of error.proto, without its prefix, or "DISCONNECTED".
   * @param {string} message
   */
  constructor(reason, message) {
    super(message);
    this.reason = reason;
  }

  /** @param {unknown} thrown */
  static from(thrown) {
    return thrown instanceof Failure ? thrown : new Failure("INTERNAL", String(thrown));
  }
}
