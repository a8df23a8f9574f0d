module com.example.modular {
  requires dev.proxychain.client;
  requires dev.proxychain.jainsip;
}
