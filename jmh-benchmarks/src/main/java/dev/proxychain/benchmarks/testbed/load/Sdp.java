package dev.proxychain.benchmarks.testbed.load;

/** The ends of the generator's messages, with an SDP body and with none. */
final class Sdp {
  static final String TEXT =
      """
      v=0
      o=- 2890844526 2890844526 IN IP4 127.0.0.1
      s=-
      c=IN IP4 127.0.0.1
      t=0 0
      m=audio 49172 RTP/AVP 0 8 101
      a=rtpmap:0 PCMU/8000
      a=rtpmap:8 PCMA/8000
      a=rtpmap:101 telephone-event/8000
      a=sendrecv
      """
          .replace("\n", "\r\n");

  static final String BODY =
      "Content-Type: application/sdp\r\nContent-Length: " + TEXT.length() + "\r\n\r\n" + TEXT;
  static final String NO_BODY = "Content-Length: 0\r\n\r\n";

  private Sdp() {}
}
