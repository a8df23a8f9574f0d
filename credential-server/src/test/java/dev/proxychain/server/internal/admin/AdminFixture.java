package dev.proxychain.server.internal.admin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.proxychain.internal.sip.AccountIds;
import dev.proxychain.server.internal.account.StoredAccount;
import dev.proxychain.server.internal.change.Refusal;
import dev.proxychain.server.testing.HomeFixture;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Function;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.BeforeEach;

/** A deployment with two more realms, each with an account named 100. */
abstract class AdminFixture extends HomeFixture {
  static final String ACME = "acme.example";
  static final String ZETA = "Zeta.example";

  Admin admin;

  @BeforeEach
  final void addRealms() {
    admin = server.admin();
    for (String realm : List.of(ACME, ZETA)) {
      admin.realms().create(realm, RealmFields.NONE);
      admin.users().create(realm, "100", password());
    }
  }

  static UserFields password() {
    return new UserFields().password("hush");
  }

  final StoredAccount stored(String realm, String name) {
    String id = AccountIds.of(name, home.realms().idOf(realm));
    return accounts.find(List.of(id)).get(id);
  }

  /** Returns the kind and the name of each change that the work announces. */
  final List<String> announcedBy(Runnable work) {
    long before = home.changes().head();
    work.run();
    return home.changes().after(before, 10_000).orElseThrow().stream()
        .map(change -> (change.kind() + " " + AccountIds.describe(change.name())).strip())
        .toList();
  }

  static <T> List<T> all(Function<PageRequest, Page<T>> list) {
    List<T> items = new ArrayList<>();
    PageRequest.forEach(list, items::add);
    return items;
  }

  static void assertRefused(ThrowingCallable work, Refusal.Kind kind, String field, String reason) {
    assertThatThrownBy(work)
        .hasMessageContaining(reason)
        .isInstanceOfSatisfying(
            Refusal.class,
            refusal ->
                assertThat(refusal.kind() + " " + refusal.field()).isEqualTo(kind + " " + field));
  }

  /** Starts them all at once, and returns how many were not refused. */
  static int winnersOf(Runnable... rivals) throws Exception {
    var start = new CyclicBarrier(rivals.length);
    List<Callable<Boolean>> tries = new ArrayList<>();
    for (Runnable rival : rivals) {
      tries.add(
          () -> {
            start.await();
            try {
              rival.run();
              return true;
            } catch (Refusal lost) {
              return false;
            }
          });
    }
    ExecutorService threads = Executors.newFixedThreadPool(rivals.length);
    try {
      int winners = 0;
      for (Future<Boolean> outcome : threads.invokeAll(tries)) {
        winners += outcome.get() ? 1 : 0;
      }
      return winners;
    } finally {
      threads.shutdown();
    }
  }
}
