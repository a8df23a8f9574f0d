package dev.proxychain.examples.identity;

import dev.proxychain.identity.IdentityVerifier;
import dev.proxychain.identity.TrustListStatus;
import dev.proxychain.internal.sip.Syntax;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.ToLongFunction;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Exports the state of the policy administrator's lists, and warns before one goes stale. */
final class ListWatch implements Runnable {
  private static final Logger log = LoggerFactory.getLogger(ListWatch.class);
  private static final Duration WARNING_PERIOD = Duration.ofHours(1);

  private final IdentityVerifier verifier;
  private final MultiGauge remaining;
  private final MultiGauge failing;
  private List<String> warned = List.of();

  ListWatch(IdentityVerifier verifier, MeterRegistry metrics) {
    this.verifier = verifier;
    this.remaining =
        MultiGauge.builder("proxychain.identity.list.remaining.seconds")
            .description("Until the policy administrator's list is stale; 0 if there is none")
            .register(metrics);
    this.failing =
        MultiGauge.builder("proxychain.identity.list.failing")
            .description("Whether the last attempt to renew the list failed")
            .register(metrics);
  }

  @Override
  public void run() {
    List<TrustListStatus> lists = verifier.trustLists();
    export(remaining, lists, list -> left(list).toSeconds());
    export(failing, lists, list -> list.problem().isPresent() ? 1 : 0);
    List<String> warnings = warnings();
    warnings.stream().filter(text -> !warned.contains(text)).forEach(log::warn);
    if (warnings.isEmpty() && !warned.isEmpty()) {
      log.info("The policy administrator's lists are current again");
    }
    warned = warnings;
  }

  /** A gauge reads the status anew, so that it need not be replaced under a scrape. */
  private void export(
      MultiGauge gauge, List<TrustListStatus> lists, ToLongFunction<TrustListStatus> value) {
    gauge.register(
        lists.stream()
            .map(ListWatch::tags)
            .<MultiGauge.Row<?>>map(
                tags ->
                    MultiGauge.Row.of(
                        tags,
                        () ->
                            verifier.trustLists().stream()
                                .filter(list -> tags(list).equals(tags))
                                .mapToLong(value)
                                .sum()))
            .toList());
  }

  private static Tags tags(TrustListStatus list) {
    return Tags.of(
        "list", Syntax.lowerCase(list.kind().name()), "source", list.source().toString());
  }

  private static Duration left(TrustListStatus list) {
    return list.expires().map(end -> Duration.between(Instant.now(), end)).orElse(Duration.ZERO);
  }

  Optional<String> problem() {
    return warnings().stream().findFirst();
  }

  private List<String> warnings() {
    return verifier.trustLists().stream()
        .filter(list -> list.problem().isPresent() || left(list).compareTo(WARNING_PERIOD) < 0)
        .map(ListWatch::describe)
        .toList();
  }

  static String describe(TrustListStatus list) {
    String name = list.kind() == TrustListStatus.Kind.CRL ? "CRL" : "CA list";
    String tense = left(list).isNegative() ? "went" : "goes";
    return "The %s from %s %s. %s"
        .formatted(
            name,
            list.source(),
            list.expires().map(end -> tense + " stale at " + end).orElse("is missing"),
            list.problem()
                .map(why -> "The last try to get it: " + why)
                .orElse("No newer one is published yet"));
  }
}
