package dev.proxychain.proxy;

class EdgeConformanceTest extends StatefulConformanceTest {
  @Override
  ProxyBuilder builder() {
    return SipProxy.builder().engine(Engine.NETTY);
  }
}
