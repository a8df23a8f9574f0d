package dev.proxychain.internal.directory;

import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * One of an account's bindings, as a proxy reports it to a credential server.
 *
 * @param address of record
 * @param source where the phone is reached, as in {@code udp://192.0.2.7:5060}
 */
public record Registration(String address, String contact, String source, long expiresAtMillis) {
  /** A proxy's registrar. */
  public interface Keeper {
    /** Lists an account's registrations, and ends them if told to. It never blocks or fails. */
    CompletableFuture<List<Registration>> registrationsOf(String accountId, boolean end);
  }
}
