// The API's replies, as far as the console reads them. openapi.json describes them in full.

type Tone = "good" | "warn" | "bad" | "plain";
type Content = Node | string | number | false | null | undefined | Content[];
type Limit = number | "unlimited" | null;

interface Rights {
  name: string;
  realm: string | null;
  readOnly: boolean;
  defaultRealm: string;
}

interface AccountName {
  realm: string;
  name: string;
}

interface Limits {
  maxCalls: Limit;
  callsPerMinute: Limit;
}

interface Account extends AccountName, Limits {
  enabled: boolean;
  schemes: string[];
  aliases: string[];
  sources: string[];
  callerId: string | null;
  contact: string | null;
  warnings?: string[];
}

/** An account, with its realm's default limits and its first numbers. */
interface Profile {
  account: Account;
  defaults: Limits;
  numbers: Listing<{ first: string; last: string }>;
}

interface Listing<T> {
  items: T[];
  next: string | null;
}

interface Match extends AccountName {
  enabled: boolean;
  number?: string | null;
}

interface Matches {
  items: Match[];
  more: boolean;
}

interface Coverage {
  complete: boolean;
  unanswered?: string[];
}

/** What the proxies said. */
interface Answers<T> extends Coverage {
  items: T[];
}

interface Device {
  contact: string;
  address: string;
  source: string;
  expires: string;
  proxy?: string;
}

interface Call {
  callId: string;
  direction: "outgoing" | "incoming";
  state: "ringing" | "answered";
  from: string;
  to: string;
  source: string | null;
  nextHop: string | null;
  started: string;
  answered: string | null;
  proxy?: string;
}

interface Refusal {
  time: string;
  reason: string;
  explanation: string;
  status: number;
  method: string;
  to: string;
  source: string;
  count: number;
  proxy?: string;
}

interface TracedMessage {
  time: string;
  direction: "received" | "sent";
  peer: string;
  callId: string;
  text: string;
  proxy: string;
}

interface Trace extends Answers<TracedMessage> {
  active: boolean;
  until: string | null;
  dropped: number;
}

interface ServerHealth {
  name: string;
  self: boolean;
  state: "ready" | "unready" | "silent" | "stopped";
  problem: string | null;
  started: string;
  seen: string;
  proxies: number;
}

interface Minute {
  time: string;
  calls: number;
  refusals: number;
}

interface ProxyHealth {
  id: string;
  state: "ready" | "starting" | "draining" | "connected" | "absent";
  server: string | null;
  started: string | null;
  listeners: string[];
  registrations: number | null;
  calls: number | null;
  problems: string[];
  minutes: Minute[];
}

interface Certificate {
  kind: "ca" | "server" | "admin" | "bundle" | "proxy";
  holder: string;
  use: string | null;
  expires: string;
  soon: boolean;
}

interface Overview {
  time: string;
  servers: ServerHealth[];
  proxies: ProxyHealth[];
  certificates: Certificate[];
  complete: boolean;
}

/** What a page is given. The signal is aborted when the user leaves it. */
interface Visit {
  rights: Rights;
  query: URLSearchParams;
  signal: AbortSignal;
}
