package dev.proxychain.jainsip.internal;

import dev.proxychain.internal.chain.Answer;
import dev.proxychain.internal.chain.Challenge;
import dev.proxychain.internal.chain.Hello;
import dev.proxychain.internal.sip.AuthHeader;
import dev.proxychain.internal.sip.MalformedException;
import dev.proxychain.internal.sip.Syntax;
import gov.nist.core.NameValue;
import gov.nist.javax.sip.header.AuthenticationHeader;
import gov.nist.javax.sip.header.SIPHeader;
import gov.nist.javax.sip.parser.HeaderParser;
import gov.nist.javax.sip.parser.ParserFactory;
import java.text.ParseException;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Parses the four authentication headers in place of JAIN-SIP's parsers, which repair or drop what
 * is malformed. This one never fails: text that is not a list of distinct parameters is kept as it
 * came, so that core can refuse it if it is ours and the next hop gets it if it is not.
 */
public final class AuthHeaderParser extends HeaderParser {
  // JAIN-SIP's unfolding drops the space after the scheme. No real scheme is followed by "=".
  private static final Pattern SCHEME_JOINED_TO_PARAMETER =
      Pattern.compile("^(PC|Digest)(?=[a-z-]+[ \t]*=)", Pattern.CASE_INSENSITIVE);
  private static final Set<String> DIGEST_TOKENS = Set.of("algorithm", "nc", "stale", "userhash");

  private static boolean installed;

  private final String line;

  /** Called by JAIN-SIP, with a whole header line. */
  public AuthHeaderParser(String line) {
    super(line);
    this.line = line;
  }

  /** Makes every stack in this class loader use this parser; JAIN-SIP has one table for all. */
  public static synchronized void install() {
    if (!installed) {
      for (AuthHeaderKind kind : AuthHeaderKind.ALL) {
        kind.allowRepeats();
        ParserFactory.addToParserTable(kind.name(), AuthHeaderParser.class);
      }
      ParserFactory.addToParserTable("Via", TerminatingViaParser.class);
      ParserFactory.addToParserTable("v", TerminatingViaParser.class);
      installed = true;
    }
  }

  @Override
  public SIPHeader parse() {
    int colon = line.indexOf(':');
    return parse(line.substring(0, colon).trim(), line.substring(colon + 1).trim());
  }

  static SIPHeader parse(String name, String value) {
    AuthHeaderKind kind = AuthHeaderKind.named(name);
    String text = SCHEME_JOINED_TO_PARAMETER.matcher(value).replaceFirst("$1 ");
    AuthHeader parsed;
    try {
      parsed = AuthHeader.parse(text);
    } catch (MalformedException e) {
      AuthenticationHeader verbatim = kind.verbatim().apply(text);
      verbatim.setScheme(text.split("[ \t]", 2)[0]);
      return verbatim;
    }
    if (parsed.scheme().equalsIgnoreCase(AuthHeader.PC)) {
      return fill(emptyPcHeader(kind, parsed), parsed, kind);
    }
    try {
      return kind.stockParser().apply(kind.name() + ": " + text + "\n").parse();
    } catch (ParseException stricterThanPhones) {
      return fill(kind.stock().get(), parsed, kind);
    }
  }

  private static AuthenticationHeader emptyPcHeader(AuthHeaderKind kind, AuthHeader parsed) {
    try {
      if (kind.isChallenge()) {
        Challenge.parse(parsed);
      } else if (Answer.isIn(parsed)) {
        Answer.parse(parsed);
        return kind.answerOrChallenge().get();
      } else {
        Hello.parse(parsed);
      }
      return kind.helloOrChallenge().get();
    } catch (MalformedException notVersion2) {
      return kind.stock().get();
    }
  }

  private static SIPHeader fill(
      AuthenticationHeader header, AuthHeader parsed, AuthHeaderKind kind) {
    boolean digest = parsed.scheme().equalsIgnoreCase(AuthHeader.DIGEST);
    header.setScheme(parsed.scheme());
    for (String name : parsed.names()) {
      String value = Objects.requireNonNull(parsed.optional(name));
      // JAIN-SIP holds a quoted value with its escapes.
      var parameter = new NameValue(name, value.replace("\\", "\\\\").replace("\"", "\\\""));
      boolean token = DIGEST_TOKENS.contains(name) || (name.equals("qop") && !kind.isChallenge());
      if (!(digest && token && Syntax.isToken(value))) {
        parameter.setQuotedValue();
      }
      header.setParameter(parameter);
    }
    return header;
  }
}
