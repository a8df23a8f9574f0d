package dev.proxychain.examples.demo;

import dev.proxychain.ClientAuthenticator;
import dev.proxychain.examples.phone.Call;
import dev.proxychain.examples.phone.Outcome;
import dev.proxychain.examples.phone.Phone;
import dev.proxychain.examples.phone.ProxyAddress;
import dev.proxychain.runtime.file.FileErrors;
import dev.proxychain.runtime.file.OwnerOnly;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.text.ParseException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Locale;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import javax.sip.SipException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What the scenes share: the transcript, the phones, and all that must be cleaned up. */
final class Stage implements AutoCloseable {
  static final String HOST = "127.0.0.1";
  static final Duration PATIENCE = Duration.ofSeconds(40);

  private static final Logger LOG = LoggerFactory.getLogger(Stage.class);

  final Transcript transcript = new Transcript();
  final String password = UUID.randomUUID().toString();
  private final BlockingQueue<Call> answered = new LinkedBlockingQueue<>();
  private final Deque<AutoCloseable> parts = new ArrayDeque<>();

  /** Returns the part, which will be closed before those that were added earlier. */
  synchronized <T extends AutoCloseable> T own(T part) {
    parts.push(part);
    return part;
  }

  Path temporaryFolder() throws IOException {
    Path folder = Files.createTempDirectory("proxychain-demo");
    own(() -> OwnerOnly.deleteTree(folder));
    return folder;
  }

  /** Starts a phone whose user is the party's name in lower case. */
  Phone phone(String party, String realm, String peer, InetSocketAddress proxy)
      throws IOException, SipException, ParseException {
    String user = party.toLowerCase(Locale.ROOT);
    ClientAuthenticator account =
        ClientAuthenticator.builder(user, realm).password(password).build();
    return own(
        Phone.builder(user, account, new ProxyAddress("udp", proxy))
            .answering(answered::add)
            .tap(transcript.tap(party, peer))
            .start());
  }

  void register(Phone phone) throws SipException, ParseException, InterruptedException {
    require("REGISTER", await(phone.register(Duration.ofHours(1))));
  }

  /** Places a call, which must be answered, and hangs up. */
  void wholeCall(Phone caller, String target)
      throws SipException, ParseException, InterruptedException {
    Call placed = caller.call(target);
    require("INVITE", await(placed.setUp()));
    Call taken = answered.poll();
    if (taken == null) {
      throw new SceneFailure("the call was answered, but by no phone");
    }
    require("ACK", await(taken.setUp()));
    require("BYE", await(placed.hangUp()));
    await(taken.ended());
    requireNoPhoneRang();
  }

  void requireNoPhoneRang() {
    SceneFailure.unless(answered.isEmpty(), "a phone rang that should not have");
  }

  private static void require(String method, Outcome outcome) {
    SceneFailure.unless(outcome.succeeded(), "the " + method + " ended with " + outcome);
  }

  static <T> T await(Future<T> event) throws InterruptedException {
    try {
      return event.get(PATIENCE.toSeconds(), TimeUnit.SECONDS);
    } catch (ExecutionException | TimeoutException e) {
      throw new SceneFailure("a phone waited in vain (" + e + ")");
    }
  }

  @Override
  public synchronized void close() {
    while (!parts.isEmpty()) {
      try {
        parts.pop().close();
      } catch (Exception e) {
        LOG.warn("Could not clean up: {}", FileErrors.describe(e));
      }
    }
  }
}
