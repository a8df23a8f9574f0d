package dev.proxychain.identity;

import dev.proxychain.Header;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiPredicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A signature from an {@link IdentitySigner}, as the headers that carry it. Put all of its {@link
 * #headers} on the request that was signed, and on no other; a later change to what they cover
 * breaks the signature.
 */
public final class IdentityHeaders implements SigningResult {
  /** Another way to sign the same request, and the responses that call for it. */
  record SecondTry(
      BiPredicate<Integer, String> answers, Supplier<CompletableFuture<SigningResult>> signing) {}

  private final IdentityAlgorithm algorithm;
  private final List<Header> headers;
  private final List<SecondTry> secondTries;
  private final AtomicBoolean triedAgain = new AtomicBoolean();

  IdentityHeaders(IdentityAlgorithm algorithm, List<Header> headers, List<SecondTry> secondTries) {
    this.algorithm = algorithm;
    this.headers = List.copyOf(headers);
    this.secondTries = secondTries;
  }

  /** Returns the algorithm that signed. */
  public IdentityAlgorithm algorithm() {
    return algorithm;
  }

  /**
   * Returns the headers to put on the request: Identity, Identity-Info for RFC 4474, Date if it had
   * none, and Content-Length if it was missing or wrong. An Identity header is added after any
   * others; each of the rest replaces the header of its name.
   */
  public List<Header> headers() {
    return headers;
  }

  /** Returns the value of the Identity header. */
  public String identity() {
    return headers.stream()
        .filter(header -> header.name().equals("Identity"))
        .findFirst()
        .orElseThrow()
        .value();
  }

  /**
   * Returns whether any response could make {@link #signAgainAfter} sign, so it is worth keeping.
   */
  public boolean canSignAgain() {
    return !secondTries.isEmpty() && !triedAgain.get();
  }

  /**
   * Signs the same request again if this final response asks for that, at most once: with the
   * {@linkplain IdentitySigner.Builder#fallBackTo fallback key} after {@code 437 Signature
   * Algorithm Not Supported}, or in full form after a compact PASSporT got 438 (RFC 8224 section
   * 6.1.1). Put the new headers on the unsigned request, and send it on a new branch.
   *
   * @return empty if the response should go to the caller instead
   */
  public Optional<CompletableFuture<SigningResult>> signAgainAfter(
      int status, @Nullable String reason) {
    for (SecondTry second : secondTries) {
      if (second.answers().test(status, reason == null ? "" : reason)
          && triedAgain.compareAndSet(false, true)) {
        return Optional.of(second.signing().get());
      }
    }
    return Optional.empty();
  }

  @Override
  public String toString() {
    return "signed with " + algorithm.token();
  }
}
