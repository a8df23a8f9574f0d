package dev.proxychain.server.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.proxychain.client.internal.bundle.Bundle;
import dev.proxychain.client.internal.wire.ToProxy;
import dev.proxychain.client.internal.wire.ToServer;
import dev.proxychain.client.internal.wire.Wire;
import dev.proxychain.internal.credential.Demand;
import dev.proxychain.internal.credential.Grant;
import dev.proxychain.internal.credential.Query;
import dev.proxychain.internal.digest.DigestHash;
import dev.proxychain.internal.digest.Lease;
import dev.proxychain.internal.directory.DirectoryEntry;
import dev.proxychain.server.internal.pki.KeyedCertificate;
import dev.proxychain.testing.Program;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.SocketException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManagerFactory;

/** A proxy's end of the protocol on a blocking socket, so that a test sees every message. */
public final class WireProxy implements AutoCloseable {
  public static final Demand BOTH = new Demand(true, null, Set.of(DigestHash.MD5));

  private final SSLSocket socket;
  private final EmbeddedChannel codec = new EmbeddedChannel();
  private final List<ToProxy> missed = new ArrayList<>();
  private final List<DirectoryEntry> directory = new ArrayList<>();
  private int copies;
  private List<Lease> leases = List.of();
  private long readyCursor;

  /** Connects with this certificate, or with none if it is null. */
  public WireProxy(
      InetSocketAddress server, X509Certificate authority, KeyedCertificate own, String protocol)
      throws IOException, GeneralSecurityException {
    KeyStore store = KeyStore.getInstance("JKS");
    store.load(null, null);
    store.setCertificateEntry("authority", authority);
    if (own != null) {
      store.setKeyEntry("own", own.key(), new char[0], new X509Certificate[] {own.certificate()});
    }
    var keys = KeyManagerFactory.getInstance("SunX509");
    keys.init(store, new char[0]);
    var trust = TrustManagerFactory.getInstance("PKIX");
    trust.init(store);
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
    socket =
        (SSLSocket) context.getSocketFactory().createSocket(server.getAddress(), server.getPort());
    socket.setEnabledProtocols(new String[] {protocol});
    socket.setSoTimeout((int) Program.PATIENCE.toMillis());
    Wire.addProxyCodec(codec.pipeline());
  }

  /** Connects, and sends nothing yet. */
  public static WireProxy connect(InetSocketAddress server, Path bundleFile)
      throws IOException, GeneralSecurityException {
    Bundle bundle = Bundle.read(bundleFile);
    return new WireProxy(
        server,
        bundle.authority(),
        new KeyedCertificate(bundle.key(), bundle.certificate()),
        "TLSv1.3");
  }

  /** Connects as a proxy that holds nothing, and waits until the server is ready. */
  public static WireProxy ready(InetSocketAddress server, Path bundle)
      throws IOException, GeneralSecurityException {
    return connect(server, bundle).catchUp(Wire.NO_CURSOR);
  }

  public WireProxy greet(long cursor) throws IOException {
    send(new ToServer.Greeting(Wire.VERSION, cursor));
    return this;
  }

  public WireProxy catchUp(long cursor) throws IOException {
    return catchUp(new ToServer.Greeting(Wire.VERSION, cursor));
  }

  public WireProxy catchUp(ToServer.Greeting greeting) throws IOException {
    send(greeting);
    ToProxy message = next(ToProxy.class);
    for (; !(message instanceof ToProxy.LeaseOffer); message = next(ToProxy.class)) {
      assertThat(message).isNotInstanceOf(ToProxy.Refusal.class);
      missed.add(message);
    }
    leases = ((ToProxy.LeaseOffer) message).leases();
    readyCursor = next(ToProxy.Ready.class).cursor();
    return this;
  }

  /** Returns the messages of the catch-up. */
  public List<ToProxy> missed() {
    return missed;
  }

  /** Returns the leases of the first offer. */
  public List<Lease> leases() {
    return leases;
  }

  public long readyCursor() {
    return readyCursor;
  }

  public X509Certificate serverCertificate() throws IOException {
    return (X509Certificate) socket.getSession().getPeerCertificates()[0];
  }

  public Grant fetch(String username) throws IOException {
    return fetch(Query.fresh(username, BOTH, leases));
  }

  public Grant fetch(Query query) throws IOException {
    send(new ToServer.Queries(List.of(ToServer.Ask.of(1, query))));
    return next(ToProxy.Grants.class).answers().get(0).grant();
  }

  public void send(ToServer message) throws IOException {
    codec.writeOutbound(message);
    ByteBuf frame = codec.readOutbound();
    frame.readBytes(socket.getOutputStream(), frame.readableBytes()).release();
  }

  public void sendBytes(byte[] bytes) throws IOException {
    socket.getOutputStream().write(bytes);
  }

  /**
   * Returns the next message, which must be of this type. Copies of the directory are passed over.
   */
  public <T extends ToProxy> T next(Class<T> type) throws IOException {
    Object message = read();
    while (message instanceof ToProxy.DirectoryStart || message instanceof ToProxy.DirectoryPage) {
      if (message instanceof ToProxy.DirectoryPage page) {
        directory.addAll(page.entries());
      } else {
        directory.clear();
        copies++;
      }
      message = read();
    }
    assertThat(message).isInstanceOf(type);
    return type.cast(message);
  }

  /** Returns the last copy of the directory, without the changes since. */
  public List<DirectoryEntry> directory() {
    return directory;
  }

  /** Returns how often the server has begun to send the whole directory. */
  public int copies() {
    return copies;
  }

  private Object read() throws IOException {
    while (codec.inboundMessages().isEmpty()) {
      byte[] buffer = new byte[16_384];
      int length = socket.getInputStream().read(buffer);
      if (length < 0) {
        throw new EOFException("The server closed the connection");
      }
      codec.writeInbound(Unpooled.wrappedBuffer(buffer, 0, length));
    }
    return codec.readInbound();
  }

  /** Asserts that the next message is this refusal, and that the server then hangs up. */
  public void assertRefused(ToProxy.Reason reason) throws IOException {
    assertThat(next(ToProxy.Refusal.class).reason()).isEqualTo(reason);
    assertThatThrownBy(() -> next(ToProxy.class))
        .isInstanceOfAny(EOFException.class, SocketException.class);
  }

  @Override
  public void close() throws IOException {
    codec.finishAndReleaseAll();
    socket.close();
  }
}
