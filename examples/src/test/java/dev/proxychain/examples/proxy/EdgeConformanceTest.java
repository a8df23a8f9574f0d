package dev.proxychain.examples.proxy;

class EdgeConformanceTest extends StatefulConformanceTest {
  @Override
  ProxyBuilder builder() {
    return SipProxy.builder().engine(Engine.NETTY);
  }
}
