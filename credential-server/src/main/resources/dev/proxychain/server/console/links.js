// The console's pages. All that names one is in the fragment, which a browser sends nowhere.

export const OVERVIEW = "#/";

/** @param {string} q */
export const searchLink = (q) => (q ? `#/accounts?${new URLSearchParams({ q })}` : "#/accounts");

/** @param {AccountName} account */
export const accountLink = ({ realm, name }) => `#/account?${new URLSearchParams({ realm, name })}`;

export function currentPlace() {
  const [path = "", ...query] = location.hash.replace(/^#\/?/, "").split("?");
  return { path, query: new URLSearchParams(query.join("?")) };
}
