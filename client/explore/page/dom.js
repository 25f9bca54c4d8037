// Text reaches the document only as text nodes.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
export function element(tag, className = "", ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

/**
 * @param {string} className
 * @param {() => void} onClick
 * @param {(Node | string)[]} children
 */
export function button(className, onClick, ...children) {
  const made = element("button", className, ...children);
  made.type = "button";
  made.addEventListener("click", onClick);
  return made;
}

/** @param {number} milliseconds */
export function wait(milliseconds) {
  return new Promise((resume) => setTimeout(resume, milliseconds));
}

/** @param {string} id */
export function byId(id) {
  return byIdOfType(id, HTMLElement);
}

/**
 * @template {HTMLElement} Type
 * @param {string} id
 * @param {new () => Type} type
 */
export function byIdOfType(id, type) {
  const found = document.getElementById(id);
  if (found instanceof type) return found;
  throw new Error(`the page has no ${type.name} called ${id}`);
}

/**
 * Hides the element if there is no text.
 * @param {string} id
 * @param {string} text
 */
export function showText(id, text) {
  byId(id).textContent = text;
  byId(id).hidden = text === "";
}

/**
 * Calls `show` while a mouse is over the element or the keyboard's focus is on it, and then `hide`.
 * @param {HTMLElement} target
 * @param {() => void} show
 * @param {() => void} hide
 */
export function onPointing(target, show, hide) {
  // Not on entering, which also happens when a new element comes under a mouse that is at rest.
  let isShown = false;
  target.addEventListener("pointermove", (event) => {
    if (event.pointerType === "touch" || isShown) return;
    isShown = true;
    show();
  });
  target.addEventListener("pointerleave", () => {
    if (isShown) hide();
    isShown = false;
  });
  target.addEventListener("focus", () => target.matches(":focus-visible") && show());
  target.addEventListener("blur", hide);
}

/**
 * One line of at most `most` characters, in which control characters can be seen.
 * @param {string} text
 */
export function shorten(text, most = 60) {
  const plain = visible(text.slice(0, most + 1).replaceAll("\n", " "));
  return plain.length > most ? `${plain.slice(0, most - 1)}…` : plain;
}

/**
 * With escapes for the control characters, but for tabs and line breaks, and for the marks that
 * reorder text.
 * @param {string} text
 */
export function visible(text) {
  return text.replace(
    /[^\P{Cc}\t\n]|[\u202a-\u202e\u2066-\u2069]/gu,
    (character) => `\\u{${character.charCodeAt(0).toString(16)}}`,
  );
}
