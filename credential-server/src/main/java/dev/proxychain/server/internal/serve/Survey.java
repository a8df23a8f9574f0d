package dev.proxychain.server.internal.serve;

import dev.proxychain.client.internal.wire.Answer;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * The connected proxies' answers to one question.
 *
 * @param responses one for each connection; several processes may share a proxy's name
 * @param complete false if a running server did not pass on the answers of its proxies
 */
public record Survey(List<Response> responses, boolean complete) {
  static final Survey MISSING = new Survey(List.of(), false);

  /** The answer is {@link Answer.None} if the proxy gave none in time. */
  public record Response(String server, String proxy, Answer answer) {}

  /** Joins the parts when the last has completed, in the order of the proxies' names. */
  static CompletableFuture<Survey> gather(List<CompletableFuture<Survey>> parts) {
    return CompletableFuture.allOf(parts.toArray(CompletableFuture<?>[]::new))
        .thenApply(
            done ->
                new Survey(
                    parts.stream()
                        .flatMap(part -> part.join().responses().stream())
                        .sorted(
                            Comparator.comparing(Response::proxy).thenComparing(Response::server))
                        .toList(),
                    parts.stream().allMatch(part -> part.join().complete())));
  }
}
