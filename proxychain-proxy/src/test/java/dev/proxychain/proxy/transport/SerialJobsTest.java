package dev.proxychain.proxy.transport;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.proxychain.testing.conformance.UdpPeer;
import io.netty.util.concurrent.DefaultEventExecutor;
import io.netty.util.concurrent.EventExecutor;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class SerialJobsTest {
  private final EventExecutor loop = new DefaultEventExecutor();
  private final CompletableFuture<Boolean> stalled = new CompletableFuture<>();
  private final CompletableFuture<Boolean> resumed = new CompletableFuture<>();
  private final List<String> order = new CopyOnWriteArrayList<>();

  /** Stops the first thread that adds a job, as the scheduler may, before it has counted it. */
  @SuppressWarnings("serial")
  private final class StallingQueue extends ConcurrentLinkedQueue<Runnable> {
    @Override
    public boolean add(Runnable job) {
      super.add(job);
      return !stalled.complete(true) || resumed.join();
    }
  }

  @AfterEach
  void stop() {
    resumed.complete(true);
    loop.shutdownGracefully(0, 2, SECONDS).awaitUninterruptibly();
  }

  @Test
  void jobDoesNotOvertakeOneThatWaitsBehindAStalledThread() {
    var jobs = new SerialJobs(loop, new StallingQueue());
    new Thread(() -> jobs.later(() -> order.add("stalled"))).start();
    stalled.join();
    jobs.later(() -> order.add("INVITE"));
    // The INVITE's turn goes to the job ahead of it, and leaves the count at 0.
    loop.submit(() -> {}).syncUninterruptibly();

    if (!jobs.tryNow(order::add, "CANCEL")) {
      jobs.later(() -> order.add("CANCEL"));
    }
    resumed.complete(true);

    await().atMost(UdpPeer.PATIENCE).until(() -> order.size() == 3);
    assertThat(order).containsExactly("stalled", "INVITE", "CANCEL");
  }
}
