package dev.proxychain.internal.agent;

import dev.proxychain.DigestQop;
import dev.proxychain.RequestView;
import dev.proxychain.internal.digest.DigestHash;
import dev.proxychain.internal.digest.DigestInput;
import dev.proxychain.internal.sip.AuthHeader;
import dev.proxychain.internal.sip.AuthHeaderWriter;
import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.internal.sip.Syntax;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Answers one Digest challenge, as often as asked (RFC 7616 section 3.4). Thread-safe. */
public final class DigestSession {
  private static final String SESSION_SUFFIX = "-sess";

  private final String headerName;
  private final DigestLogin login;
  private final DigestHash hash;
  private final @Nullable String algorithm;
  private final String nonce;
  private final @Nullable String opaque;
  private final String qop;
  private final boolean hashesName;
  private final boolean stale;
  private final NonceCounts.Counter counter;
  private final byte[] ha1;

  /**
   * Starts to answer a challenge.
   *
   * @param headerName the header that the answers go in
   * @throws MalformedException also if the challenge asks for something unknown
   */
  public DigestSession(
      AuthHeader challenge, String headerName, DigestLogin login, NonceCounts counts)
      throws MalformedException {
    this(
        challenge,
        headerName,
        login,
        counts,
        challenge.optional("algorithm"),
        challenge.optional("qop"));
  }

  /** Starts to answer with this algorithm and these qop values, whatever the challenge says. */
  DigestSession(
      AuthHeader challenge,
      String headerName,
      DigestLogin login,
      NonceCounts counts,
      @Nullable String algorithm,
      @Nullable String qops)
      throws MalformedException {
    this.headerName = headerName;
    this.login = login;
    this.algorithm = algorithm;
    this.nonce = challenge.text("nonce");
    this.opaque = challenge.optional("opaque");
    this.qop = chooseQop(qops);
    this.hashesName = "true".equalsIgnoreCase(challenge.optional("userhash"));
    this.stale = "true".equalsIgnoreCase(challenge.optional("stale"));

    String name = algorithm == null ? DigestHash.MD5.token() : Syntax.lowerCase(algorithm);
    boolean session = name.endsWith(SESSION_SUFFIX);
    DigestHash named =
        DigestHash.named(session ? name.substring(0, name.lastIndexOf(SESSION_SUFFIX)) : name);
    // Without qop there is no cnonce, which -sess needs.
    if (named == null || (session && qop.isEmpty())) {
      throw new MalformedException("Unknown algorithm");
    }
    this.hash = named;
    byte[] plain = login.ha1(hash);
    if (plain == null) {
      throw new MalformedException("No HA1 for the algorithm");
    }
    this.counter = counts.of(nonce);
    this.ha1 =
        session
            ? hash.hash(HexFormat.of().formatHex(plain) + ":" + nonce + ":" + counter.clientNonce)
            : plain;
  }

  // auth before auth-int: routers that rewrite SDP would break the second.
  private static String chooseQop(@Nullable String offered) throws MalformedException {
    if (offered == null || offered.isEmpty()) {
      return "";
    }
    List<String> options = Syntax.split(Syntax.lowerCase(offered), ',');
    for (DigestQop qop : DigestQop.values()) {
      if (options.contains(qop.token())) {
        return qop.token();
      }
    }
    throw new MalformedException("Unknown qop");
  }

  public String headerName() {
    return headerName;
  }

  public String realm() {
    return login.realm();
  }

  /** Returns whether the challenge blamed the last nonce rather than the password. */
  public boolean isStale() {
    return stale;
  }

  /** Returns whether later requests may use this nonce, which takes a nonce count. */
  public boolean isReusable() {
    return !qop.isEmpty();
  }

  public String answer(RequestView request) {
    return answer(request, nextInput(request));
  }

  DigestInput nextInput(RequestView request) {
    String nonceCount = HexFormat.of().toHexDigits(counter.next());
    return new DigestInput(hash, nonce, request.requestUri(), qop, nonceCount, counter.clientNonce);
  }

  byte[] response(RequestView request, DigestInput input, String endOfA2) {
    return input.response(ha1, request, endOfA2);
  }

  String answer(RequestView request, DigestInput input) {
    String name = hashesName ? hash.hex(login.username() + ":" + realm()) : login.username();
    var writer =
        new AuthHeaderWriter(AuthHeader.DIGEST)
            .quoted("username", name)
            .quoted("realm", realm())
            .quoted("nonce", nonce)
            .quoted("uri", request.requestUri())
            .quoted("response", input.response(ha1, request));
    if (algorithm != null) {
      // It matched a known name, so it is safe to repeat as the server spelled it.
      writer.token("algorithm", algorithm);
    }
    if (!qop.isEmpty()) {
      writer
          .token("qop", qop)
          .token("nc", input.nonceCount())
          .quoted("cnonce", input.clientNonce());
    }
    if (opaque != null) {
      writer.quoted("opaque", opaque);
    }
    if (hashesName) {
      writer.token("userhash", "true");
    }
    return writer.toString();
  }
}
