package dev.proxychain.client.internal.connection;

import dev.proxychain.client.internal.wire.ToProxy;
import dev.proxychain.client.internal.wire.ToServer;
import dev.proxychain.client.internal.wire.Wire;
import dev.proxychain.internal.credential.Grant;
import dev.proxychain.internal.credential.Query;
import io.netty.channel.EventLoop;
import io.netty.util.NetUtil;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps one connection to whichever server answers. Only the event loop uses it, but for {@link
 * #fetch} and the methods that tell its state.
 */
public final class Link {
  private static final Logger LOG = LoggerFactory.getLogger(Link.class);
  private static final long FIRST_PAUSE_MILLIS = 100;
  private static final long LONGEST_PAUSE_MILLIS = 5_000;

  /** Receives the link's events, on the event loop. */
  public interface Listener {
    /** Returns the first message of a connection in this version of the protocol. */
    ToServer.Greeting greeting(int version);

    void onMessage(ToProxy message);

    /** Adds to a failure what this end knows about it. A TLS alert does not say what was wrong. */
    String explain(String failure);

    /** The link is up, is down, or has lost its connection. */
    void onStateChange();
  }

  private enum State {
    /** Not every server has been tried yet, so queries wait. */
    SEEKING,
    UP,
    /** Every server has failed, so queries fail at once, while the servers are tried again. */
    DOWN,
    CLOSED
  }

  private final List<InetSocketAddress> servers;
  private final Dialer dialer;
  private final Duration timeout;
  private final EventLoop loop;
  private final Listener listener;
  private final OpenQueries queries;
  // The last failure of each server, which is logged only when it is news.
  private final Map<String, String> causes = new LinkedHashMap<>();

  private volatile State state = State.SEEKING;
  private volatile boolean revoked;
  private volatile int version = Wire.VERSION;
  private volatile String problem = "No credential server has answered yet";
  private @Nullable Connection connection;
  private int turn;
  private int triesLeft;
  private long pauseMillis = FIRST_PAUSE_MILLIS;
  private long upSinceNanos;

  public Link(
      List<InetSocketAddress> servers,
      Dialer dialer,
      Duration timeout,
      EventLoop loop,
      Listener listener) {
    this.servers = servers;
    this.dialer = dialer;
    this.timeout = timeout;
    this.loop = loop;
    this.listener = listener;
    this.queries = new OpenQueries(timeout);
    this.triesLeft = servers.size();
  }

  public boolean isUp() {
    return state == State.UP;
  }

  public boolean isDown() {
    State now = state;
    return now == State.DOWN || now == State.CLOSED;
  }

  public boolean isRevoked() {
    return revoked;
  }

  /** Returns whether the last server to be tried knows only one realm. */
  public boolean speaksFirstVersion() {
    return version == Wire.FIRST_VERSION;
  }

  /** Returns why the link is not up. */
  public IOException failure() {
    return new IOException(problem);
  }

  public OpenQueries queries() {
    return queries;
  }

  /** Asks from any thread. Queries that gather while the event loop is busy go as one batch. */
  public CompletableFuture<Grant> fetch(Query query) {
    CompletableFuture<Grant> result = queries.add(query);
    if (queries.takeWakeUp()) {
      try {
        loop.execute(this::flush);
      } catch (RejectedExecutionException e) {
        queries.failUnseen(failure());
      }
    }
    return result;
  }

  private void flush() {
    queries.collect();
    if (isUp()) {
      queries.sendUnsent(this::send);
    } else if (isDown()) {
      queries.failAll(this::failure);
    }
  }

  public void send(ToServer message) {
    if (connection != null) {
      connection.send(message);
    }
  }

  public void dial() {
    dial(Wire.VERSION);
  }

  private void dial(int offered) {
    if (state != State.CLOSED) {
      version = offered;
      connection = new Connection(new Events(), timeout);
      dialer.dial(server(), turn / servers.size(), connection);
    }
  }

  private InetSocketAddress server() {
    return servers.get(Math.floorMod(turn, servers.size()));
  }

  private String serverName() {
    return NetUtil.toSocketAddressString(server().getHostString(), server().getPort());
  }

  /** Sends heartbeats and applies the time-outs. */
  public void tick() {
    if (connection != null) {
      connection.tick();
    }
    if (queries.expire() && connection != null) {
      connection.giveUp("it leaves queries unanswered");
    }
  }

  public void close() {
    problem = "The credential client is closed";
    enter(State.CLOSED);
    if (connection != null) {
      connection.end(problem);
    }
  }

  private void enter(State next) {
    state = next;
    listener.onStateChange();
    flush();
  }

  private void onReady() {
    LOG.info(
        "Connected to the credential server at {}{}",
        serverName(),
        speaksFirstVersion() ? ", which is older and serves one realm" : "");
    causes.clear();
    revoked = false;
    upSinceNanos = System.nanoTime();
    enter(State.UP);
  }

  private void note(String seen) {
    String cause = listener.explain(seen);
    if (!cause.equals(causes.put(serverName(), cause))) {
      LOG.warn("No connection to the credential server at {}: {}", serverName(), cause);
    }
    problem =
        causes.entrySet().stream()
            .map(server -> server.getKey() + ": " + server.getValue())
            .collect(Collectors.joining("; ", "No credential server answers (", ")"));
  }

  private void tryNext(boolean silent) {
    boolean wasUp = isUp();
    // A server that drops every connection soon after it is made gets no quicker retries.
    boolean wasSteady = wasUp && System.nanoTime() - upSinceNanos > timeout.toNanos();
    if (wasSteady) {
      pauseMillis = FIRST_PAUSE_MILLIS;
    }
    triesLeft = wasUp && !silent ? servers.size() : (wasUp ? servers.size() : triesLeft) - 1;
    boolean roundIsOver = triesLeft == 0;
    turn++;
    if (roundIsOver) {
      triesLeft = servers.size();
      if (state != State.DOWN) {
        LOG.error("{}. Cached and backup credentials serve until one does.", problem);
      }
      enter(State.DOWN);
    } else if (wasUp) {
      enter(State.SEEKING);
    }
    long pause = roundIsOver || (wasUp && !wasSteady) ? nextPause() : 0;
    var unused = loop.schedule(() -> dial(), pause, TimeUnit.MILLISECONDS);
  }

  // Random within its upper half, so that proxies that lost a server together return apart.
  private long nextPause() {
    long pause = pauseMillis;
    pauseMillis = Math.min(LONGEST_PAUSE_MILLIS, 2 * pause);
    return ThreadLocalRandom.current().nextLong(pause / 2, pause);
  }

  private final class Events implements Connection.Owner {
    private ToProxy.@Nullable Reason refused;

    @Override
    public ToServer.Greeting greeting() {
      return listener.greeting(version);
    }

    @Override
    public void onMessage(ToProxy message) {
      if (message instanceof ToProxy.Grants grants) {
        queries.answer(grants);
      } else if (message instanceof ToProxy.Failed failed) {
        queries.fail(failed);
      } else {
        listener.onMessage(message);
      }
      if (message instanceof ToProxy.Ready) {
        onReady();
      } else if (message instanceof ToProxy.Refusal refusal) {
        refused = refusal.reason();
      }
    }

    @Override
    public void onEnd(String cause, boolean silent) {
      connection = null;
      // A loop that is shutting down refuses a dial that was queued ahead of close().
      if (state == State.CLOSED || loop.isShuttingDown()) {
        return;
      }
      if (refused == ToProxy.Reason.VERSION && !speaksFirstVersion() && !isUp()) {
        dial(Wire.FIRST_VERSION);
        return;
      }
      note(cause);
      revoked |= refused == ToProxy.Reason.REVOKED;
      queries.markUnsent();
      tryNext(silent);
    }
  }
}
