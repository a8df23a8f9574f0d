package dev.proxychain.proxy.message;

import dev.proxychain.internal.sip.MalformedException;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A message that has a Via. What is not edited is written as the very bytes that arrived. */
public abstract sealed class SipMessage implements HeldMessage permits SipRequest, SipResponse {
  final Head head;
  final Via via;
  final ByteBuffer content;
  ByteBuffer firstLine;

  private final long sequence;
  private final @Nullable String problem;

  SipMessage(
      ByteBuffer firstLine,
      Head head,
      Via via,
      long sequence,
      ByteBuffer content,
      @Nullable String problem) {
    this.firstLine = firstLine;
    this.head = head;
    this.via = via;
    this.sequence = sequence;
    this.content = content;
    this.problem = problem;
  }

  /**
   * Reads a message from an array's buffer, which must not change afterwards.
   *
   * @throws MalformedException if it has no readable Via, and so cannot even be refused
   */
  public static SipMessage read(ByteBuffer bytes) throws MalformedException {
    return new MessageParser(bytes).parse();
  }

  /** Returns why it must not be acted on, fit for a reason phrase, or null if it is sound. */
  public @Nullable String problem() {
    return problem;
  }

  /** Returns the top Via as it arrived. */
  @Override
  public TopVia topVia() {
    return via.top();
  }

  @Override
  public String callId() {
    Field callId = head.first("Call-ID");
    return callId == null ? "" : callId.value();
  }

  @Override
  public long sequence() {
    return sequence;
  }

  @Override
  public List<String> headers(String name) {
    return head.values(name);
  }

  @Override
  public byte[] encode() {
    return head.encode(firstLine, content);
  }
}
