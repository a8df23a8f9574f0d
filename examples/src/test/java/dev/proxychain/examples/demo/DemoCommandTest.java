package dev.proxychain.examples.demo;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.proxychain.proxy.SipProxy;
import java.io.PrintWriter;
import java.io.StringWriter;
import org.junit.jupiter.api.Test;

class DemoCommandTest {
  @Test
  void aProxyThatLetsAnyoneInFailsTheDemoAndItsSceneIsStillDrawn() throws Exception {
    var out = new StringWriter();
    try (var stage = new Stage()) {
      var trusting = new Network(stage, SipProxy.builder().trust(Stage.HOST));
      var scenes = new ChainScenes(stage, trusting).all();

      assertThatExceptionOfType(SceneFailure.class)
          .isThrownBy(() -> DemoCommand.play(scenes, stage.transcript, new PrintWriter(out)));
    }

    assertThat(out.toString()).contains("REGISTER + hello").doesNotContain("as they should");
  }
}
