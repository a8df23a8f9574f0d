package dev.proxychain.internal.support;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A proxy's answers to an operator's questions. Any thread may ask, and no method blocks. */
public interface SupportDesk {
  /** The most items in one list. */
  int MAX_ITEMS = 256;

  /** The longest trace, in seconds. */
  int MAX_TRACE_SECONDS = 1_800;

  ProxyStatus status();

  /** Returns the calls that the account has made or received, oldest first. */
  List<CallReport> calls(String accountId);

  /**
   * Ends calls of the account with a BYE to each side, or cancels them if they still ring.
   *
   * @param callId null for all of them
   * @return those that it ends
   */
  List<CallReport> endCalls(String accountId, @Nullable String callId);

  /** Ends the account's registrations that have this Contact, and returns how many. */
  int dropDevice(String accountId, String contact);

  /** Returns the latest refusals of requests in the account's name, newest first. */
  List<RefusalReport> refusals(String accountId);

  /**
   * Starts a new trace of the account's messages, or with 0 stops it and keeps what it has.
   *
   * @return false if too many accounts are being traced
   */
  boolean trace(String accountId, int seconds);

  TraceReport traced(String accountId);
}
