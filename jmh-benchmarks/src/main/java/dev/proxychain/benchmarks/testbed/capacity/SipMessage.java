package dev.proxychain.benchmarks.testbed.capacity;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxychain.Header;
import dev.proxychain.RequestView;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.SocketAddress;
import java.util.List;
import java.util.stream.Stream;

/** Enough of a SIP message for the testbed's own phones: no body, no folding, no compact names. */
record SipMessage(String startLine, List<Header> fields) implements RequestView {
  private static final int MAX_BYTES = 8192;

  /** Returns room for one message. */
  static DatagramPacket newPacket() {
    return new DatagramPacket(new byte[MAX_BYTES], MAX_BYTES);
  }

  static SipMessage parse(DatagramPacket packet) {
    List<String> lines =
        new String(packet.getData(), 0, packet.getLength(), UTF_8).lines().toList();
    List<Header> fields =
        lines.stream()
            .skip(1)
            .map(line -> line.split(":", 2))
            .filter(parts -> parts.length == 2)
            .map(parts -> new Header(parts[0].strip(), parts[1].strip()))
            .toList();
    return new SipMessage(lines.isEmpty() ? "" : lines.get(0), fields);
  }

  /** Returns a response's status, or 0 for a request. */
  int status() {
    return startLine.startsWith("SIP/2.0 ") ? Integer.parseInt(word(1)) : 0;
  }

  @Override
  public String method() {
    return word(0);
  }

  @Override
  public String requestUri() {
    return word(1);
  }

  private String word(int index) {
    return startLine.split(" ", -1)[index];
  }

  List<Header> named(String... names) {
    return fields.stream()
        .filter(field -> Stream.of(names).anyMatch(field.name()::equalsIgnoreCase))
        .toList();
  }

  @Override
  public List<String> headers(String name) {
    return named(name).stream().map(Header::value).toList();
  }

  String header(String name) {
    return String.join(",", headers(name));
  }

  @Override
  public byte[] body() {
    return new byte[0];
  }

  SipMessage plus(List<Header> more) {
    return new SipMessage(startLine, Stream.concat(fields.stream(), more.stream()).toList());
  }

  SipMessage plus(String name, String value) {
    return plus(List.of(new Header(name, value)));
  }

  void send(DatagramSocket socket, SocketAddress destination) throws IOException {
    var text = new StringBuilder(startLine).append("\r\n");
    fields.forEach(field -> text.append(field.name() + ": " + field.value() + "\r\n"));
    byte[] bytes = text.append("Content-Length: 0\r\n\r\n").toString().getBytes(UTF_8);
    socket.send(new DatagramPacket(bytes, bytes.length, destination));
  }
}
