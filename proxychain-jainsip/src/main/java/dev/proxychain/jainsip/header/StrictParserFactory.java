package dev.proxychain.jainsip.header;

import dev.proxychain.jainsip.internal.AuthHeaderParser;
import dev.proxychain.jainsip.internal.StrictMessageParser;
import gov.nist.javax.sip.parser.MessageParser;
import gov.nist.javax.sip.parser.MessageParserFactory;
import gov.nist.javax.sip.stack.SIPTransactionStack;

/**
 * JAIN-SIP's message parser with two corrections: every folded header keeps its space, and a
 * repeated From, To, Call-ID, CSeq, Expires or Refer-To is noticed, so that the request gets 400.
 * Without it the stack discards the repeats, and the first is both authenticated and forwarded.
 *
 * <pre>{@code
 * properties.setProperty(StrictParserFactory.PROPERTY, StrictParserFactory.class.getName());
 * }</pre>
 *
 * <p>Use it on a server that faces the network. It sets no limit on a message's size, which is the
 * stack's {@code MAX_MESSAGE_SIZE}.
 */
public final class StrictParserFactory implements MessageParserFactory {
  /** The stack property that takes this class's name. */
  public static final String PROPERTY = "gov.nist.javax.sip.MESSAGE_PARSER_FACTORY";

  /** Called by the stack. It also installs the parsers of the four authentication headers. */
  public StrictParserFactory() {
    AuthHeaderParser.install();
  }

  @Override
  public MessageParser createMessageParser(SIPTransactionStack stack) {
    return new StrictMessageParser();
  }
}
