package dev.proxychain.examples.samples.proxy;

class StatelessProxyTest extends ProxyCases {
  StatelessProxyTest() {
    super(true);
  }
}
