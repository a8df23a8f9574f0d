package dev.proxychain.proxy.routing;

import static dev.proxychain.internal.sip.SecurityMechanism.OPTION_TAG;
import static dev.proxychain.proxy.message.HeaderName.PROXY_REQUIRE;
import static dev.proxychain.proxy.message.HeaderName.REQUIRE;
import static dev.proxychain.proxy.message.HeaderName.SECURITY_VERIFY;
import static dev.proxychain.proxy.message.HeaderName.SUPPORTED;
import static java.util.Objects.requireNonNull;

import dev.proxychain.Arrival;
import dev.proxychain.AuthenticatedUser;
import dev.proxychain.Authenticator;
import dev.proxychain.Header;
import dev.proxychain.RequestView;
import dev.proxychain.Scheme;
import dev.proxychain.Verdict;
import dev.proxychain.internal.credential.Internals;
import dev.proxychain.internal.sip.AuthHeader;
import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.internal.sip.RequestFields;
import dev.proxychain.internal.sip.SecurityMechanism;
import dev.proxychain.internal.sip.Syntax;
import dev.proxychain.internal.verify.AgreedDigest;
import dev.proxychain.proxy.message.HeaderName;
import dev.proxychain.proxy.message.SipRequest;
import dev.proxychain.proxy.reason.Reason;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The first hop's part in RFC 3329, with the mechanisms tls and digest. Thread-safe. */
public final class SecurityAgreement {
  /** Who must take part. */
  public enum Policy {
    /** Nobody can: the option tag is unknown. */
    OFF,
    /** Those who ask to. */
    OFFER,
    /** Every phone that does not use TLS. */
    REQUIRE
  }

  private static final RoutingDecision.Reply NOT_FIRST_HOP =
      RoutingDecision.Reply.refusal(Reason.SECURITY_AGREEMENT, 502, "Bad Gateway");

  private final ProxyConfig config;
  private final @Nullable Authenticator authenticator;
  private final @Nullable AgreedDigest digest;
  private final Policy policy;
  private final String securityServer;
  private final List<SecurityMechanism> mechanisms;

  SecurityAgreement(Policy policy, ProxyConfig config, @Nullable Authenticator authenticator) {
    this.config = config;
    this.authenticator = authenticator;
    this.digest = authenticator == null ? null : Internals.get().agreedDigestOf(authenticator);
    List<String> offer = new ArrayList<>();
    if (config.listeners().all().stream().anyMatch(own -> own.transport().isSecure())) {
      offer.add("tls;q=0.2");
    }
    if (digest != null) {
      offer.add("digest;q=0.1" + digest.parameters());
    }
    if (offer.isEmpty() && policy == Policy.REQUIRE) {
      throw new IllegalArgumentException(
          "--sec-agree require needs a tls:// listener, or digest in --auth");
    }
    this.policy = offer.isEmpty() ? Policy.OFF : policy;
    this.securityServer = String.join(",", offer);
    try {
      this.mechanisms = SecurityMechanism.parse(offer);
    } catch (MalformedException e) {
      throw new AssertionError("Our own list is well formed", e);
    }
  }

  /**
   * Returns the answer to a request that goes no further, or null to go on. It removes the option
   * tag and Security-Client, which are for this hop alone. Security-Verify stays until forwarding.
   */
  RoutingDecision.@Nullable Reply check(RequestContext context) throws MalformedException {
    SipRequest request = context.request();
    if (policy == Policy.OFF) {
      return null;
    }
    boolean required = removeTag(request, REQUIRE);
    boolean asked = removeTag(request, PROXY_REQUIRE) || required || request.has(SECURITY_VERIFY);
    if (asked) {
      request.remove(SecurityMechanism.CLIENT);
      request.remove(SecurityMechanism.SERVER);
    }
    if (request.followsInvite() || !(asked || mustAgree(context))) {
      return null;
    }
    if (request.hasSecondVia()) {
      return NOT_FIRST_HOP;
    }
    if (!asked && !hasTag(RequestFields.optionTags(request, SUPPORTED.text()))) {
      return refusal(context, 421, "Extension Required");
    }
    List<SecurityMechanism> mirrored = mirrored(request);
    boolean intact = SecurityMechanism.match(mirrored, mechanisms);
    return intact && (isOverTls(context) || digestVerify(mirrored) != null)
        ? null
        : agreementRequired(context);
  }

  /** Returns whether a request that has passed {@link #check} is protected only by its d-ver. */
  boolean restsOnDigest(RequestContext context) {
    return context.request().has(SECURITY_VERIFY)
        && policy != Policy.OFF
        && !context.request().followsInvite()
        && !isOverTls(context);
  }

  /** Returns the answer to an authenticated request whose d-ver is wrong, or null to go on. */
  RoutingDecision.@Nullable Reply checkDigest(RequestContext context, AuthenticatedUser user)
      throws MalformedException {
    if (!restsOnDigest(context)) {
      return null;
    }
    SipRequest request = context.request();
    String proof = requireNonNull(digestVerify(mirrored(request)));
    return user.scheme() == Scheme.DIGEST
            && requireNonNull(digest)
                .protects(request, Internals.get().accountOf(user), securityServer, proof)
        ? null
        : agreementRequired(context);
  }

  private boolean mustAgree(RequestContext context) {
    return policy == Policy.REQUIRE
        && !isOverTls(context)
        && !context.trusted()
        && !context.sender().source().isLoopback()
        && config.realms().directory().trunkAt(context.sender().source().remote().getAddress())
            == null
        && config.peers().at(config.peers().flowTo(context.sender())) == null;
  }

  private static boolean isOverTls(RequestContext context) {
    return context.sender().source().transport().isSecure();
  }

  // One that cannot be read has been altered, like any other that differs.
  private static List<SecurityMechanism> mirrored(SipRequest request) {
    try {
      return SecurityMechanism.parse(request.headers(SECURITY_VERIFY));
    } catch (MalformedException e) {
      return List.of();
    }
  }

  private static @Nullable String digestVerify(List<SecurityMechanism> mirrored) {
    SecurityMechanism listed = SecurityMechanism.digestIn(mirrored);
    return listed == null ? null : listed.digestVerify();
  }

  private static boolean hasTag(List<String> tags) {
    return tags.stream().anyMatch(OPTION_TAG::equalsIgnoreCase);
  }

  /** Returns whether the header had it. */
  private static boolean removeTag(SipRequest request, HeaderName name) throws MalformedException {
    if (!request.has(name)
        || request.headers(name).stream()
            .noneMatch(v -> Syntax.lowerCase(v).contains(OPTION_TAG))) {
      return false;
    }
    List<String> tags = new ArrayList<>(RequestFields.optionTags(request, name.text()));
    boolean had = tags.removeIf(OPTION_TAG::equalsIgnoreCase);
    if (tags.isEmpty()) {
      request.remove(name);
    } else if (had) {
      request.replace(name.text(), String.join(", ", tags));
    }
    return had;
  }

  private RoutingDecision.Reply agreementRequired(RequestContext context) {
    return refusal(context, 494, "Security Agreement Required");
  }

  private RoutingDecision.Reply refusal(RequestContext context, int status, String reason) {
    List<Header> headers = new ArrayList<>();
    headers.add(new Header(SecurityMechanism.SERVER, securityServer));
    if (policy == Policy.REQUIRE) {
      headers.add(new Header(REQUIRE.text(), OPTION_TAG));
    }
    if (digest != null) {
      // With no credentials there is nothing to fetch, so the verdict is there at once.
      Verdict verdict =
          requireNonNull(authenticator)
              .authenticate(
                  new WithoutCredentials(context.request()),
                  Arrival.from(context.sender().source().remote()),
                  Runnable::run)
              .getNow(null);
      if (verdict instanceof Verdict.Challenge challenge) {
        headers.addAll(challenge.headers());
      } else if (verdict instanceof Verdict.Unavailable unavailable) {
        return RoutingDecision.Reply.of(unavailable).because(Reason.CREDENTIALS_UNAVAILABLE);
      }
    }
    var reply = new RoutingDecision.Reply(status, reason, headers);
    // The first 494 is a step of the agreement, as a challenge is of a login.
    return status == 494 && !context.request().has(SECURITY_VERIFY)
        ? reply
        : reply.because(Reason.SECURITY_AGREEMENT);
  }

  private record WithoutCredentials(RequestView request) implements RequestView {
    @Override
    public String method() {
      return request.method();
    }

    @Override
    public String requestUri() {
      return request.requestUri();
    }

    @Override
    public List<String> headers(String name) {
      return name.equalsIgnoreCase(AuthHeader.AUTHORIZATION)
              || name.equalsIgnoreCase(AuthHeader.PROXY_AUTHORIZATION)
          ? List.of()
          : request.headers(name);
    }

    @Override
    public byte[] body() {
      return request.body();
    }
  }
}
