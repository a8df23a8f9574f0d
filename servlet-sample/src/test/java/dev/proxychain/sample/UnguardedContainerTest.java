package dev.proxychain.sample;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.testing.TextRequest;
import org.junit.jupiter.api.Test;

/** Shows why the container needs the guard. */
class UnguardedContainerTest extends ContainerCase {
  @Override
  boolean guarded() {
    return false;
  }

  @Test
  void theContainerRelaysAByeThatLeavesOutRouteAndCallsNoServlet() {
    TextRequest invite = alice.answered(alice.request("INVITE"));
    TextRequest bye = new Call(phone, container.address(), callee, invite, 200).byeWithoutRoute();

    send(bye);

    callee.take(message -> message.isCopyOf(bye));
    assertThat(seen).noneMatch(request -> request.startsWith("BYE"));
  }
}
