import { label } from "../ui/words.js";

// Reasons whose own names would mislead on the caller's page.
const TITLES = new Map([
  ["not_registered", "Callee not reachable"],
  ["max_calls", "Too many calls at once"],
  ["calls_per_minute", "Too many calls a minute"],
  ["identity", "Caller identity"],
]);

/** @param {Refusal} refusal */
export const titleOf = ({ reason }) => TITLES.get(reason) ?? label(reason);

/** What a support desk can do about a refusal, by its reason. The proxy itself explains each one. */
export const ADVICE = new Map([
  ["wrong_password", "Type the password into the phone again, or reset it."],
  ["too_many_failures", "Correct the phone's password, and wait a little."],
  ["source_not_allowed", "If the phone has moved, an operator must allow its new address."],
  ["scheme_not_allowed", "Reset the password, and check how the account may sign in."],
  ["wrong_realm", "Correct the realm in the phone, or leave it empty."],
  ["address_not_allowed", "Check the phone's user name, its domain and the number that it shows."],
  ["digest_uri_mismatch", "Turn off the router's SIP ALG, or use TLS."],
  ["credentials_unavailable", "This is not the phone's fault. Check the credential servers."],
  ["next_hop_unavailable", "This is not the phone's fault. Check the PBX or the carrier."],
  ["no_route", "Check the number that was dialled."],
  ["not_registered", "Check the number, and the account or the route that it should reach."],
  ["max_calls", "If the calls were not the user's own, disable the account."],
  ["calls_per_minute", "If the calls were not the user's own, disable the account."],
]);
