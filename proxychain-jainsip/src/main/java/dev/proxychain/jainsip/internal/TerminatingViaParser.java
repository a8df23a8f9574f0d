package dev.proxychain.jainsip.internal;

import gov.nist.javax.sip.header.SIPHeader;
import gov.nist.javax.sip.parser.ViaParser;
import java.text.ParseException;

/**
 * Refuses a Via that ends in a backslash. In a comment, JAIN-SIP's parser takes the line end for
 * the escaped character and then appends until memory runs out, before anyone is authenticated.
 */
public final class TerminatingViaParser extends ViaParser {
  private final boolean endsInEscape;

  /** Called by JAIN-SIP, with a whole header line. */
  public TerminatingViaParser(String line) {
    super(line);
    this.endsInEscape = line.endsWith("\\\n");
  }

  @Override
  public SIPHeader parse() throws ParseException {
    if (endsInEscape) {
      throw new ParseException("The Via ends in a backslash", 0);
    }
    return super.parse();
  }
}
