package dev.proxychain.examples.identity;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.proxychain.identity.Attestation;
import dev.proxychain.identity.IdentityAlgorithm;
import dev.proxychain.identity.IdentityPolicy;
import dev.proxychain.identity.IdentitySigner;
import dev.proxychain.identity.IdentityVerifier;
import dev.proxychain.identity.Origination;
import dev.proxychain.identity.SigningKey;
import dev.proxychain.identity.internal.trust.TestAuthority;
import dev.proxychain.identity.internal.trust.TnAuthList;
import dev.proxychain.proxy.identity.EmergencyCalls;
import dev.proxychain.proxy.identity.SigningFilter;
import dev.proxychain.proxy.service.ApiForm;
import dev.proxychain.proxy.service.IdentityService;
import dev.proxychain.proxy.service.IdentityService.Listen;
import dev.proxychain.proxy.service.Roles;
import dev.proxychain.runtime.monitor.MonitorEndpoint;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.net.URI;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.function.BooleanSupplier;

/**
 * Has the JIT compile signing and verifying before real calls come. It calls a service of its own,
 * on a free loopback port, with a key that nobody else trusts.
 */
final class ServiceWarmUp {
  private static final URI X5U = URI.create("https://warm-up.invalid/chain.pem");
  private static final int CALLS_ON_A_CONNECTION = 200;
  private static final int PATIENCE_MILLIS = 10_000;
  private static final String SIGNED = "\"identity\":";

  private final Socket socket;
  private final byte[] buffer = new byte[8192];

  private ServiceWarmUp(Socket socket) {
    this.socket = socket;
  }

  /** Returns how many calls it signed and verified. */
  static long run(IdentityOptions options, BooleanSupplier goesOn) throws IOException {
    var settings =
        new IdentityService.Settings(
            List.of(Listen.parse("http://127.0.0.1:0")),
            List.of("127.0.0.1"),
            null,
            List.of(ApiForm.values()),
            1,
            16);
    long calls = 0;
    try (var service =
        IdentityService.start(settings, roles(options), MonitorEndpoint.newRegistry())) {
      InetSocketAddress address = service.listeners().get(0).address();
      while (goesOn.getAsBoolean()) {
        try (var socket = new Socket(Proxy.NO_PROXY)) {
          socket.connect(address, PATIENCE_MILLIS);
          socket.setSoTimeout(PATIENCE_MILLIS);
          var client = new ServiceWarmUp(socket);
          for (int n = 0; n < CALLS_ON_A_CONNECTION; n++) {
            client.call(calls++);
          }
        }
      }
    }
    return calls;
  }

  /** Both work on the calling thread, and so need no closing. */
  private static Roles roles(IdentityOptions options) {
    Instant now = Instant.now();
    TestAuthority root = TestAuthority.root("Warm-up", now);
    var code = TestAuthority.numbers(new TnAuthList(List.of("0000"), List.of()));
    TestAuthority carrier = root.issue(X5U.getHost(), TestAuthority.keyPair("P-256"), now, code);
    var key = SigningKey.of(IdentityAlgorithm.ES256, carrier.key(), X5U);
    var signer =
        IdentitySigner.builder(key.withCertificate(carrier.certificate()))
            .providers(options.providers())
            .numberPlan(options.numberPlan())
            .executor(Runnable::run);
    var verifier =
        IdentityVerifier.builder()
            .trust(root.chain())
            .preload(X5U, carrier.chain())
            .providers(options.providers())
            .numberPlan(options.numberPlan())
            .replayCapacity(1)
            .executor(Runnable::run);
    var rules =
        new SigningFilter.Settings(
            List.of(),
            List.of(),
            () -> Origination.of(Attestation.C),
            false,
            EmergencyCalls.STANDARD);
    return new Roles(
        new Roles.Signing(signer.build(), rules),
        new Roles.Verifying(verifier.build(), IdentityPolicy.markOnly(), EmergencyCalls.STANDARD));
  }

  private void call(long n) throws IOException {
    String caller = "{\"tn\":\"" + (12025550100L + n % 100) + "\"}";
    String callee = "{\"tn\":[\"12025550199\"]}";
    long now = Instant.now().getEpochSecond();
    String signed =
        post(
            "signing",
            "\"attest\":\"A\",\"orig\":"
                + caller
                + ",\"dest\":"
                + callee
                + ",\"iat\":"
                + now
                + ",\"origid\":\""
                + new UUID(now, n)
                + "\"");
    String identity =
        signed.substring(signed.indexOf(SIGNED) + SIGNED.length(), signed.lastIndexOf(",\""));
    String name = n % 2 == 0 ? SIGNED : "\"identityHeader\":";
    String verdict =
        post(
            "verification",
            "\"from\":"
                + caller
                + ",\"to\":"
                + callee
                + ",\"time\":"
                + now
                + ","
                + name
                + identity);
    if (!verdict.contains("TN-Validation-Passed")) {
      throw new IOException("its own signature failed");
    }
  }

  private String post(String step, String members) throws IOException {
    String body = "{\"" + step + "Request\":{" + members + "}}";
    String request =
        "POST /stir/v1/"
            + step
            + " HTTP/1.1\r\nHost: warm-up.invalid\r\nAccept: */*\r\n"
            + "Content-Type: application/json\r\nContent-Length: "
            + body.length()
            + "\r\n\r\n"
            + body;
    socket.getOutputStream().write(request.getBytes(US_ASCII));
    // An answer is written at once, and so comes over loopback in one piece.
    String answer =
        new String(buffer, 0, Math.max(0, socket.getInputStream().read(buffer)), US_ASCII);
    if (!answer.startsWith("HTTP/1.1 200") || !answer.endsWith("}}")) {
      throw new IOException("its own " + step + " request failed");
    }
    return answer;
  }
}
