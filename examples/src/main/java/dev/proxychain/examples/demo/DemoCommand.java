package dev.proxychain.examples.demo;

import dev.proxychain.runtime.cli.BaseCommand;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;

/** The {@code demo} command. */
@Command(
    name = "demo",
    description = "Place real calls on loopback, and draw the messages. It needs no set-up.")
public final class DemoCommand extends BaseCommand implements Callable<Integer> {

  @Override
  public Integer call() throws Exception {
    // The scenes provoke warnings on purpose, which would break into the diagrams.
    System.getProperties().putIfAbsent("org.slf4j.simpleLogger.log.dev.proxychain", "error");
    System.getProperties().putIfAbsent("org.slf4j.simpleLogger.log.dev.proxychain.client", "off");
    PrintWriter out = out();
    try (var stage = new Stage()) {
      // For Ctrl-C. After a normal end there is nothing left to close.
      Runtime.getRuntime().addShutdownHook(new Thread(stage::close, "demo-stop"));
      out.println("Starting a credential server, two proxies and phones on " + Stage.HOST + ".");
      var partner = new PartnerDomain(stage);
      var network = new Network(stage, partner.signingProxy());
      out.printf(
          "The server is on TLS port %d, and Alice's proxy on UDP port %d.%n",
          network.serverAddress.getPort(), network.proxy.address().getPort());
      var chain = new ChainScenes(stage, network);
      List<Scene> scenes = new ArrayList<>(chain.all());
      scenes.addAll(new IdentityScenes(stage, partner, chain.alice).all());
      play(scenes, stage.transcript, out);
    }
    return 0;
  }

  /** Plays the scenes until one deviates; that one is drawn too. */
  static void play(List<Scene> scenes, Transcript transcript, PrintWriter out) throws Exception {
    int number = 0;
    for (Scene scene : scenes) {
      out.printf("%n%d. %s%n%n", ++number, scene.title());
      String seen;
      try {
        seen = scene.action().play();
      } finally {
        new Ladder(scene.parties(), transcript.take()).rows().forEach(out::println);
      }
      out.printf("%n   %s%n", seen);
    }
    out.printf("%nAll %d scenes went as they should.%n", number);
  }
}
