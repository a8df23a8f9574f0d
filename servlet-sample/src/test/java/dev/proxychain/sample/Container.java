package dev.proxychain.sample;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.restcomm.NoRelayRouter;
import dev.proxychain.testing.conformance.UdpPeer;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Map;
import java.util.Properties;
import javax.servlet.sip.SipFactory;
import javax.servlet.sip.SipServlet;
import org.apache.catalina.LifecycleException;
import org.apache.catalina.connector.Connector;
import org.apache.catalina.core.StandardHost;
import org.apache.catalina.core.StandardServer;
import org.apache.catalina.loader.WebappClassLoader;
import org.apache.catalina.loader.WebappLoader;
import org.mobicents.servlet.sip.catalina.SipProtocolHandler;
import org.mobicents.servlet.sip.catalina.SipStandardEngine;
import org.mobicents.servlet.sip.catalina.SipStandardManager;
import org.mobicents.servlet.sip.catalina.SipStandardService;
import org.mobicents.servlet.sip.core.SipApplicationDispatcherImpl;
import org.mobicents.servlet.sip.router.DefaultApplicationRouterProvider;
import org.mobicents.servlet.sip.startup.SipContextConfig;
import org.mobicents.servlet.sip.startup.SipStandardContext;

/** RestComm Sip Servlets on a loopback port, with one application. Only one can run at a time. */
final class Container implements AutoCloseable {
  /** Tomcat 7's search for leaks uses JDK internals that are now closed. */
  public static final class Loader extends WebappClassLoader {
    public Loader(ClassLoader parent) {
      super(parent);
    }

    @Override
    protected void clearReferences() {}
  }

  private final InetSocketAddress address = UdpPeer.freeAddress();
  private final StandardServer server = new StandardServer();
  private final StandardHost host = new StandardHost();
  private SipStandardContext context;
  private SipStandardManager manager;

  /** Returns a new folder under {@code target}, since the container holds files open. */
  static Path newFolder() throws Exception {
    return Files.createTempDirectory(Path.of("target").toAbsolutePath(), "container");
  }

  /** Starts with no application, and with {@link NoRelayRouter} if {@code guarded}. */
  Container(boolean guarded) throws Exception {
    requireNoWayOut();
    Path base = newFolder();
    System.setProperty("catalina.base", base.toString());
    System.setProperty("catalina.home", base.toString());
    System.setProperty(
        "javax.servlet.sip.ar.spi.SipApplicationRouterProvider",
        DefaultApplicationRouterProvider.class.getName());
    Files.writeString(
        base.resolve("dar.properties"),
        "ALL=(\"ProxychainSample\", \"DAR:From\", \"ORIGINATING\", \"\", \"NO_ROUTE\", \"0\")\n");

    String name = "container" + address.getPort();
    var service = new SipStandardService();
    service.setName(name);
    service.setSipApplicationDispatcherClassName(SipApplicationDispatcherImpl.class.getName());
    service.setSipStackProperties(stackProperties(name, guarded));
    service.setDarConfigurationFileLocation("dar.properties");
    service.setDnsServerLocatorClass("");
    service.setGatherStatistics(false);
    service.setCongestionControlCheckingInterval(-1);
    var engine = new SipStandardEngine();
    engine.setName(name);
    engine.setDefaultHost("localhost");
    host.setName("localhost");
    host.setAppBase(base.toString());
    engine.addChild(host);
    service.setContainer(engine);
    server.setPort(-1);
    server.addService(service);
    server.init();

    var connector = new Connector(SipProtocolHandler.class.getName());
    var protocol = (SipProtocolHandler) connector.getProtocolHandler();
    protocol.setIpAddress("127.0.0.1");
    protocol.setPort(address.getPort());
    protocol.setSignalingTransport("udp");
    protocol.setUseStun(false);
    service.addConnector(connector);
    server.start();
  }

  /** Fails before the container starts if it could reach its vendor or a name server. */
  private static void requireNoWayOut() throws Exception {
    String reporter = "org/restcomm/commons/statistics/reporter/RestcommStatsReporter.class";
    assertThat(Collections.list(Container.class.getClassLoader().getResources(reporter)))
        .as("the tests' own reporter, and none in a jar")
        .allMatch(url -> url.getProtocol().equals("file"));
    assertThat(System.getProperty("jdk.net.hosts.file")).as("jdk.net.hosts.file").isNotNull();
  }

  private static Properties stackProperties(String name, boolean guarded) {
    var properties = new Properties();
    properties.setProperty("javax.sip.STACK_NAME", name);
    properties.setProperty("javax.sip.AUTOMATIC_DIALOG_SUPPORT", "off");
    if (guarded) {
      properties.setProperty("javax.sip.ROUTER_PATH", NoRelayRouter.class.getName());
    }
    String nist = "gov.nist.javax.sip.";
    properties.setProperty(nist + "TRACE_LEVEL", "LOG4J");
    properties.setProperty(nist + "THREAD_POOL_SIZE", "1");
    properties.setProperty(nist + "REENTRANT_LISTENER", "true");
    properties.setProperty(nist + "LOOSE_DIALOG_VALIDATION", "true");
    properties.setProperty(nist + "PASS_INVITE_NON_2XX_ACK_TO_LISTENER", "true");
    properties.setProperty(nist + "AUTOMATIC_DIALOG_ERROR_HANDLING", "false");
    return properties;
  }

  /** Runs one servlet from the tests' own class path. */
  void deploy(Class<? extends SipServlet> servlet, Map<String, String> parameters)
      throws Exception {
    var xml = new StringBuilder();
    parameters.forEach(
        (name, value) ->
            xml.append(
                "<init-param><param-name>%s</param-name><param-value>%s</param-value></init-param>"
                    .formatted(name, value)));
    Path application = newFolder();
    Files.writeString(
        Files.createDirectory(application.resolve("WEB-INF")).resolve("sip.xml"),
        """
        <sip-app>
          <app-name>ProxychainSample</app-name>
          <servlet-selection><main-servlet>main</main-servlet></servlet-selection>
          <servlet>
            <servlet-name>main</servlet-name>
            <servlet-class>%s</servlet-class>
            %s
            <load-on-startup>1</load-on-startup>
          </servlet>
        </sip-app>
        """
            .formatted(servlet.getName(), xml));
    deploy(application, Container.class.getClassLoader());
  }

  /** Runs an unpacked application. */
  void deploy(Path application, ClassLoader parent) {
    context = new SipStandardContext();
    manager = new SipStandardManager();
    context.setName("/sample");
    context.setPath("/sample");
    context.setDocBase(application.toString());
    context.addLifecycleListener(new SipContextConfig());
    context.setManager(manager);
    context.setJarScanner((servletContext, loader, callback, skipped) -> {});
    context.setParentClassLoader(parent);
    var loader = new WebappLoader(parent);
    loader.setLoaderClass(Loader.class.getName());
    context.setLoader(loader);
    host.addChild(context);
    assertThat(context.getState().isAvailable()).as("the application has started").isTrue();
  }

  InetSocketAddress address() {
    return address;
  }

  SipFactory factory() {
    return (SipFactory) context.getServletContext().getAttribute(SipServlet.SIP_FACTORY);
  }

  /** Returns the number of SIP sessions and application sessions together. */
  int sessions() {
    return manager.getActiveSipSessions() + manager.getActiveSipApplicationSessions();
  }

  void undeploy() {
    host.removeChild(context);
  }

  @Override
  public void close() throws LifecycleException {
    server.stop();
    server.destroy();
  }
}
