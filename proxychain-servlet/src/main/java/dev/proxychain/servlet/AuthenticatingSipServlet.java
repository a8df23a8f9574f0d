package dev.proxychain.servlet;

import java.io.IOException;
import javax.servlet.ServletConfig;
import javax.servlet.ServletException;
import javax.servlet.ServletRequest;
import javax.servlet.ServletResponse;
import javax.servlet.sip.SipServlet;
import javax.servlet.sip.SipServletRequest;
import org.jspecify.annotations.Nullable;

/**
 * A SIP servlet whose {@code doRequest}, {@code doInvite} and the like see only the requests that a
 * {@link ServletAuthenticator} has let in. {@link ServletAuthenticator#user} tells who sent one.
 * Configure it with {@code proxychain.*} init parameters, or override {@link #createAuthenticator}.
 *
 * <pre>{@code
 * public class Registrar extends AuthenticatingSipServlet {
 *   protected void doRegister(SipServletRequest request) throws IOException {
 *     bind(ServletAuthenticator.user(request).orElseThrow(), request);
 *   }
 * }
 * }</pre>
 *
 * <p>ACK, CANCEL and exempt requests arrive with no user. After a fetch, a request arrives on one
 * of the adapter's threads, outside any lock that the container holds on its session.
 */
public abstract class AuthenticatingSipServlet extends SipServlet {
  private transient volatile @Nullable ServletAuthenticator authenticator;

  /** For subclasses. */
  protected AuthenticatingSipServlet() {}

  /**
   * Returns the authenticator, which this servlet will close. It is called after {@code init()}.
   */
  protected ServletAuthenticator createAuthenticator() throws ServletException {
    return ServletAuthenticator.fromInitParameters(getServletConfig());
  }

  /** Releases what {@code init()} acquired. By default it does nothing. */
  protected void onDestroy() {}

  /** Calls {@code init()}, which a subclass may override, and then {@link #createAuthenticator}. */
  @Override
  public final void init(ServletConfig config) throws ServletException {
    super.init(config);
    authenticator = createAuthenticator();
  }

  /** Authenticates a request before {@code doRequest}. Responses pass unchanged. */
  @Override
  public final void service(@Nullable ServletRequest request, @Nullable ServletResponse response)
      throws ServletException, IOException {
    ServletAuthenticator current = authenticator;
    if (request == null) {
      super.service(null, response);
    } else if (current == null) {
      throw new ServletException("The servlet is not in service, so no request can be checked");
    } else {
      current.handle((SipServletRequest) request, admitted -> super.service(admitted, null));
    }
  }

  /** Closes the authenticator, and then calls {@link #onDestroy}. */
  @Override
  public final void destroy() {
    try (ServletAuthenticator closing = authenticator) {
      authenticator = null;
    } finally {
      onDestroy();
    }
  }
}
