package dev.proxychain.examples.phone;

import dev.proxychain.AccountKey;
import dev.proxychain.ChallengeOutcome;
import dev.proxychain.ClientAuthenticator;
import dev.proxychain.Scheme;
import dev.proxychain.identity.PemFiles;
import dev.proxychain.identity.internal.trust.WebTls;
import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.internal.sip.SecurityMechanism;
import dev.proxychain.runtime.Failure;
import dev.proxychain.runtime.cli.BaseCommand;
import dev.proxychain.runtime.cli.PasswordInput;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.text.ParseException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import javax.net.ssl.SSLContext;
import javax.sip.SipException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options and error reports that {@code register}, {@code call} and {@code answer} share. */
abstract class PhoneCommand extends BaseCommand implements Callable<Integer> {
  /** A step that sends something. */
  @FunctionalInterface
  interface Sending<T> {
    T run() throws SipException, ParseException;
  }

  @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
  enum Auth {
    PC(Scheme.PROXYCHAIN),
    DIGEST(Scheme.DIGEST),
    PC1(Scheme.PROXYCHAIN_V1_MD5, Scheme.PROXYCHAIN_V1_SHA_1);

    private final List<Scheme> schemes;

    Auth(Scheme... schemes) {
      this.schemes = List.of(schemes);
    }
  }

  @Option(names = "--user", required = true, paramLabel = "NAME", description = "The account.")
  String user;

  @Option(names = "--realm", required = true, paramLabel = "REALM", description = "Its realm.")
  String realm;

  @Option(
      names = "--proxy",
      required = true,
      paramLabel = "udp://HOST:PORT",
      converter = ProxyAddress.Converter.class,
      description = "The proxy that gets every message; also tcp:// or tls://.")
  ProxyAddress proxy;

  @Option(names = "--password-stdin", description = "Read the password from standard input.")
  boolean passwordOnStdin;

  @Option(names = "--key-stdin", description = "Read the account key, in hex, instead.")
  boolean keyOnStdin;

  @Option(
      names = "--auth",
      split = ",",
      defaultValue = "pc",
      paramLabel = "SCHEME",
      description =
          "Any of pc, digest and pc1 (default: pc). With digest or pc1, a false proxy can ask"
              + " for the weaker scheme.")
  List<Auth> auth;

  @Option(
      names = "--tls-ca",
      paramLabel = "PEM",
      description = "The certificates to trust for tls:// (default: the JVM's).")
  @Nullable Path trusted;

  @Option(
      names = "--sec-agree",
      split = ",",
      paramLabel = "tls,digest",
      description = "First agree with the proxy on one of these mechanisms (RFC 3329), or fail.")
  List<String> mechanisms = new ArrayList<>();

  @Option(
      names = "--tls-port",
      paramLabel = "PORT",
      description = "The proxy's port once tls is agreed on (default: ${DEFAULT-VALUE}).")
  int tlsPort = 5061;

  /** Reads the secret, and returns a phone that is ready to start. */
  Phone.Builder phone() throws IOException {
    if (passwordOnStdin == keyOnStdin) {
      throw wrongUsage("Give either --password-stdin or --key-stdin.");
    }
    if (keyOnStdin && auth.contains(Auth.DIGEST)) {
      throw wrongUsage("Digest needs a password. Leave digest out of --auth, or use one.");
    }
    checkMechanisms();
    if (trusted != null && !proxy.transport().equals("tls") && !mechanisms.contains("tls")) {
      throw wrongUsage("--tls-ca has no effect without TLS. Use --proxy tls://HOST:PORT.");
    }
    ClientAuthenticator.Builder account =
        ClientAuthenticator.builder(user, realm)
            .schemes(auth.stream().flatMap(a -> a.schemes.stream()).toArray(Scheme[]::new));
    String secret = PasswordInput.read(System.in);
    account =
        keyOnStdin ? account.key(AccountKey.fromHex(secret.strip())) : account.password(secret);
    Phone.Builder phone =
        mechanisms.isEmpty() ? Phone.builder(user, account.build(), proxy) : agree(account.build());
    return trusted == null ? phone : phone.tls(trusting(trusted));
  }

  private void checkMechanisms() {
    if (!List.of(SecurityMechanism.TLS, SecurityMechanism.DIGEST).containsAll(mechanisms)) {
      throw wrongUsage("--sec-agree takes tls, digest or both.");
    }
    if (!mechanisms.isEmpty() && proxy.transport().equals("tls")) {
      throw wrongUsage("Over tls:// there is nothing to agree on. Leave out --sec-agree.");
    }
    if (mechanisms.contains(SecurityMechanism.DIGEST) && !auth.contains(Auth.DIGEST)) {
      throw wrongUsage("--sec-agree digest needs digest in --auth.");
    }
    if (tlsPort < 1 || tlsPort > 0xffff) {
      throw wrongUsage("--tls-port is from 1 to 65535.");
    }
  }

  /** Asks the proxy for its mechanisms, and returns a phone that uses the best. */
  private Phone.Builder agree(ClientAuthenticator account) throws IOException {
    try (Phone asking = Phone.builder(user, account, proxy).start()) {
      Agreement agreement = Agreement.choose(asking.offer(mechanisms).join(), mechanisms);
      ClientAuthenticator agreed = account;
      if (agreement.isTls()) {
        String host = proxy.address().getHostString();
        proxy = new ProxyAddress("tls", InetSocketAddress.createUnresolved(host, tlsPort));
      } else {
        agreed = account.withAgreedDigest(agreement.securityServer(), agreement.challenges());
      }
      out().println("agreed on " + agreement.mechanism());
      return Phone.builder(user, agreed, proxy).agreed(agreement);
    } catch (MalformedException | IllegalArgumentException | SipException | ParseException e) {
      throw new Failure(
          "No security agreement: %s. Check --proxy and --sec-agree.".formatted(e.getMessage()), e);
    }
  }

  private static SSLContext trusting(Path pem) {
    try {
      return WebTls.trusting(PemFiles.certificates(pem));
    } catch (IOException | GeneralSecurityException e) {
      throw new Failure("Cannot read certificates from " + pem + ". Check --tls-ca.", e);
    }
  }

  /** Runs a step, and turns a failure to send into words. */
  <T> T sending(Sending<T> step) {
    try {
      return step.run();
    } catch (ParseException e) {
      throw wrongUsage("That is not a SIP address. Write it as bob or sip:bob@example.com.");
    } catch (SipException e) {
      String check = proxy.transport().equals("tls") ? "--proxy and --tls-ca" : "--proxy";
      throw new Failure(
          "Cannot send to %s: %s. Check %s.".formatted(proxy, e.getMessage(), check), e);
    }
  }

  /** Fails the command, with the likely fix, unless the request succeeded. */
  Outcome require(String what, Outcome outcome) {
    if (!outcome.succeeded()) {
      throw new Failure(what + " failed: " + outcome + "." + advice(outcome));
    }
    return outcome;
  }

  private String advice(Outcome outcome) {
    if (outcome.response() == null) {
      return " Check that a proxy listens on " + proxy + ".";
    }
    if (outcome.failure() == ChallengeOutcome.NETWORK_NOT_AUTHENTICATED) {
      return " Check --proxy and this machine's clock.";
    }
    if (outcome.failure() == ChallengeOutcome.NO_USABLE_CHALLENGE) {
      return " Check --proxy and --realm; a server with only Digest needs --auth digest.";
    }
    return switch (outcome.status()) {
      case 401, 403, 407 -> " Check --user, --realm, --auth and the secret.";
      case 404, 480 -> " Check that the target is registered.";
      case 421 -> " The proxy wants --sec-agree, or tls://.";
      case 494 -> " The list of security mechanisms was changed on its way. Check the network.";
      case 503 -> " Try again later.";
      default -> "";
    };
  }
}
