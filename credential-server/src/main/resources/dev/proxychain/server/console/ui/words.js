export const number = new Intl.NumberFormat("en").format;

/**
 * @param {number} n
 * @param {string} one
 * @param {string} [many]
 */
export const count = (n, one, many = `${one}s`) => `${number(n)} ${n === 1 ? one : many}`;

/** @param {string} text */
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @param {string} identifier as in wrong_password */
export const label = (identifier) => capital(identifier.replaceAll("_", " "));

/** @param {string[]} names */
export function some(names) {
  const shown = names.length > 4 ? [...names.slice(0, 3), `${names.length - 3} more`] : names;
  return new Intl.ListFormat("en").format(shown);
}

/** @param {string} uri */
export const userOf = (uri) => /^(?:sips?:(?=[^@]*@)|tel:)([^@;]+)/i.exec(uri)?.[1] ?? uri;

/** @param {string} endpoint as in udp://192.0.2.7:5060 */
export function splitEndpoint(endpoint) {
  const [, transport = "", address = endpoint] = /^(\w+):\/\/(.*)$/s.exec(endpoint) ?? [];
  return { transport: transport.toUpperCase(), address };
}
