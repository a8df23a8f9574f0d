package dev.proxychain.identity.internal.fetch;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketImpl;

/** Gives a fixed answer, and is connected to nothing. */
final class FakeSocket extends Socket {
  private final InetAddress peer;
  private final String response;

  FakeSocket(InetAddress peer, String response) throws IOException {
    super((SocketImpl) null);
    this.peer = peer;
    this.response = response;
  }

  @Override
  public InetAddress getInetAddress() {
    return peer;
  }

  @Override
  public InputStream getInputStream() {
    return new ByteArrayInputStream(response.getBytes(ISO_8859_1));
  }

  @Override
  public OutputStream getOutputStream() {
    return OutputStream.nullOutputStream();
  }

  @Override
  public synchronized void close() {}
}
