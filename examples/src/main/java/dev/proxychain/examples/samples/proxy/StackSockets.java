package dev.proxychain.examples.samples.proxy;

import static java.util.Objects.requireNonNull;

import gov.nist.core.net.NetworkLayer;
import gov.nist.javax.sip.SipStackImpl;
import java.io.IOException;
import java.net.ConnectException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketException;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLServerSocket;
import javax.net.ssl.SSLSocket;
import org.jspecify.annotations.Nullable;

/**
 * Sockets for a JAIN-SIP stack that connects to one server at most, and checks its TLS name.
 *
 * <p>JAIN-SIP's own accept a certificate for any name, and when a peer's connection has closed they
 * connect to whichever host its Via gave. A {@code TLS_SECURITY_POLICY} would not do for the name:
 * it is given a client transaction, which a stateless proxy does not have.
 */
public class StackSockets implements NetworkLayer {
  private static final int CONNECT_MILLIS = 8000;

  private final SSLContext tls;
  private final @Nullable InetSocketAddress server;

  /**
   * @param server resolved from the name that its certificate must have; null to connect to nobody
   */
  public StackSockets(SSLContext tls, @Nullable InetSocketAddress server) {
    this.tls = tls;
    this.server = server;
  }

  public final SSLContext tls() {
    return tls;
  }

  @Override
  public Socket createSocket(InetAddress address, int port) throws IOException {
    return createSocket(address, port, null, 0);
  }

  @Override
  public Socket createSocket(InetAddress address, int port, @Nullable InetAddress local)
      throws IOException {
    return createSocket(address, port, local, 0);
  }

  @Override
  public Socket createSocket(
      InetAddress address, int port, @Nullable InetAddress local, int localPort)
      throws IOException {
    if (!new InetSocketAddress(address, port).equals(server)) {
      throw new ConnectException("The peer's connection has closed");
    }
    var socket = new Socket();
    try {
      socket.setTcpNoDelay(true);
      socket.bind(new InetSocketAddress(local, localPort));
      socket.connect(server, CONNECT_MILLIS);
      return socket;
    } catch (IOException e) {
      socket.close();
      throw e;
    }
  }

  @Override
  public SSLSocket createSSLSocket(InetAddress address, int port) throws IOException {
    return createSSLSocket(address, port, null);
  }

  @Override
  public SSLSocket createSSLSocket(InetAddress address, int port, @Nullable InetAddress local)
      throws IOException {
    Socket plain = createSocket(address, port, local);
    String name = requireNonNull(server).getHostString();
    var socket = (SSLSocket) tls.getSocketFactory().createSocket(plain, name, port, true);
    SSLParameters parameters = socket.getSSLParameters();
    parameters.setEndpointIdentificationAlgorithm("HTTPS");
    socket.setSSLParameters(parameters);
    return socket;
  }

  @Override
  public ServerSocket createServerSocket(int port, int backlog, InetAddress local)
      throws IOException {
    return new ServerSocket(port, backlog, local);
  }

  @Override
  public SSLServerSocket createSSLServerSocket(int port, int backlog, InetAddress local)
      throws IOException {
    return (SSLServerSocket) tls.getServerSocketFactory().createServerSocket(port, backlog, local);
  }

  @Override
  public DatagramSocket createDatagramSocket() throws SocketException {
    return new DatagramSocket();
  }

  @Override
  public DatagramSocket createDatagramSocket(int port, InetAddress local) throws SocketException {
    return new DatagramSocket(port, local);
  }

  @Override
  public void setSipStack(SipStackImpl stack) {}
}
