package dev.proxychain.server.internal.serve;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.client.internal.wire.ToProxy;
import dev.proxychain.client.internal.wire.ToServer;
import dev.proxychain.client.internal.wire.Wire;
import dev.proxychain.internal.credential.Query;
import dev.proxychain.server.testing.HomeFixture;
import dev.proxychain.server.testing.WireProxy;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class OverloadTest extends HomeFixture {
  private static final int BATCHES = Wire.MAX_OPEN_QUERIES / Wire.MAX_BATCH + 1;

  private static void ask(WireProxy proxy) {
    for (int batch = 0; batch < BATCHES; batch++) {
      List<ToServer.Ask> asks =
          IntStream.range(batch * Wire.MAX_BATCH, (batch + 1) * Wire.MAX_BATCH)
              .mapToObj(
                  id -> ToServer.Ask.of(id, Query.fresh("user" + id, WireProxy.BOTH, List.of())))
              .toList();
      try {
        proxy.send(new ToServer.Queries(asks));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  private static ToProxy.Failed nextFailure(WireProxy proxy) {
    try {
      return proxy.next(ToProxy.Failed.class);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Test
  void queriesBeyondAConnectionsShareFailAtOnceAndTheRestAreAnswered() throws Exception {
    WireProxy proxy = ready(edge);

    ToProxy.Failed shed =
        home.database()
            .read(
                sql -> {
                  // Every other statement waits meanwhile.
                  sql.update("SET EXCLUSIVE 1");
                  try {
                    ask(proxy);
                    return nextFailure(proxy);
                  } finally {
                    sql.update("SET EXCLUSIVE 0");
                  }
                });

    assertThat(shed.overloaded()).isTrue();
    assertThat(shed.ids()).hasSize(BATCHES * Wire.MAX_BATCH - Wire.MAX_OPEN_QUERIES);
    int answered = 0;
    while (answered < Wire.MAX_OPEN_QUERIES) {
      answered += proxy.next(ToProxy.Grants.class).answers().size();
    }
    assertThat(proxy.fetch("alice").chain()).isNotNull();
  }
}
