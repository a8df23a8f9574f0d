package dev.proxychain.server.internal.http;

import java.io.ByteArrayOutputStream;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.util.BufferUtil;

/** Collects a bounded body as it arrives, so that a slow sender holds no thread. */
final class BodyReader implements Runnable {
  static final int MAX_BYTES = 256 * 1024;

  private final Request request;
  private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
  private final CompletableFuture<byte[]> body = new CompletableFuture<>();

  private BodyReader(Request request) {
    this.request = request;
  }

  static CompletableFuture<byte[]> read(Request request) {
    if (request.getLength() > MAX_BYTES) {
      return CompletableFuture.failedFuture(tooLarge());
    }
    var reader = new BodyReader(request);
    reader.run();
    return reader.body;
  }

  @Override
  public void run() {
    for (Content.Chunk chunk = request.read(); chunk != null; chunk = request.read()) {
      if (Content.Chunk.isFailure(chunk)) {
        int status =
            chunk.getFailure() instanceof TimeoutException
                ? HttpStatus.REQUEST_TIMEOUT_408
                : HttpStatus.BAD_REQUEST_400;
        body.completeExceptionally(
            new Problem(status, "body", "It did not arrive whole. Send it again."));
        return;
      }
      boolean last = chunk.isLast();
      bytes.writeBytes(BufferUtil.toArray(chunk.getByteBuffer()));
      chunk.release();
      if (bytes.size() > MAX_BYTES) {
        body.completeExceptionally(tooLarge());
        return;
      }
      if (last) {
        body.complete(bytes.toByteArray());
        return;
      }
    }
    request.demand(this);
  }

  private static Problem tooLarge() {
    return new Problem(
        HttpStatus.PAYLOAD_TOO_LARGE_413,
        "body",
        "Send at most " + MAX_BYTES + " bytes in one request.");
  }
}
