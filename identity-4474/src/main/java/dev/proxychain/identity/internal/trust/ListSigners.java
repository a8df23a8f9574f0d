package dev.proxychain.identity.internal.trust;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.proxychain.identity.internal.fetch.Repository;
import dev.proxychain.identity.internal.signature.Signatures;
import dev.proxychain.identity.internal.task.Workers;
import dev.proxychain.internal.log.Causes;
import java.net.URI;
import java.security.GeneralSecurityException;
import java.security.SignatureException;
import java.security.cert.X509Certificate;
import java.time.Clock;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides whether a list is the policy administrator's, by finding who signed it. */
final class ListSigners {
  private static final String STRANGER = "it is not signed by the policy administrator";

  private final Repository repository;
  private final Workers workers;
  private final Clock clock;
  private volatile ChainValidator trusted;

  ListSigners(
      Collection<X509Certificate> trusted, Repository repository, Workers workers, Clock clock) {
    this.repository = repository;
    this.workers = workers;
    this.clock = clock;
    this.trusted = validator(trusted);
  }

  private static ChainValidator validator(Collection<X509Certificate> trusted) {
    return new ChainValidator(trusted, Signatures.defaultProviders(), false);
  }

  void replace(Collection<X509Certificate> certificates) {
    trusted = validator(certificates);
  }

  /**
   * Returns the signer's chain, which is fetched only if it is not at hand.
   *
   * @param last the chain that signed the list before this one, or an empty one
   */
  CompletableFuture<List<X509Certificate>> of(SignedList<?> list, List<X509Certificate> last) {
    List<X509Certificate> known = atHand(list, last);
    if (known != null) {
      return completedFuture(known);
    }
    URI url = list.signerUrl();
    if (url == null) {
      return failedFuture(new SignatureException(STRANGER));
    }
    return repository
        .administratorFile(url)
        .thenCompose(bytes -> workers.submit(() -> require(list, X509Codec.certificates(bytes))))
        .exceptionallyCompose(
            e ->
                failedFuture(
                    new SignatureException(
                        STRANGER + " (" + url + ": " + Causes.describe(e) + ")", e)));
  }

  @Nullable List<X509Certificate> atHand(SignedList<?> list, List<X509Certificate> last) {
    return Stream.concat(Stream.of(last), trusted.roots().stream().map(List::of))
        .filter(chain -> !chain.isEmpty() && isGenuine(list, chain))
        .findFirst()
        .orElse(null);
  }

  private boolean isGenuine(SignedList<?> list, List<X509Certificate> chain) {
    try {
      require(list, chain);
      return true;
    } catch (GeneralSecurityException e) {
      return false;
    }
  }

  private List<X509Certificate> require(SignedList<?> list, List<X509Certificate> chain)
      throws GeneralSecurityException {
    if (!list.isSignedBy(chain.get(0))) {
      throw new SignatureException("that certificate did not sign it, or may not");
    }
    // In case one root is given both for carriers and for the policy administrator.
    if (chain.get(0).getExtensionValue(TnAuthList.OID) != null) {
      throw new SignatureException("that certificate is a carrier's");
    }
    Validity validity = Validity.of(trusted.path(chain, false, clock.instant()));
    if (!validity.includes(clock.instant().getEpochSecond())) {
      throw new SignatureException("that certificate is valid only " + validity);
    }
    return chain;
  }
}
