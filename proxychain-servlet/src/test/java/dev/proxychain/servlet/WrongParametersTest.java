package dev.proxychain.servlet;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Collections;
import java.util.Enumeration;
import java.util.HashMap;
import java.util.Map;
import javax.servlet.ServletConfig;
import javax.servlet.ServletContext;
import javax.servlet.ServletException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A servlet with a wrong setting does not start, and says which. None of these connects. */
class WrongParametersTest {
  private record Config(Map<String, String> values) implements ServletConfig {
    @Override
    public String getServletName() {
      return "test";
    }

    @Override
    public ServletContext getServletContext() {
      return null;
    }

    @Override
    public String getInitParameter(String name) {
      return values.get(name);
    }

    @Override
    public Enumeration<String> getInitParameterNames() {
      return Collections.enumeration(values.keySet());
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          bundle            |                 | proxychain.bundle is missing
          bundle            | nowhere.bundle  | nowhere.bundle
          server            |                 | proxychain.server is missing
          server            | 127.0.0.1:port  | proxychain.server: "127.0.0.1:port" is not HOST
          scheme            | proxychain      | proxychain.scheme is unknown
          schemes           | basic           | is not one of [proxychain, digest
          role              | router          | is not one of [proxy, proxy-and-registrar, endpoint]
          realms            | acme.example    | is not one of [default, all]
          addresses         | any             | is not one of [strict, own-name-at-any-host
          digest-algorithms | SHA-1           | proxychain.digest-algorithms: Digest algorithms are
          methods           | ''              | proxychain.methods: it is empty
          methods           | INVITE, ACK     | ACK and CANCEL cannot be challenged
          trust             | pbx.example.com | "pbx.example.com" is not an IP address
          trust             | 192.0.2.300     | proxychain.trust
          in-dialog-wait-ms | soon            | proxychain.in-dialog-wait-ms
          identity.key      | key.pem         | proxychain.identity.url is missing
          identity.policy   | require         | proxychain.identity.policy is unknown, or needs
          identity.roots    | nowhere.pem     | nowhere.pem
          """)
  void theErrorNamesTheProblem(String name, String value, String message) {
    var values = new HashMap<String, String>();
    values.put("proxychain.bundle", "absent.bundle");
    values.put("proxychain.server", "127.0.0.1");
    values.compute("proxychain." + name, (key, old) -> value);

    assertThatThrownBy(() -> ServletAuthenticator.fromInitParameters(new Config(values)))
        .isInstanceOf(ServletException.class)
        .hasMessageContaining(message);
  }
}
