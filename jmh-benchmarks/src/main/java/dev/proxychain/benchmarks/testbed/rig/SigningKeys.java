package dev.proxychain.benchmarks.testbed.rig;

import dev.proxychain.benchmarks.testbed.load.Certificates;

/** The options with which proxies sign for {@link ServerHome#REALM}, and verify its signatures. */
public record SigningKeys(Certificates.Pem files) {
  private static final String URL = "https://" + ServerHome.REALM + "/certificate.pem";

  /** Takes a type such as {@code P-256} or {@code RSA-2048}. */
  public static SigningKeys of(Testbed testbed, String keyType) {
    return new SigningKeys(testbed.certificates().of(ServerHome.REALM, keyType));
  }

  public ProxySetup signing(ProxySetup proxy) {
    return proxy.with(
        "--identity-key=" + files.key(),
        "--identity-cert=" + files.certificate(),
        "--identity-cert-url=" + URL);
  }

  /** Returns a proxy that refuses what has no valid signature. It fetches no certificate. */
  public ProxySetup verifying(ProxySetup proxy) {
    return proxy.with(
        "--identity-verify=require",
        "--identity-trust=" + files.authority(),
        "--identity-preload=" + URL + "=" + files.certificate());
  }
}
