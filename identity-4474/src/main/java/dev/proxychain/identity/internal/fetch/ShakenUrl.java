package dev.proxychain.identity.internal.fetch;

import java.io.IOException;
import java.net.URI;

/** What SHAKEN allows in an {@code x5u}. */
final class ShakenUrl {
  static final String PORT_RULE = "SHAKEN allows only https on port 443 or 8443";

  private ShakenUrl() {}

  static void requireOnlyAPath(URI url) throws IOException {
    if (url.getRawQuery() != null || url.getRawFragment() != null || url.getRawUserInfo() != null) {
      throw new IOException("SHAKEN allows no query, fragment or user name in the URL");
    }
  }

  static boolean hasUsualPort(URI url) {
    return url.getPort() < 0 || url.getPort() == 443 || url.getPort() == 8443;
  }
}
