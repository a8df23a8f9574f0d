package dev.proxychain.examples.samples.proxy;

import gov.nist.javax.sip.header.Unsupported;
import gov.nist.javax.sip.message.SIPRequest;
import gov.nist.javax.sip.message.SIPResponse;
import javax.sip.header.OptionTag;
import javax.sip.message.Response;

/** Builds the responses that need more than a status. */
final class Responses {
  private Responses() {}

  /** Returns a 420 that lists every option tag of a header, since the proxy supports none. */
  static SIPResponse badExtension(SIPRequest request, String header) {
    SIPResponse response = request.createResponse(Response.BAD_EXTENSION);
    request
        .getHeaders(header)
        .forEachRemaining(
            tag -> response.addHeader(new Unsupported(((OptionTag) tag).getOptionTag())));
    return response;
  }
}
