// Every node of the console is made here, and a string only ever becomes a text node.

/** @typedef {Record<string, string | number | boolean | null | undefined | EventListener>} Attributes */

// Controls and direction overrides, with which one name could pass for another.
const INVISIBLE = /(?![\t\n\r])[\p{Cc}\p{Bidi_Control}\u200b\ufeff]/gu;

/** @param {string} text */
export function visible(text) {
  return text.replace(INVISIBLE, (c) => `\\u${c.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/**
 * @param {Content} content
 * @returns {Node[]}
 */
function nodesOf(content) {
  if (Array.isArray(content)) {
    return content.flatMap(nodesOf);
  }
  if (content instanceof Node) {
    return [content];
  }
  return content || content === 0 ? [new Text(visible(`${content}`))] : [];
}

/**
 * @template {HTMLElement | SVGElement} E
 * @param {E} element
 * @param {Attributes} attributes
 * @param {Content} content
 */
function build(element, attributes, content) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") {
      element.addEventListener(name.slice("on".length), value);
    } else if (name.startsWith("--")) {
      element.style.setProperty(name, `${value}`);
    } else if (value !== false && value !== null && value !== undefined) {
      element.setAttribute(name, value === true ? "" : `${value}`);
    }
  }
  element.append(...nodesOf(content));
  return element;
}

/**
 * Makes an element. "onclick" adds a listener, and "--name" sets a CSS property.
 *
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Content[]} content
 */
export function h(tag, attributes, ...content) {
  return build(document.createElement(tag), attributes, content);
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Content[]} content
 */
export function svg(tag, attributes, ...content) {
  return build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, content);
}

/**
 * Replaces an element's content. What has not changed is left alone, and so keeps its selection.
 * The focus moves to the new element of the same "data-key", or else stays nearby.
 *
 * @param {HTMLElement | SVGElement} parent
 * @param {Content[]} content
 */
export function fill(parent, ...content) {
  const nodes = nodesOf(content);
  const focused = parent.contains(document.activeElement) ? document.activeElement : null;
  for (const [index, node] of nodes.entries()) {
    const old = parent.childNodes[index];
    if (!old) {
      parent.append(node);
    } else if (!old.isEqualNode(node)) {
      old.replaceWith(node);
    }
  }
  while (parent.childNodes.length > nodes.length) {
    parent.lastChild?.remove();
  }
  if (focused && !focused.isConnected) {
    const key = focused.getAttribute("data-key");
    const twin = key === null ? null : parent.querySelector(`[data-key="${CSS.escape(key)}"]`);
    const heir = twin ?? parent.closest("[tabindex]");
    if (heir instanceof HTMLElement) {
      heir.focus({ preventScroll: true });
    }
  }
}
