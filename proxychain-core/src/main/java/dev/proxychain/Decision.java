package dev.proxychain;

import dev.proxychain.internal.bytes.Bytes16;
import dev.proxychain.internal.credential.CachedAccount;
import dev.proxychain.internal.credential.CredentialCache;
import dev.proxychain.internal.credential.CredentialCache.Mode;
import dev.proxychain.internal.credential.Leases;
import dev.proxychain.internal.directory.DirectoryEntry;
import dev.proxychain.internal.directory.Realms;
import dev.proxychain.internal.sip.AccountIds;
import dev.proxychain.internal.sip.AuthHeader;
import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.internal.table.FairShare;
import dev.proxychain.internal.table.Retransmissions;
import dev.proxychain.internal.table.Weighed;
import dev.proxychain.internal.verify.Check;
import dev.proxychain.internal.verify.Claim;
import dev.proxychain.internal.verify.InboundRequest;
import dev.proxychain.internal.verify.Throttle;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import org.jspecify.annotations.Nullable;

/**
 * Authenticates one request, by the steps that every scheme shares. One thread at a time works on
 * it, first the caller's and then, after each fetch, the executor's.
 */
final class Decision {
  // A fetched chain can be spent or revoked before this request's turn, but not for ever.
  private static final int MAX_FETCHES = 8;

  // One answer for a wrong secret and for an unknown or disabled user, so that names stay secret.
  private static final Verdict FORBIDDEN = new Verdict.Refused(403, "Forbidden");
  private static final Verdict THROTTLED = new Verdict.Refused(403, "Too Many Failed Logins");

  private final Authenticator server;
  private final InboundRequest inbound;
  private final Arrival arrival;
  private final Executor executor;
  private final Claim claim;
  private final VerdictReporter reporter;
  private final Throttle.Login login;
  private final CompletableFuture<Verdict> verdict = new CompletableFuture<>();

  private @Nullable Bytes16 fingerprint;
  private boolean retransmission;
  private RefusalReason wrongBecause = RefusalReason.WRONG_PASSWORD;
  private int fetches;
  private int places;

  private Decision(
      Authenticator server,
      InboundRequest inbound,
      Arrival arrival,
      Executor executor,
      Claim claim,
      VerdictReporter reporter) {
    this.server = server;
    this.inbound = inbound;
    this.arrival = arrival;
    this.executor = executor;
    this.claim = claim;
    this.reporter = reporter;
    reporter.scheme = claim.scheme();
    reporter.accountId = claim.accountId();
    boolean forgeable = arrival.datagram != null && !claim.provesSource();
    this.login = server.throttle.login(claim.accountId(), inbound.source(), forgeable);
  }

  static CompletableFuture<Verdict> start(
      Authenticator server, RequestView request, Arrival arrival, Executor executor) {
    var reporter = new VerdictReporter(server, request, arrival);
    Verdict immediate;
    try {
      long now = server.clock.millis();
      Leases leases = server.cache.leases();
      InboundRequest inbound =
          InboundRequest.read(
              request, arrival.source, server.claims.realms(), arrival.realm, server.realmChooser);
      reporter.realm = inbound.realm().name();
      Claim claim = server.claims.find(inbound, leases, now);
      if (claim != null) {
        var decision = new Decision(server, inbound, arrival, executor, claim, reporter);
        decision.guarded(decision::begin);
        return decision.verdict;
      }
      Check check = server.claims.whenNone(inbound, leases, now);
      immediate =
          check instanceof Check.Challenged challenged
              ? reporter.report(
                  challenge(server, inbound, challenged), server.claims.whyNone(inbound))
              : rejection(server, inbound, check, reporter);
    } catch (MalformedException e) {
      immediate = reporter.refuse(new Verdict.Refused(400, e.problem()), RefusalReason.MALFORMED);
    } catch (RuntimeException e) {
      immediate = reporter.unavailable(RefusalReason.INTERNAL_ERROR, e);
    }
    return CompletableFuture.completedFuture(immediate);
  }

  /** Decides on a request from the address of a trunk that has no secret. */
  static Verdict byAddress(
      Authenticator server, DirectoryEntry.Trunk trunk, RequestView request, Arrival arrival)
      throws MalformedException {
    Realms realms = server.claims.realms();
    InboundRequest inbound =
        InboundRequest.read(request, arrival.source, realms, realms.of(trunk.accountId()), null);
    var reporter = new VerdictReporter(server, request, arrival);
    reporter.realm = inbound.realm().name();
    reporter.accountId = trunk.accountId();
    return reporter.entitlement(
        Entitlement.verdict(server, inbound, arrival, CachedAccount.of(trunk), null, false));
  }

  private void begin() {
    Check early = claim.checkWithoutAccount();
    if (early != null && !wasAcceptedBefore()) {
      finish(rejection(server, inbound, early, reporter));
      return;
    }
    CachedAccount cached =
        server.cache.mode() == Mode.EVERY_REQUEST ? null : server.cache.find(claim.accountId());
    if (cached == null) {
      fetch(null, false);
    } else {
      evaluate(cached);
    }
  }

  private void evaluate(CachedAccount account) {
    if (account.isRevoked()) {
      fetch(null, false);
      return;
    }
    long now = server.clock.millis();
    // The throttle is checked again, since many guesses may have waited for one fetch.
    if (isThrottled(now)) {
      finish(throttled());
      return;
    }
    // From outside the account's sources, the right password is refused as a wrong one is.
    Check check =
        account.profile().allowsSource(inbound.source().getAddress())
            ? checkOnce(account, now)
            : new Check.Wrong(RefusalReason.SOURCE_NOT_ALLOWED);
    if (check instanceof Check.Proven) {
      finish(admit(account));
    } else if (check instanceof Check.Lacking) {
      fetch(account, false);
    } else if (check instanceof Check.Wrong wrong) {
      wrongBecause = whyWrong(account, wrong);
      if (fetches == 0 && server.cache.mayRecheck(account)) {
        // The secret may be right after all, if a revocation was missed.
        fetch(account, true);
      } else {
        finish(failedLogin(now));
      }
    } else {
      if (claim.scheme() == Scheme.PROXYCHAIN) {
        login.trustPort();
      }
      finish(rejection(server, inbound, check, reporter));
    }
  }

  private static RefusalReason whyWrong(CachedAccount account, Check.Wrong wrong) {
    if (account.exists()) {
      return wrong.reason();
    }
    return account.isTaken() ? RefusalReason.ACCOUNT_DISABLED : RefusalReason.UNKNOWN_USER;
  }

  /** Looks up, checks and records a datagram in one step, so that a retransmission waits for it. */
  private Check checkOnce(CachedAccount account, long now) {
    Bytes16 print = fingerprint();
    if (print == null) {
      return claim.check(account, now);
    }
    Retransmissions.Stripe stripe = server.retransmissions.stripeOf(print);
    synchronized (stripe) {
      if (account.exists() && stripe.contains(print, now)) {
        retransmission = true;
        return Check.PROVEN;
      }
      Check check = claim.check(account, now);
      if (check instanceof Check.Proven) {
        stripe.add(print, now);
      }
      return check;
    }
  }

  private boolean wasAcceptedBefore() {
    Bytes16 print = fingerprint();
    if (print == null) {
      return false;
    }
    Retransmissions.Stripe stripe = server.retransmissions.stripeOf(print);
    synchronized (stripe) {
      return stripe.contains(print, server.clock.millis());
    }
  }

  private @Nullable Bytes16 fingerprint() {
    if (fingerprint == null && arrival.datagram != null) {
      fingerprint =
          server.retransmissions.fingerprint(
              claim.accountId(), arrival.datagram.get(), inbound.source());
    }
    return fingerprint;
  }

  private Verdict admit(CachedAccount account) {
    login.trustPort();
    if (claim.scheme() == Scheme.PROXYCHAIN) {
      server.cache.prefetchIfLow(account);
    }
    return reporter.entitlement(
        Entitlement.verdict(server, inbound, arrival, account, claim.scheme(), retransmission));
  }

  private boolean isThrottled(long now) {
    return login.isBlocked(now) && !isNoGuess(now);
  }

  private boolean isNoGuess(long now) {
    CachedAccount cached = server.cache.find(claim.accountId());
    return (cached != null && claim.fitsLiveChain(cached, now)) || wasAcceptedBefore();
  }

  private Verdict failedLogin(long now) {
    login.countFailure(now);
    if (fetches > 0) {
      login.countWastedFetch(now);
    }
    if (claim.provesSource()) {
      server.listener.onFailedLogin(
          new FailedLogin(inbound.source(), AccountIds.describe(claim.accountId())));
    }
    return reporter.refuse(FORBIDDEN, wrongBecause);
  }

  /**
   * Fetches the user's credentials and evaluates again.
   *
   * @param recheck whether the claim was wrong by what is cached, which stands if the fetch fails
   */
  private void fetch(@Nullable CachedAccount cached, boolean recheck) {
    long now = server.clock.millis();
    // A top-up supplies what a cached account lacks, so a sender cannot cause it again and again.
    boolean topUp = cached != null && !recheck;
    if (isThrottled(now)) {
      finish(throttled());
    } else if (fetches == MAX_FETCHES
        || (!topUp && login.isFetchBlocked(now) && !isNoGuess(now))
        || !server.waitingRoom.hasRoom(party(), Authenticator.MAX_WAITING)) {
      finish(withoutFetch(cached, recheck, null));
    } else {
      server.waitingRoom.add(party(), places());
      if (fetches++ == 0) {
        server.cache.countWait();
      }
      askIssuer(cached, recheck);
    }
  }

  // Shares go by source address, since the name that a request claims is not proved yet.
  private int party() {
    return FairShare.partyOf(inbound.source().getAddress());
  }

  private int places() {
    if (places == 0) {
      long bytes = inbound.request() instanceof Weighed request ? request.heapBytes() : 0;
      places = 1 + (int) (bytes / Authenticator.BYTES_PER_PLACE);
    }
    return places;
  }

  private void askIssuer(@Nullable CachedAccount cached, boolean recheck) {
    CredentialCache cache = server.cache;
    int generation = cache.generation();
    CompletableFuture<CachedAccount> fetch =
        cache.mode() == Mode.EVERY_REQUEST && claim.scheme() == Scheme.DIGEST
            ? cache.fetchUncached(claim.accountId())
            : cache.fetch(claim.accountId());
    Executor resume = fetch.isDone() ? Runnable::run : executor;
    var unused =
        fetch.whenComplete(
            (account, failure) -> {
              server.waitingRoom.add(party(), -places());
              Runnable next =
                  () -> {
                    if (cache.generation() != generation) {
                      fetch(null, false);
                    } else if (account != null) {
                      evaluate(account);
                    } else {
                      finish(withoutFetch(cached, recheck, failure));
                    }
                  };
              guarded(() -> resume.execute(() -> guarded(next)));
            });
  }

  private Verdict withoutFetch(
      @Nullable CachedAccount cached, boolean recheck, @Nullable Throwable failure) {
    long now = server.clock.millis();
    if (recheck) {
      return failedLogin(now);
    }
    Check fallback = cached == null || cached.isRevoked() ? null : claim.fallback(cached, now);
    if (fallback != null) {
      return rejection(server, inbound, fallback, reporter);
    }
    return reporter.unavailable(
        failure == null ? RefusalReason.OVERLOADED : RefusalReason.CREDENTIALS_UNAVAILABLE,
        failure);
  }

  private void guarded(Runnable step) {
    try {
      step.run();
    } catch (RejectedExecutionException e) {
      finish(reporter.unavailable(RefusalReason.OVERLOADED, e));
    } catch (RuntimeException e) {
      finish(reporter.unavailable(RefusalReason.INTERNAL_ERROR, e));
    }
  }

  private void finish(Verdict result) {
    verdict.complete(result);
  }

  private Verdict throttled() {
    return reporter.refuse(THROTTLED, RefusalReason.TOO_MANY_FAILURES);
  }

  private static Verdict rejection(
      Authenticator server, InboundRequest inbound, Check check, VerdictReporter reporter) {
    if (check instanceof Check.Challenged challenged) {
      return reporter.report(challenge(server, inbound, challenged), null);
    }
    return check instanceof Check.Refused refused
        ? reporter.refuse(new Verdict.Refused(403, refused.phrase()), refused.reason())
        : reporter.unavailable(RefusalReason.CREDENTIALS_UNAVAILABLE, null);
  }

  private static Verdict challenge(
      Authenticator server, InboundRequest inbound, Check.Challenged check) {
    boolean asProxy =
        server.role == Authenticator.Role.PROXY
            || (server.role == Authenticator.Role.PROXY_AND_REGISTRAR && !inbound.isRegister());
    String name = asProxy ? AuthHeader.PROXY_AUTHENTICATE : AuthHeader.WWW_AUTHENTICATE;
    Header[] headers = new Header[check.challenges().size()];
    Arrays.setAll(headers, n -> new Header(name, check.challenges().get(n)));
    return new Verdict.Challenge(asProxy ? 407 : 401, List.of(headers));
  }
}
