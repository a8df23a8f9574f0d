package dev.proxychain.proxy;

class StatelessConformanceTest extends StatefulConformanceTest {
  @Override
  ProxyBuilder builder() {
    return SipProxy.builder().stateless(true);
  }
}
