package dev.proxychain.sample;

import dev.proxychain.Account;
import dev.proxychain.AccountStore;
import dev.proxychain.AddressPolicy;
import dev.proxychain.Authenticator;
import dev.proxychain.ClientAuthenticator;
import dev.proxychain.InProcessCredentials;
import dev.proxychain.servlet.AuthenticatingSipServlet;
import dev.proxychain.servlet.ServletAuthenticator;
import dev.proxychain.servlet.ServletUserAgent;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ForkJoinPool;
import javax.servlet.ServletException;
import javax.servlet.sip.SipServlet;
import javax.servlet.sip.SipServletRequest;
import javax.servlet.sip.SipServletResponse;
import javax.servlet.sip.SipURI;

/** The servlets that docs/servlet.md quotes. */
public final class ManualServlets {
  private ManualServlets() {}

  /** A registrar for two realms, each with one password for all. */
  public static final class OwnUsers extends AuthenticatingSipServlet {
    private final AccountStore users = everyoneHas("secret");
    private final AccountStore acmeUsers = everyoneHas("acme");

    // sample: servlet-own-users
    @Override
    protected ServletAuthenticator createAuthenticator() {
      var credentials = InProcessCredentials.builder("example.com", users).build();
      credentials.addRealm("acme.example", acmeUsers);
      var core = Authenticator.builder().credentials(credentials);
      core.addressPolicy(AddressPolicy.ownNameAtAnyHost());
      return ServletAuthenticator.builder(core.build()).inDialogWait(Duration.ofSeconds(2)).build();
    }

    // end

    @Override
    protected void doRegister(SipServletRequest request) throws IOException {
      accept(request);
    }
  }

  /** A registrar that was written before it had authentication. */
  public static final class Existing extends SipServlet {
    private transient ServletAuthenticator authenticator;

    @Override
    public void init() throws ServletException {
      authenticator = ServletAuthenticator.fromInitParameters(getServletConfig());
    }

    // sample: servlet-existing
    @Override
    protected void doRequest(SipServletRequest request) throws ServletException, IOException {
      authenticator.handle(request, super::doRequest);
    }

    // end

    @Override
    protected void doRegister(SipServletRequest request) throws IOException {
      accept(request);
    }

    @Override
    public void destroy() {
      authenticator.close();
    }
  }

  /** A user of a carrier. The container makes it, so its agent is static. */
  public static final class CarriersUser extends SipServlet {
    private static volatile ServletUserAgent agent;

    static void send(String name, String password, SipURI carrier, SipServletRequest request)
        throws ServletException, IOException {
      // sample: servlet-send
      var account = ClientAuthenticator.forAnyRealm(name).password(password).build();
      agent = new ServletUserAgent(account, carrier);

      // For each request, in place of request.send():
      agent.send(request);
      // end
    }

    // sample: servlet-retry
    @Override
    protected void doResponse(SipServletResponse response) throws ServletException, IOException {
      if (!agent.retry(response)) {
        super.doResponse(response);
      }
    }

    // end
  }

  private static AccountStore everyoneHas(String password) {
    return AccountStore.blocking(
        name -> Optional.of(Account.withPassword(password)), ForkJoinPool.commonPool());
  }

  private static void accept(SipServletRequest request) throws IOException {
    SipServletResponse ok = request.createResponse(200);
    ok.addHeader("X-User", ServletAuthenticator.user(request).orElseThrow().toString());
    ok.addHeader("X-Target", ServletAuthenticator.view(request).requestUri());
    ok.send();
  }
}
