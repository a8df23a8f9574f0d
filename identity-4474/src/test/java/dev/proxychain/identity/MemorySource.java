package dev.proxychain.identity;

import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;

/** Answers every URL from memory. */
final class MemorySource implements CertificateSource {
  final Map<URI, byte[]> files = new ConcurrentHashMap<>();
  final List<URI> fetches = new CopyOnWriteArrayList<>();

  @Override
  public CompletableFuture<byte[]> certificates(URI url) {
    fetches.add(url);
    byte[] file = files.get(url);
    return file != null
        ? CompletableFuture.completedFuture(file)
        : CompletableFuture.failedFuture(new IOException("the server answered 404"));
  }

  @Override
  public CompletableFuture<byte[]> revocationList(URI url) {
    return certificates(url);
  }
}
