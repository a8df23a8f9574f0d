package dev.proxychain.identity.internal.trust;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.proxychain.identity.IdentityFailure.Kind;
import dev.proxychain.identity.TrustListStatus;
import dev.proxychain.identity.internal.task.Refusal;
import dev.proxychain.identity.internal.task.Workers;
import dev.proxychain.identity.internal.trust.ListStore.Copy;
import dev.proxychain.internal.log.Causes;
import java.io.IOException;
import java.net.URI;
import java.security.GeneralSecurityException;
import java.security.cert.X509Certificate;
import java.time.Clock;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One of the policy administrator's lists. Only a newer, genuine copy replaces the one in use. */
final class Subscription<T extends SignedList<T>> {
  /**
   * What all subscriptions share.
   *
   * @param onChange told of each new copy, before anyone who waits for it
   */
  record Context(
      ListSigners signers, ListStore store, Workers workers, Clock clock, Runnable onChange) {}

  private record Held<T>(T list, Copy copy) {}

  private static final long MIN_PAUSE_MILLIS = 1000;
  private static final long RETRY_MILLIS = 30_000;
  private static final int MAX_RENEWAL_SECONDS = 30;
  private static final int MAX_WAITERS = 4096;

  private final TrustListStatus.Kind kind;
  private final URI source;
  private final SignedList.Format<T> format;
  private final Function<URI, CompletableFuture<byte[]>> fetch;
  private final long intervalMillis;
  private final Context context;
  private final Semaphore room = new Semaphore(MAX_WAITERS);
  private volatile @Nullable Held<T> held;
  private volatile @Nullable Throwable problem;
  private volatile @Nullable String notKept;
  private CompletableFuture<?> renewal = completedFuture(null);
  private long lastTryMillis;
  private long pauseMillis;

  Subscription(
      TrustListStatus.Kind kind,
      URI source,
      SignedList.Format<T> format,
      Function<URI, CompletableFuture<byte[]>> fetch,
      Duration interval,
      Context context) {
    this.kind = kind;
    this.source = source;
    this.format = format;
    this.fetch = fetch;
    this.intervalMillis = interval.toMillis();
    this.context = context;
  }

  /** Takes a stored copy if it is genuine. A stale one still bars those older than itself. */
  void restore(Copy copy) {
    try {
      T list = format.read(copy.encoded());
      if (context.signers().atHand(list, copy.signer()) != null) {
        held = new Held<>(list, copy);
      }
    } catch (GeneralSecurityException | RuntimeException e) {
      problem = e;
    }
  }

  /** Drops the copy in use if its signer is no longer trusted. */
  synchronized void verifyAgain() {
    Held<T> now = held;
    if (now != null && context.signers().atHand(now.list(), now.copy().signer()) == null) {
      held = null;
    }
    pauseMillis = 0;
  }

  /** Returns the last good copy, stale or not. */
  @Nullable T last() {
    Held<T> now = held;
    return now == null ? null : now.list();
  }

  @Nullable T current() {
    T list = last();
    return list != null && list.isCurrent(context.clock().instant()) ? list : null;
  }

  /** Returns the current copy, after waiting for a renewal if there is none. */
  CompletableFuture<T> await() {
    T list = current();
    if (list != null) {
      return completedFuture(list);
    }
    if (!room.tryAcquire()) {
      return failedFuture(new Refusal(Kind.UNAVAILABLE, "Too many requests wait for " + source));
    }
    return renew(false)
        .thenCompose(
            done -> {
              room.release();
              T renewed = current();
              return renewed != null ? completedFuture(renewed) : failedFuture(whyNone());
            });
  }

  private Throwable whyNone() {
    Throwable cause = problem;
    return cause != null ? cause : new GeneralSecurityException("it is stale");
  }

  void renewIfDue() {
    var unused = renew(false);
  }

  CompletableFuture<?> renewNow() {
    return renew(true);
  }

  /** Returns the end of the renewal that is under way, which never fails. */
  private CompletableFuture<?> renew(boolean evenIfEarly) {
    var done = new CompletableFuture<Void>();
    synchronized (this) {
      // A clock that was set back must not put the next try off.
      boolean due = Math.abs(context.clock().millis() - lastTryMillis) >= pauseMillis;
      if (!renewal.isDone() || !(due || evenIfEarly)) {
        return renewal;
      }
      renewal = done;
    }
    var unused =
        completedFuture(source)
            .thenCompose(fetch)
            .thenCompose(
                bytes ->
                    context
                        .workers()
                        .submit(() -> format.read(bytes))
                        .thenCompose(list -> judge(list, bytes)))
            .orTimeout(MAX_RENEWAL_SECONDS, TimeUnit.SECONDS)
            .whenComplete(
                (taken, error) -> {
                  schedule(error);
                  done.complete(null);
                });
    return done;
  }

  private CompletableFuture<Void> judge(T list, byte[] encoded) {
    Held<T> before = held;
    List<X509Certificate> lastSigner = before == null ? List.of() : before.copy().signer();
    return context
        .signers()
        .of(list, lastSigner)
        .thenCompose(
            signer ->
                context
                    .workers()
                    .submit(() -> take(list, new Copy(kind, source, encoded, signer))));
  }

  private @Nullable Void take(T list, Copy copy) throws GeneralSecurityException {
    Held<T> before = held;
    if (before != null && list.isOlderThan(before.list())) {
      throw new GeneralSecurityException(
          "it is " + list + ", which is older than " + before.list());
    }
    if (!list.isCurrent(context.clock().instant())) {
      throw new GeneralSecurityException("it went stale at " + list.expires());
    }
    boolean isNew = before == null || !Arrays.equals(before.copy().encoded(), copy.encoded());
    if (isNew) {
      held = new Held<>(list, copy);
      context.onChange().run();
    }
    if (isNew || notKept != null) {
      store(copy);
    }
    return null;
  }

  /** A failure here is no reason to ask the administrator more often. */
  private void store(Copy copy) {
    try {
      context.store().write(copy);
      notKept = null;
    } catch (IOException e) {
      notKept = "it is in use, but cannot be kept for a restart: " + e;
    }
  }

  /** Tries more often as the end nears, since a successor may appear only then. */
  private synchronized void schedule(@Nullable Throwable error) {
    problem = error == null ? null : Causes.unwrap(error);
    lastTryMillis = context.clock().millis();
    T list = current();
    long halfOfWhatIsLeft =
        list == null ? RETRY_MILLIS : (list.expires().toEpochMilli() - lastTryMillis) / 2;
    pauseMillis =
        Math.max(
            MIN_PAUSE_MILLIS,
            Math.min(halfOfWhatIsLeft, error == null ? intervalMillis : RETRY_MILLIS));
  }

  /** Returns whether it has been tried in vain, and was not found to be some CA's own CRL. */
  boolean isMissing() {
    Throwable cause = problem;
    return held == null && cause != null && !(cause instanceof IndirectCrl.Direct);
  }

  TrustListStatus status() {
    return new TrustListStatus(
        kind,
        source,
        Optional.ofNullable(last()).map(SignedList::expires),
        Optional.ofNullable(problem).map(Causes::describe).or(() -> Optional.ofNullable(notKept)));
  }
}
