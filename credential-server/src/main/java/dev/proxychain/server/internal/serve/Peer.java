package dev.proxychain.server.internal.serve;

import static java.util.Objects.requireNonNull;

import dev.proxychain.client.internal.bundle.Bundle;
import dev.proxychain.client.internal.wire.ToProxy;
import dev.proxychain.client.internal.wire.Wire;
import dev.proxychain.internal.digest.Lease;
import dev.proxychain.internal.sip.AccountIds;
import dev.proxychain.internal.sip.Syntax;
import dev.proxychain.server.internal.account.StoredAccount;
import dev.proxychain.server.internal.pki.Certificates;
import dev.proxychain.server.internal.proxy.LeaseStore;
import dev.proxychain.server.internal.proxy.Proxies;
import dev.proxychain.server.internal.proxy.Scope;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFutureListener;
import java.security.cert.X509Certificate;
import java.time.Clock;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A connected proxy: who its certificate says it is, what it may have, and how to reach it. */
// A write that fails closes the channel, through the pipeline's exception handler.
@SuppressWarnings("FutureReturnValueIgnored")
final class Peer {
  private static final Logger log = LoggerFactory.getLogger(Peer.class);
  private static final int GOODBYE_SECONDS = 1;

  private final Channel channel;
  private final X509Certificate certificate;
  private final String name;
  private final ServerMetrics metrics;
  private final AtomicInteger openQueries = new AtomicInteger();
  private final AtomicBoolean refused = new AtomicBoolean();
  private volatile @Nullable Scope scope;
  private volatile int version;
  private volatile List<Lease> leases = List.of();

  Peer(Channel channel, X509Certificate certificate, ServerMetrics metrics) {
    this.metrics = metrics;
    this.channel = channel;
    this.certificate = certificate;
    this.name = Bundle.nameIn(certificate);
  }

  String name() {
    return name;
  }

  Executor eventLoop() {
    return channel.eventLoop();
  }

  AtomicInteger openQueries() {
    return openQueries;
  }

  boolean isOpen() {
    return channel.isActive() && !refused.get();
  }

  /** Reads from the database what the proxy may have, and refuses it if that is nothing. */
  boolean checkStanding(Proxies proxies) {
    switch (proxies.statusOf(certificate)) {
      case REVOKED -> refuse(ToProxy.Reason.REVOKED, "The proxy " + name + " is revoked.");
      case UNKNOWN ->
          refuse(
              ToProxy.Reason.REJECTED,
              "The database has no record of this bundle. Make a new one with 'proxy add' or"
                  + " 'proxy renew'.");
      case VALID -> scope = proxies.scopeOf(proxies.require(name));
    }
    return isOpen();
  }

  /** Refuses the proxy if its certificate has expired since the handshake. */
  boolean checkCertificate(Clock clock) {
    if (clock.instant().isAfter(Certificates.expiry(certificate))) {
      refuse(ToProxy.Reason.REJECTED, "Its certificate has expired. Run 'proxy renew'.");
    }
    return isOpen();
  }

  boolean isHomeOf(StoredAccount account) {
    return account.homeProxies().contains(name);
  }

  /** Returns what it may hold, once {@link #checkStanding} has admitted it. */
  Scope scope() {
    return requireNonNull(scope);
  }

  void speak(int version) {
    this.version = version;
  }

  /** Returns whether it is a proxy that knows one realm, and neither numbers nor trunks. */
  boolean speaksFirstVersion() {
    return version == Wire.FIRST_VERSION;
  }

  /** Returns whether it may hear of this account. */
  boolean knowsRealmOf(String accountId) {
    return scope().hasRealmOf(accountId)
        && (!speaksFirstVersion() || AccountIds.isInDefaultRealm(accountId));
  }

  void setLeases(List<Lease> leases) {
    this.leases = leases;
  }

  /** Returns its leases, from the database if it names one that another server may have drawn. */
  List<Lease> leases(Stream<Integer> named, LeaseStore store) {
    List<Lease> known = leases;
    int newest = known.isEmpty() ? 0 : known.get(known.size() - 1).id();
    return named.anyMatch(id -> id > newest) ? store.unexpired(name) : known;
  }

  /** Sends the message, unless the proxy has been refused. Any thread may call this. */
  void send(ToProxy message) {
    if (isOpen()) {
      channel.writeAndFlush(message).addListener(ChannelFutureListener.FIRE_EXCEPTION_ON_FAILURE);
    }
  }

  /** Runs on the event loop once all that was sent has reached the socket, or cannot. */
  void afterSending(Runnable next) {
    channel.writeAndFlush(Unpooled.EMPTY_BUFFER).addListener(written -> next.run());
  }

  /** Says why, and closes the connection whether or not the proxy reads that. */
  void refuse(ToProxy.Reason reason, String detail) {
    if (channel.isActive() && !refused.getAndSet(true)) {
      metrics.refused(reason);
      log.info(
          "Disconnecting the proxy {} ({}): {}", name, Syntax.lowerCase(reason.name()), detail);
      channel
          .writeAndFlush(new ToProxy.Refusal(reason, detail))
          .addListener(ChannelFutureListener.CLOSE);
      channel.eventLoop().schedule(() -> channel.close(), GOODBYE_SECONDS, TimeUnit.SECONDS);
    }
  }
}
