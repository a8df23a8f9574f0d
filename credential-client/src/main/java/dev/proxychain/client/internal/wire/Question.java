package dev.proxychain.client.internal.wire;

import org.jspecify.annotations.Nullable;

/** What an operator asks of a proxy, by way of a credential server. */
public sealed interface Question {
  /** Asks for an {@link Answer.Status}. */
  record Status() implements Question {}

  /** A question that only the proxies of the account's realm may hear. */
  sealed interface OfAccount extends Question {
    String accountId();
  }

  /**
   * Asks for {@link Answer.Registrations}.
   *
   * @param end whether to end them
   */
  record Registrations(String accountId, boolean end) implements OfAccount {}

  /** Ends the registrations that have this Contact, and asks for {@link Answer.Dropped}. */
  record DropDevice(String accountId, String contact) implements OfAccount {}

  /** Asks for {@link Answer.Calls}. */
  record Calls(String accountId) implements OfAccount {}

  /**
   * Ends calls, and asks for them as {@link Answer.Calls}.
   *
   * @param callId null for all
   */
  record EndCalls(String accountId, @Nullable String callId) implements OfAccount {}

  /** Asks for {@link Answer.Refusals}. */
  record Refusals(String accountId) implements OfAccount {}

  /** Asks for an {@link Answer.Trace}. */
  record Trace(String accountId) implements OfAccount {}

  /** Starts a trace, or with 0 stops it. It gets an {@link Answer.Trace} or {@link Answer.Full}. */
  record SetTrace(String accountId, int seconds) implements OfAccount {}
}
