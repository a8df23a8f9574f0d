package dev.proxychain.proxy.jain;

import dev.proxychain.proxy.transport.Flow;
import dev.proxychain.proxy.transport.Transport;
import gov.nist.javax.sip.message.SIPMessage;
import gov.nist.javax.sip.stack.MessageChannel;
import gov.nist.javax.sip.stack.RawMessageChannel;
import gov.nist.javax.sip.stack.SIPTransactionStack;
import java.net.InetAddress;
import java.util.function.Consumer;

/** A flow as a JAIN-SIP transaction sees it. */
final class FlowChannel extends MessageChannel implements RawMessageChannel {
  private final SIPTransactionStack stack;
  private final Flow flow;
  private final Consumer<SIPMessage> send;

  FlowChannel(SIPTransactionStack stack, Flow flow, Consumer<SIPMessage> send) {
    this.stack = stack;
    this.flow = flow;
    this.send = send;
  }

  @Override
  public void sendMessage(SIPMessage message) {
    send.accept(message);
  }

  @Override
  public void sendMessage(SIPMessage message, InetAddress address, int port) {
    send.accept(message);
  }

  @Override
  protected void sendMessage(byte[] message, InetAddress address, int port, boolean reconnect) {
    throw new UnsupportedOperationException("Transactions here send messages, not bytes");
  }

  @Override
  public void processMessage(SIPMessage message) {
    throw new UnsupportedOperationException("Only a stack with listening points routes to itself");
  }

  /** Does nothing: a connection outlives its transactions. */
  @Override
  public void close() {}

  @Override
  public SIPTransactionStack getSIPStack() {
    return stack;
  }

  @Override
  public String getTransport() {
    return flow.transport().name();
  }

  @Override
  public boolean isReliable() {
    return flow.transport().isStream();
  }

  @Override
  public boolean isSecure() {
    return flow.transport() == Transport.TLS;
  }

  @Override
  public String getKey() {
    return flow.toString();
  }

  @Override
  public String getPeerAddress() {
    return getPeerInetAddress().getHostAddress();
  }

  @Override
  protected InetAddress getPeerInetAddress() {
    return flow.remote().getAddress();
  }

  @Override
  public InetAddress getPeerPacketSourceAddress() {
    return getPeerInetAddress();
  }

  @Override
  public int getPeerPort() {
    return flow.remote().getPort();
  }

  @Override
  public int getPeerPacketSourcePort() {
    return getPeerPort();
  }

  @Override
  protected String getPeerProtocol() {
    return getTransport();
  }

  @Override
  public String getViaHost() {
    return flow.listener().host();
  }

  @Override
  public int getViaPort() {
    return flow.listener().port();
  }
}
