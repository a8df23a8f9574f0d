package dev.proxychain.client.internal.wire;

import dev.proxychain.internal.directory.Registration;
import dev.proxychain.internal.support.CallReport;
import dev.proxychain.internal.support.ProxyStatus;
import dev.proxychain.internal.support.RefusalReport;
import dev.proxychain.internal.support.TraceReport;
import java.util.List;

/** What a proxy says to a {@link Question}. */
public sealed interface Answer {
  /** It cannot say: it is an application that keeps no such record, or it failed. */
  record None() implements Answer {}

  /** Its health. */
  record Status(ProxyStatus status) implements Answer {}

  /** An account's bindings. */
  record Registrations(List<Registration> items) implements Answer {}

  /** How many bindings it has ended. */
  record Dropped(int count) implements Answer {}

  /** An account's calls. */
  record Calls(List<CallReport> items) implements Answer {}

  /** An account's latest refusals. */
  record Refusals(List<RefusalReport> items) implements Answer {}

  /** An account's latest trace. */
  record Trace(TraceReport report) implements Answer {}

  /** It traces too many accounts to trace another. */
  record Full() implements Answer {}
}
