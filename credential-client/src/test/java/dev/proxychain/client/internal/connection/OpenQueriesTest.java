package dev.proxychain.client.internal.connection;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.proxychain.client.internal.wire.Wire;
import dev.proxychain.internal.credential.Demand;
import dev.proxychain.internal.credential.Query;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class OpenQueriesTest {
  @Test
  void aQueryTooManyFailsAtOnceAndRoomComesBack() {
    var queries = new OpenQueries(Duration.ofHours(1));
    Query query = Query.fresh("x".repeat(255), Demand.NONE, List.of());
    for (int n = 0; n < Wire.MAX_OPEN_QUERIES; n++) {
      assertThat(queries.add(query)).isNotDone();
    }

    assertThatThrownBy(queries.add(query)::join).hasMessageContaining("10000 queries are waiting");

    queries.collect();
    queries.failAll(IOException::new);
    assertThat(queries.add(query)).isNotDone();
  }
}
