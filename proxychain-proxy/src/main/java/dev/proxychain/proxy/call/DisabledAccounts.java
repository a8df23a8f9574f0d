package dev.proxychain.proxy.call;

import dev.proxychain.proxy.locate.Owners;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Ends the calls that an account has made, once it is disabled or removed. Thread-safe. */
public final class DisabledAccounts {
  /** How often to call {@link #checkSome}. */
  public static final Duration INTERVAL = Duration.ofMillis(250);

  // Time to undo a slip, and for a billing system that removes an account and adds it again.
  public static final Duration GRACE = Duration.ofSeconds(10);

  private static final int CHECKS_IN_A_TURN = 256;

  // Only accounts that had a call, which bounds it.
  private final Map<String, Long> dueNanos = new ConcurrentHashMap<>();
  private final CallTable table;
  private final Owners owners;
  private final Duration grace;

  public DisabledAccounts(CallTable table, Owners owners, Duration grace) {
    this.table = table;
    this.owners = owners;
    this.grace = grace;
  }

  public void onChange(String account) {
    if (table.hasCalls(account)) {
      dueNanos.putIfAbsent(account, System.nanoTime() + grace.toNanos());
    }
  }

  public void checkSome() {
    dueNanos.entrySet().stream()
        .filter(due -> System.nanoTime() - due.getValue() >= 0)
        .limit(CHECKS_IN_A_TURN)
        .map(Map.Entry::getKey)
        .toList()
        .forEach(this::check);
  }

  private void check(String account) {
    dueNanos.remove(account);
    var unused =
        owners
            .exists(account)
            .whenComplete(
                (exists, noServer) -> {
                  if (exists == null) {
                    onChange(account);
                  } else if (!exists) {
                    table.of(account).stream()
                        .filter(call -> call.caller.equals(account) && !call.isEmergency())
                        .forEach(call -> call.endSoon(Call.Ending.ACCOUNT_DISABLED));
                  }
                });
  }
}
