package dev.proxychain.proxy.message;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** A response that is read in place. */
public final class SipResponse extends SipMessage implements HeldResponse {
  private final int status;

  SipResponse(
      int status,
      ByteBuffer firstLine,
      Head head,
      Via via,
      long sequence,
      ByteBuffer content,
      @Nullable String problem) {
    super(firstLine, head, via, sequence, content, problem);
    this.status = status;
  }

  @Override
  public int status() {
    return status;
  }

  @Override
  public String method() {
    String cseq = head.values("CSeq").get(0);
    return cseq.substring(Math.max(cseq.lastIndexOf(' '), cseq.lastIndexOf('\t')) + 1);
  }

  @Override
  public boolean hasSecondVia() {
    return via.others() != null || head.repeats("Via");
  }

  @Override
  public void removeTopVia() {
    head.replaceFirst("Via", via.others());
  }

  @Override
  public void remove(String name) {
    head.removeIf(name, value -> true);
  }
}
