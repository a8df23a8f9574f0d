package dev.proxychain.internal.verify;

import dev.proxychain.RefusalReason;
import java.util.List;

/** The result of checking a request's credentials. */
public sealed interface Check {
  Check PROVEN = new Proven();
  Check WRONG = new Wrong(RefusalReason.WRONG_PASSWORD);
  Check SCHEME_NOT_ALLOWED = new Wrong(RefusalReason.SCHEME_NOT_ALLOWED);
  Check LACKING = new Lacking();

  /** The sender knows the secret, and the token that showed it is now spent. */
  record Proven() implements Check {}

  /** A failed login. No token is spent. */
  record Wrong(RefusalReason reason) implements Check {}

  /** The proxy lacks the credential that it needs to tell. */
  record Lacking() implements Check {}

  /** The sender should try again, with these header values. */
  record Challenged(List<String> challenges) implements Check {}

  /** Unacceptable whatever the secret, so not a failed login. */
  record Refused(RefusalReason reason, String phrase) implements Check {}
}
