package dev.proxychain.benchmarks.testbed.capacity;

import dev.proxychain.benchmarks.testbed.rig.Daemon;
import dev.proxychain.benchmarks.testbed.rig.ServerHome;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/** Clients that each add an account and then change its password, as fast as they are answered. */
final class ChangeLoad implements AutoCloseable {
  private final AdminApi api;
  private final AtomicInteger nextIndex;
  private final AtomicLong added = new AtomicLong();
  private final AtomicLong acknowledged = new AtomicLong();
  private final List<Thread> clients = new ArrayList<>();
  private volatile boolean stopping;
  private volatile String failure = "";

  ChangeLoad(AdminApi api, int firstFreeIndex, int clientCount) {
    this.api = api;
    this.nextIndex = new AtomicInteger(firstFreeIndex);
    for (int n = 0; n < clientCount; n++) {
      clients.add(Daemon.start("changes", this::change));
    }
  }

  private void change() {
    try {
      while (!stopping) {
        int index = nextIndex.getAndIncrement();
        api.put(index, "first-" + index, true);
        added.incrementAndGet();
        acknowledged.incrementAndGet();
        api.put(index, ServerHome.password(index), true);
        acknowledged.incrementAndGet();
      }
    } catch (IOException e) {
      failure = e.toString();
    }
  }

  long added() {
    return added.get();
  }

  long acknowledged() {
    return acknowledged.get();
  }

  /** Returns why a client gave up, or the empty text if none has. */
  String failure() {
    return failure;
  }

  void finish() throws InterruptedException {
    close();
    for (Thread client : clients) {
      client.join();
    }
  }

  @Override
  public void close() {
    stopping = true;
  }
}
