package dev.proxychain.examples.samples;

import dev.proxychain.Authenticator;
import dev.proxychain.client.CredentialClient;
import dev.proxychain.jainsip.ServerGuard;
import java.io.IOException;
import java.nio.file.Path;
import java.util.TooManyListenersException;
import javax.sip.SipListener;
import javax.sip.SipProvider;
import javax.sip.SipStack;

/** Puts authentication in front of an existing JAIN-SIP proxy or registrar. */
final class ProtectAServer {
  private ProtectAServer() {}

  /** Returns the client, to close when the application stops. */
  static CredentialClient protect(
      SipStack stack,
      SipProvider provider,
      SipListener listener,
      Path bundle,
      String host,
      int port)
      throws IOException, TooManyListenersException {
    // sample: protect-a-server
    var credentials = CredentialClient.builder().bundle(bundle).server(host, port).start();
    var authenticator = Authenticator.builder().credentials(credentials).build();
    provider.addSipListener(ServerGuard.of(authenticator).protect(stack, listener));
    // end
    return credentials;
  }
}
