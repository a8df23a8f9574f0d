package dev.proxychain.examples.phone;

import static java.nio.charset.StandardCharsets.UTF_8;

import gov.nist.core.net.NetworkLayer;
import gov.nist.javax.sip.SipStackImpl;
import java.io.IOException;
import java.net.DatagramPacket;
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

/** A phone's sockets. JAIN-SIP's own would accept a TLS certificate for any name. */
record PhoneSockets(SSLContext tls, String proxyName, WireTap tap) implements NetworkLayer {
  private static final int CONNECT_MILLIS = 8000;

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
    var socket = new Socket();
    try {
      socket.setTcpNoDelay(true);
      socket.bind(new InetSocketAddress(local, localPort));
      socket.connect(new InetSocketAddress(address, port), CONNECT_MILLIS);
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
    var socket = (SSLSocket) tls.getSocketFactory().createSocket(plain, proxyName, port, true);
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
    return new DatagramSocket(port, local) {
      @Override
      public void send(DatagramPacket packet) throws IOException {
        tap.onDatagram(true, textOf(packet));
        super.send(packet);
      }

      @Override
      public void receive(DatagramPacket packet) throws IOException {
        super.receive(packet);
        tap.onDatagram(false, textOf(packet));
      }
    };
  }

  private static String textOf(DatagramPacket packet) {
    return new String(packet.getData(), packet.getOffset(), packet.getLength(), UTF_8);
  }

  @Override
  public void setSipStack(SipStackImpl stack) {}
}
