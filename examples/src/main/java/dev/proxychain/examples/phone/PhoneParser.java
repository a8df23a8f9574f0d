package dev.proxychain.examples.phone;

import dev.proxychain.Header;
import dev.proxychain.internal.sip.SecurityMechanism;
import dev.proxychain.jainsip.internal.Messages;
import dev.proxychain.jainsip.internal.StrictMessageParser;
import gov.nist.javax.sip.message.SIPMessage;
import gov.nist.javax.sip.parser.ParseExceptionListener;
import java.text.ParseException;

/** Keeps Security-Server as it was written, since {@code d-ver} is a hash of that text. */
final class PhoneParser extends StrictMessageParser {
  @Override
  protected void processHeader(
      String line, SIPMessage message, ParseExceptionListener listener, byte[] raw)
      throws ParseException {
    String[] parts = line.split(":", 2);
    if (parts.length == 2 && parts[0].trim().equalsIgnoreCase(SecurityMechanism.SERVER)) {
      Messages.add(message, new Header(SecurityMechanism.SERVER, parts[1].trim()));
    } else {
      super.processHeader(line, message, listener, raw);
    }
  }
}
