module com.example.embedded {
  requires dev.proxychain.client;
  requires dev.proxychain.identity;
  requires dev.proxychain.server;
  requires java.sql;
  requires org.javassist;
}
