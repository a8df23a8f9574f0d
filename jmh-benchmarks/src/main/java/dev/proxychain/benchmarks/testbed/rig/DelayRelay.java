package dev.proxychain.benchmarks.testbed.rig;

import java.io.IOException;
import java.io.InputStream;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;

/** A TCP relay on loopback that holds every byte for a fixed time, in each direction. */
public final class DelayRelay implements AutoCloseable {
  private static final int CHUNK = 16_384;
  private static final int MAX_CHUNKS = 1024;

  /** An empty one stands for the end of the stream. */
  private record Chunk(ByteBuffer bytes, long due) {}

  private final ServerSocket listener = Testbed.listen();
  private final Duration delay;
  private final LongAdder toTarget = new LongAdder();
  private final LongAdder fromTarget = new LongAdder();

  private final AtomicInteger cuts = new AtomicInteger();

  public DelayRelay(int targetPort, Duration delay) throws IOException {
    this.delay = delay;
    Daemon.start(
        "relay",
        () -> {
          while (true) {
            Socket near = listener.accept();
            var far = new Socket(listener.getInetAddress(), targetPort);
            pump(near, far, toTarget);
            pump(far, near, fromTarget);
          }
        });
  }

  public int port() {
    return listener.getLocalPort();
  }

  /** Makes the open connections lose every byte, and tells neither end. New ones work. */
  public void cutSilently() {
    cuts.incrementAndGet();
  }

  public long bytesToTarget() {
    return toTarget.sum();
  }

  public long bytesFromTarget() {
    return fromTarget.sum();
  }

  private void pump(Socket from, Socket to, LongAdder bytes) throws IOException {
    to.setTcpNoDelay(true);
    BlockingQueue<Chunk> underWay = new ArrayBlockingQueue<>(MAX_CHUNKS);
    Daemon.start("relay in", () -> read(from, underWay, bytes));
    Daemon.start("relay out", () -> write(underWay, to));
  }

  private void read(Socket from, BlockingQueue<Chunk> underWay, LongAdder bytes)
      throws IOException, InterruptedException {
    int cutsBefore = cuts.get();
    try {
      byte[] buffer = new byte[CHUNK];
      InputStream in = from.getInputStream();
      for (int length = in.read(buffer); length > 0; length = in.read(buffer)) {
        bytes.add(length);
        if (cuts.get() == cutsBefore) {
          underWay.put(delayed(Arrays.copyOf(buffer, length)));
        }
      }
    } finally {
      if (cuts.get() == cutsBefore) {
        underWay.put(delayed(new byte[0]));
      }
    }
  }

  private Chunk delayed(byte[] bytes) {
    return new Chunk(ByteBuffer.wrap(bytes), System.nanoTime() + delay.toNanos());
  }

  private static void write(BlockingQueue<Chunk> underWay, Socket to)
      throws IOException, InterruptedException {
    try (to) {
      for (Chunk chunk = underWay.take(); chunk.bytes().hasRemaining(); chunk = underWay.take()) {
        // Thread.sleep rounds to whole milliseconds.
        while (chunk.due() - System.nanoTime() > 0) {
          LockSupport.parkNanos(chunk.due() - System.nanoTime());
        }
        to.getOutputStream().write(chunk.bytes().array());
      }
    }
  }

  @Override
  public void close() throws IOException {
    listener.close();
  }
}
