package dev.proxychain.jainsip.internal;

import dev.proxychain.internal.sip.AuthHeader;
import dev.proxychain.jainsip.header.PcAnswerHeader;
import dev.proxychain.jainsip.header.PcChallengeHeader;
import dev.proxychain.jainsip.header.PcHelloHeader;
import gov.nist.javax.sip.header.AuthenticationHeader;
import gov.nist.javax.sip.header.Authorization;
import gov.nist.javax.sip.header.AuthorizationList;
import gov.nist.javax.sip.header.ProxyAuthenticate;
import gov.nist.javax.sip.header.ProxyAuthenticateList;
import gov.nist.javax.sip.header.ProxyAuthorization;
import gov.nist.javax.sip.header.ProxyAuthorizationList;
import gov.nist.javax.sip.header.SIPHeader;
import gov.nist.javax.sip.header.SIPHeaderList;
import gov.nist.javax.sip.header.WWWAuthenticate;
import gov.nist.javax.sip.header.WWWAuthenticateList;
import gov.nist.javax.sip.message.ListMap;
import gov.nist.javax.sip.parser.AuthorizationParser;
import gov.nist.javax.sip.parser.HeaderParser;
import gov.nist.javax.sip.parser.ProxyAuthenticateParser;
import gov.nist.javax.sip.parser.ProxyAuthorizationParser;
import gov.nist.javax.sip.parser.WWWAuthenticateParser;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * One of the four authentication headers, and the classes that can stand for it. Each extends
 * JAIN-SIP's own class for that header, so an application's casts keep working.
 *
 * @param verbatim makes a header that is written exactly as it was read
 */
record AuthHeaderKind(
    String name,
    Class<? extends SIPHeaderList<? extends SIPHeader>> list,
    Function<String, HeaderParser> stockParser,
    Supplier<AuthenticationHeader> stock,
    Function<String, AuthenticationHeader> verbatim,
    Supplier<AuthenticationHeader> helloOrChallenge,
    Supplier<AuthenticationHeader> answerOrChallenge) {

  static final List<AuthHeaderKind> ALL =
      List.of(
          new AuthHeaderKind(
              AuthHeader.PROXY_AUTHORIZATION,
              ProxyAuthorizationList.class,
              ProxyAuthorizationParser::new,
              ProxyAuthorization::new,
              VerbatimProxyAuthorization::new,
              ProxyHello::new,
              ProxyAnswer::new),
          new AuthHeaderKind(
              AuthHeader.AUTHORIZATION,
              AuthorizationList.class,
              AuthorizationParser::new,
              Authorization::new,
              VerbatimAuthorization::new,
              EndpointHello::new,
              EndpointAnswer::new),
          new AuthHeaderKind(
              AuthHeader.PROXY_AUTHENTICATE,
              ProxyAuthenticateList.class,
              ProxyAuthenticateParser::new,
              ProxyAuthenticate::new,
              VerbatimProxyAuthenticate::new,
              ProxyChallenge::new,
              ProxyChallenge::new),
          new AuthHeaderKind(
              AuthHeader.WWW_AUTHENTICATE,
              WWWAuthenticateList.class,
              WWWAuthenticateParser::new,
              WWWAuthenticate::new,
              VerbatimWwwAuthenticate::new,
              EndpointChallenge::new,
              EndpointChallenge::new));

  static AuthHeaderKind named(String name) {
    for (AuthHeaderKind kind : ALL) {
      if (kind.name.equalsIgnoreCase(name)) {
        return kind;
      }
    }
    throw new IllegalArgumentException(name + " is not an authentication header");
  }

  boolean isChallenge() {
    return name.equals(AuthHeader.PROXY_AUTHENTICATE) || name.equals(AuthHeader.WWW_AUTHENTICATE);
  }

  /** JAIN-SIP lets a header repeat only if it knows its exact class. */
  void allowRepeats() {
    ListMap.addListHeader(verbatim.apply("").getClass(), list);
    ListMap.addListHeader(helloOrChallenge.get().getClass(), list);
    ListMap.addListHeader(answerOrChallenge.get().getClass(), list);
  }

  static final class ProxyHello extends ProxyAuthorization implements PcHelloHeader {}

  static final class ProxyAnswer extends ProxyAuthorization implements PcAnswerHeader {}

  static final class ProxyChallenge extends ProxyAuthenticate implements PcChallengeHeader {}

  static final class EndpointHello extends Authorization implements PcHelloHeader {}

  static final class EndpointAnswer extends Authorization implements PcAnswerHeader {}

  static final class EndpointChallenge extends WWWAuthenticate implements PcChallengeHeader {}

  static final class VerbatimProxyAuthorization extends ProxyAuthorization {
    private final String text;

    VerbatimProxyAuthorization(String text) {
      this.text = text;
    }

    @Override
    public StringBuilder encodeBody(StringBuilder buffer) {
      return buffer.append(text);
    }
  }

  static final class VerbatimAuthorization extends Authorization {
    private final String text;

    VerbatimAuthorization(String text) {
      this.text = text;
    }

    @Override
    public StringBuilder encodeBody(StringBuilder buffer) {
      return buffer.append(text);
    }
  }

  static final class VerbatimProxyAuthenticate extends ProxyAuthenticate {
    private final String text;

    VerbatimProxyAuthenticate(String text) {
      this.text = text;
    }

    @Override
    public StringBuilder encodeBody(StringBuilder buffer) {
      return buffer.append(text);
    }
  }

  static final class VerbatimWwwAuthenticate extends WWWAuthenticate {
    private final String text;

    VerbatimWwwAuthenticate(String text) {
      this.text = text;
    }

    @Override
    public StringBuilder encodeBody(StringBuilder buffer) {
      return buffer.append(text);
    }
  }
}
