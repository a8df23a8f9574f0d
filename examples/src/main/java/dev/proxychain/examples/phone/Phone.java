package dev.proxychain.examples.phone;

import dev.proxychain.ClientAuthenticator;
import dev.proxychain.Header;
import dev.proxychain.jainsip.AuthenticatingClient;
import dev.proxychain.jainsip.internal.Messages;
import dev.proxychain.runtime.HostPort;
import gov.nist.javax.sip.message.SIPRequest;
import gov.nist.javax.sip.message.SIPResponse;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.security.NoSuchAlgorithmException;
import java.text.ParseException;
import java.time.Duration;
import java.util.List;
import java.util.TooManyListenersException;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import javax.net.ssl.SSLContext;
import javax.sip.SipException;
import javax.sip.SipProvider;
import javax.sip.address.URI;
import javax.sip.header.ContactHeader;
import javax.sip.message.Request;
import javax.sip.message.Response;
import org.jspecify.annotations.Nullable;

/**
 * A user agent that registers, calls and answers through one proxy. It has no media. Thread-safe.
 */
public final class Phone implements AutoCloseable {
  private final PhoneStack stack;
  private final Line line;
  private final String registrationId = UUID.randomUUID().toString();
  private final AtomicLong registrationSequence = new AtomicLong();

  private Phone(PhoneStack stack, Line line) {
    this.stack = stack;
    this.line = line;
  }

  /** Returns a builder for the phone of {@code sip:username@realm}. */
  public static Builder builder(String username, ClientAuthenticator account, ProxyAddress proxy) {
    return new Builder(username, account, proxy);
  }

  /** Returns the address that this phone listens on. */
  public InetSocketAddress address() {
    return line.local;
  }

  /** Adds or refreshes this phone's binding, or removes it if the lifetime is zero. */
  public CompletableFuture<Outcome> register(Duration lifetime)
      throws SipException, ParseException {
    URI registrar = Line.uri("sip:" + line.address.getHost());
    long sequence = registrationSequence.incrementAndGet();
    Request request =
        line.request(Request.REGISTER, registrar, line.address, registrationId, sequence);
    Messages.add(request, new Header("Expires", Long.toString(lifetime.toSeconds())));
    return line.send(request).whenComplete((outcome, failure) -> countRetries(outcome));
  }

  /** Asks the proxy for its security mechanisms (RFC 3329). */
  CompletableFuture<Outcome> offer(List<String> mechanisms) throws SipException, ParseException {
    URI realm = Line.uri("sip:" + line.address.getHost());
    Request options = line.request(Request.OPTIONS, realm, realm, UUID.randomUUID().toString(), 1);
    Agreement.offer(mechanisms).forEach(header -> Messages.add(options, header));
    return line.sendWithoutCredentials(options);
  }

  // Each retry after a challenge has used a CSeq.
  private void countRetries(@Nullable Outcome outcome) {
    if (outcome != null && outcome.response() instanceof SIPResponse response) {
      registrationSequence.accumulateAndGet(response.getCSeq().getSeqNumber(), Math::max);
    }
  }

  /** Returns for how long a registrar's 200 says that this phone is bound, if it says. */
  Duration granted(Outcome registration, Duration asked) {
    Response response = registration.response();
    if (response == null) {
      return asked;
    }
    for (var header : Messages.headers(response, ContactHeader.NAME)) {
      if (header instanceof ContactHeader contact
          && contact.getExpires() > 0
          && line.contact.equals(contact.getAddress().getURI())) {
        return Duration.ofSeconds(contact.getExpires());
      }
    }
    return response.getExpires() == null
        ? asked
        : Duration.ofSeconds(response.getExpires().getExpires());
  }

  /**
   * Places a call.
   *
   * @param target a URI, {@code user@host}, or a user of this phone's own realm
   */
  public Call call(String target) throws SipException, ParseException {
    return call(target, invite -> {});
  }

  /** Places a call whose INVITE is edited first, before it gets credentials. */
  public Call call(String target, Consumer<Request> edit) throws SipException, ParseException {
    URI callee = uriOf(target);
    SIPRequest invite =
        line.request(Request.INVITE, callee, callee, UUID.randomUUID().toString(), 1);
    Sdp.addOffer(invite, line.local.getAddress());
    edit.accept(invite);
    var call = new Call(line, invite);
    call.place(invite);
    return call;
  }

  private URI uriOf(String target) throws ParseException {
    if (!target.matches("[\\p{Graph}&&[^<>\"]]+")) {
      throw new ParseException("A URI has no space, quote or angle bracket", 0);
    }
    if (target.matches("(?i)(sips?|tel):.*")) {
      return Line.uri(target);
    }
    return Line.uri("sip:" + target + (target.contains("@") ? "" : "@" + line.address.getHost()));
  }

  /** Stops the stack. It neither hangs up nor removes the binding. */
  @Override
  public void close() {
    stack.stopSoon();
  }

  /** The settings of a {@link Phone}. */
  public static final class Builder {
    private final String username;
    private final ClientAuthenticator account;
    private final ProxyAddress proxy;
    private @Nullable SSLContext tls;
    private @Nullable Consumer<Call> onAnswered;
    private List<Header> agreed = List.of();
    private WireTap tap = (sent, text) -> {};

    private Builder(String username, ClientAuthenticator account, ProxyAddress proxy) {
      this.username = username;
      this.account = account;
      this.proxy = proxy;
    }

    /**
     * Sets whom to trust over TLS; the default is the JVM's. The proxy's name is always checked.
     */
    public Builder tls(SSLContext tls) {
      this.tls = tls;
      return this;
    }

    /**
     * Makes the phone answer every call at once; by default it is busy.
     *
     * @param onAnswered runs on the stack's event thread, so it must not block
     */
    public Builder answering(Consumer<Call> onAnswered) {
      this.onAnswered = onAnswered;
      return this;
    }

    /** Sets who sees the phone's datagrams. */
    public Builder tap(WireTap tap) {
      this.tap = tap;
      return this;
    }

    Builder agreed(Agreement agreement) {
      this.agreed = agreement.headers();
      return this;
    }

    /** Starts the phone on a free port. It sends nothing yet. */
    public Phone start() throws IOException, SipException, ParseException {
      InetSocketAddress resolved = HostPort.resolve(proxy.address());
      var nextHop = new ProxyAddress(proxy.transport(), resolved);
      var stack = new PhoneStack(nextHop, new PhoneSockets(tlsOrDefault(), resolved, tap));
      try {
        SipProvider provider = stack.createSipProvider(stack.listen());
        var client = new AuthenticatingClient(account, resolved);
        var line = new Line(provider, client, nextHop, username, account.realm(), agreed);
        provider.addSipListener(
            client.wrap(new PhoneListener(line, resolved.getAddress(), onAnswered)));
        return new Phone(stack, line);
      } catch (TooManyListenersException e) {
        throw new IllegalStateException("A new stack has no listener", e);
      } catch (IOException | SipException | ParseException e) {
        stack.stopSoon();
        throw e;
      }
    }

    private SSLContext tlsOrDefault() throws IOException {
      try {
        return tls == null ? SSLContext.getDefault() : tls;
      } catch (NoSuchAlgorithmException e) {
        throw new IOException("The JVM's TLS settings are unusable", e);
      }
    }
  }
}
