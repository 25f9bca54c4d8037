// The form for the parameters and the start.

import { keyOfSetup } from "./address.js";
import { byId, element, shorten } from "./dom.js";

/** @type {Setup} */
const DEFAULT_SETUP = { settings: [], isMisere: false, hasGivenStart: false };

export class SettingsForm {
  /** @param {(setup: Setup) => void} onSubmit */
  constructor(onSubmit) {
    /** @type {Map<string, HTMLInputElement | HTMLSelectElement>} By the name that each sets. */
    this.inputs = new Map();
    this.misere = Object.assign(element("input"), { type: "checkbox" });
    this.givenStart = Object.assign(element("input"), { type: "checkbox", name: "given-start" });
    this.offersGivenStart = false;
    this.setup = DEFAULT_SETUP;
    byId("settings").addEventListener("submit", (event) => {
      event.preventDefault();
      onSubmit(this.read());
    });
    byId("settings-reset").addEventListener("click", () => onSubmit(DEFAULT_SETUP));
  }

  /**
   * @param {Setup} setup
   * @param {Description | undefined} description Of the last setup that had one.
   */
  show(setup, description) {
    // The rules have changed under what is being typed.
    const typed =
      keyOfSetup(setup) === keyOfSetup(this.setup) && !byId("settings").hidden ? new Map(this.inputs) : undefined;
    this.setup = setup;
    this.inputs.clear();
    const { parameters = [], fields = [] } = description ?? {};
    const known = new Set(["turn", ...[...parameters, ...fields].map(({ name }) => name)]);
    const others = setup.settings.filter(([name]) => !known.has(name)).map(([name]) => ({ name, type: "", help: "" }));
    const parameterRows = [...parameters, ...others].map((variable) => this.makeRow(variable));
    const startRows = [...fields.map((variable) => this.makeRow(variable)), this.makeTurnRow()];
    for (const [name, input] of this.inputs) input.value = typed?.get(name)?.value ?? input.value;
    this.misere.checked = setup.isMisere;
    this.givenStart.checked = setup.hasGivenStart;
    this.offersGivenStart ||= setup.hasGivenStart;
    if (this.offersGivenStart)
      startRows.unshift(element("label", "check", this.givenStart, "Use the state of --start instead"));
    if (!description?.isScored || setup.isMisere) {
      parameterRows.push(element("label", "check", this.misere, "Misère: swap the winner and the loser"));
    }
    const group = (/** @type {string} */ name, /** @type {HTMLElement[]} */ rows) =>
      rows.length > 0 ? [element("fieldset", "", element("legend", "", name), ...rows)] : [];
    byId("settings-fields").replaceChildren(...group("Parameters", parameterRows), ...group("Start", startRows));
  }

  /** @param {string} name */
  given(name) {
    return this.setup.settings.find(([other]) => other === name)?.[1];
  }

  /**
   * An input that is left empty keeps the game's own value, which may follow from the parameters.
   * @param {Variable} variable
   */
  makeRow({ name, type, help, value }) {
    const input = element("input");
    Object.assign(input, {
      name: `set-${name}`,
      value: this.given(name) ?? "",
      spellcheck: false,
      autocapitalize: "off",
      autocomplete: "off",
    });
    if (this.given(name) === undefined) input.placeholder = shorten(value ?? "", 200);
    // A long value is easier to change than to type again.
    input.addEventListener("focus", () => {
      if (input.value !== "" || this.given(name) !== undefined || value === undefined) return;
      input.value = value;
      input.select();
    });
    input.addEventListener("blur", () => {
      if (input.value === value && this.given(name) === undefined) input.value = "";
    });
    this.inputs.set(name, input);
    return element("label", "", element("code", "", name), input, element("small", "", help || type));
  }

  makeTurnRow() {
    const isSecond = /^(1|second)$/i.test(this.given("turn") ?? "");
    const select = element(
      "select",
      "",
      new Option("first player", ""),
      new Option("second player", "1", isSecond, isSecond),
    );
    select.name = "set-turn";
    this.inputs.set("turn", select);
    return element("label", "", element("code", "", "turn"), select, element("small", "", "who moves first"));
  }

  /** @returns {Setup} */
  read() {
    // A value may use the names before it, so those that were set keep their order.
    const names = new Set([...this.setup.settings.map(([name]) => name), ...this.inputs.keys()]);
    /** @type {Setup["settings"]} */
    const settings = [];
    for (const name of names) {
      const value = this.inputs.get(name)?.value ?? "";
      if (value !== "" || this.given(name) === "") settings.push([name, value]);
    }
    return { settings, isMisere: this.misere.checked, hasGivenStart: this.givenStart.checked };
  }
}
