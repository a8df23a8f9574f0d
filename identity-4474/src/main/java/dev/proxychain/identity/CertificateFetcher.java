package dev.proxychain.identity;

import dev.proxychain.identity.internal.fetch.Download;
import dev.proxychain.identity.internal.fetch.Downloads;
import dev.proxychain.identity.internal.fetch.GuardedDialer;
import dev.proxychain.identity.internal.fetch.HttpGet;
import dev.proxychain.identity.internal.fetch.Repository;
import java.net.InetAddress;
import java.net.URI;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/**
 * Fetches certificates from untrusted URLs. By default it uses only https, and never connects to a
 * loopback, private, link-local or otherwise special address, whatever a name or a redirect says.
 * It uses no HTTP proxy. Its threads end when they are idle.
 *
 * <p>A verifier has one already. Build your own to change its limits:
 *
 * <pre>{@code
 * var fetcher = CertificateFetcher.builder().timeout(Duration.ofSeconds(1)).build();
 * var verifier = IdentityVerifier.builder().trust(roots).certificates(fetcher).build();
 * }</pre>
 */
public final class CertificateFetcher implements CertificateSource {
  private static final int MAX_LIST_BYTES = 4 << 20;

  private final Downloads chains;
  // Apart, so that strangers' URLs cannot keep a CRL from being fetched.
  private final Downloads lists;
  private final HttpGet.Limits certificateLimits;
  private final HttpGet.Limits shakenLimits;
  private final HttpGet.Limits listLimits;

  private CertificateFetcher(Builder b) {
    var get = new HttpGet(GuardedDialer.system(b.alsoAllowed), b.tls);
    this.chains = new Downloads(get, b.timeout, b.places);
    this.lists = new Downloads(get, b.timeout, b.places);
    this.certificateLimits = new HttpGet.Limits(b.allowHttp, b.maxBytes, b.maxRedirects, false);
    this.shakenLimits = new HttpGet.Limits(b.allowHttp, b.maxBytes, 0, true);
    // A list is signed, its URL is no stranger's, and most CAs publish theirs over plain http.
    this.listLimits = new HttpGet.Limits(true, MAX_LIST_BYTES, b.maxRedirects, false);
  }

  /** Starts a fetcher with safe defaults. */
  public static Builder builder() {
    return new Builder();
  }

  @Override
  public CompletableFuture<byte[]> certificates(URI url) {
    return chains.start(url, certificateLimits).thenApply(Download::content);
  }

  @Override
  public CompletableFuture<byte[]> revocationList(URI url) {
    return lists.start(url, listLimits).thenApply(Download::content);
  }

  /** Returns a source, or the default one, as a verifier uses it. */
  static Repository asRepository(@Nullable CertificateSource given) {
    CertificateSource source = given != null ? given : builder().build();
    if (!(source instanceof CertificateFetcher fetcher)) {
      return new Repository(source);
    }
    return new Repository(fetcher) {
      @Override
      public CompletableFuture<Download> shakenChain(URI url) {
        return fetcher.chains.start(url, fetcher.shakenLimits);
      }

      @Override
      public CompletableFuture<byte[]> administratorFile(URI url) {
        return fetcher.revocationList(url);
      }
    };
  }

  /**
   * The settings of a fetcher, from {@link CertificateFetcher#builder}. The defaults are safe, and
   * each method named {@code allow} gives some of that up. It is not thread-safe.
   */
  public static final class Builder {
    private Duration timeout = Duration.ofSeconds(3);
    private int maxBytes = 64 << 10;
    private int maxRedirects = 2;
    private Downloads.Places places = new Downloads.Places(128, 8, 256);
    private boolean allowHttp;
    private Predicate<InetAddress> alsoAllowed = address -> false;
    private @Nullable SSLContext tls;

    private Builder() {}

    /** Limits a whole fetch, from the name lookup to the last byte. The default is 3 s. */
    public Builder timeout(Duration timeout) {
      require(timeout.toMillis() > 0, "The time-out must be positive");
      this.timeout = timeout;
      return this;
    }

    /** Limits the size of a certificate chain. The default is 64 KiB. */
    public Builder maxBytes(int bytes) {
      require(bytes > 0, "The size limit must be positive");
      this.maxBytes = bytes;
      return this;
    }

    /** Limits the redirects of one fetch. The default is 2. */
    public Builder maxRedirects(int redirects) {
      require(redirects >= 0, "The number of redirects cannot be negative");
      this.maxRedirects = redirects;
      return this;
    }

    /** Limits the fetches under way; more are refused at once. */
    public Builder maxConcurrentFetches(int inAll, int perHost) {
      return maxConcurrentFetches(inAll, perHost, 0);
    }

    /**
     * Limits the fetches under way, and those that wait for a busy host, each for up to the
     * time-out. The defaults are 128, 8 and 256.
     */
    public Builder maxConcurrentFetches(int inAll, int perHost, int waitingPerHost) {
      require(perHost > 0 && inAll >= perHost, "Allow at least 1 per host, and as many in all");
      require(waitingPerHost >= 0, "The length of a queue cannot be negative");
      this.places = new Downloads.Places(inAll, perHost, waitingPerHost);
      return this;
    }

    /** Allows http URLs, which show the network who is calling. */
    public Builder allowPlainHttp() {
      this.allowHttp = true;
      return this;
    }

    /** Allows these addresses too. Any caller can then make this host send a GET to them. */
    public Builder allowPrivateAddresses(Predicate<InetAddress> allowed) {
      this.alsoAllowed = allowed;
      return this;
    }

    /** Sets whom to trust as a web server. The default is the JVM's trust store. */
    public Builder tls(SSLContext context) {
      this.tls = context;
      return this;
    }

    /** Builds the fetcher. */
    public CertificateFetcher build() {
      return new CertificateFetcher(this);
    }

    private static void require(boolean condition, String problem) {
      if (!condition) {
        throw new IllegalArgumentException(problem);
      }
    }
  }
}
