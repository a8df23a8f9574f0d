package dev.proxychain.proxy.locate;

import dev.proxychain.internal.log.Causes;
import java.io.IOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.xbill.DNS.AAAARecord;
import org.xbill.DNS.ARecord;
import org.xbill.DNS.Name;
import org.xbill.DNS.Record;
import org.xbill.DNS.Type;

/**
 * The answers of one round of questions about a peer. Where DNS gives none, the one from the round
 * before stands in (RFC 8767).
 */
final class DnsAnswers {
  private static final long LEAST_SECONDS = 1;
  private static final long MOST_SECONDS = 3600;
  private static final long RETRY_SECONDS = 5;
  // For the system's answers, and for "there is none".
  private static final long SECONDS_WITHOUT_TTL = 30;

  private record Question(Name name, int type) {}

  private final NameServers dns;
  private final Map<Question, List<Record>> earlier;
  private final Map<Question, List<Record>> answers = new HashMap<>();
  private long seconds = MOST_SECONDS;
  private @Nullable String failure;

  DnsAnswers(NameServers dns) {
    this(dns, Map.of());
  }

  private DnsAnswers(NameServers dns, Map<Question, List<Record>> earlier) {
    this.dns = dns;
    this.earlier = earlier;
  }

  DnsAnswers nextRound() {
    return new DnsAnswers(dns, answers);
  }

  /** Returns how long all of them hold. */
  Duration lifetime() {
    return Duration.ofSeconds(Math.max(seconds, LEAST_SECONDS));
  }

  /** Returns why the first question that failed did, or null if none has. */
  @Nullable String failure() {
    return failure;
  }

  <R extends Record> List<R> records(Name name, int type, Class<R> form) {
    return answers.computeIfAbsent(new Question(name, type), this::ask).stream()
        .filter(form::isInstance)
        .map(form::cast)
        .toList();
  }

  /** Returns the addresses of a name that DNS gave. */
  List<InetAddress> addresses(Name host) {
    List<InetAddress> addresses = new ArrayList<>();
    records(host, Type.A, ARecord.class).forEach(a -> addresses.add(a.getAddress()));
    records(host, Type.AAAA, AAAARecord.class).forEach(a -> addresses.add(a.getAddress()));
    return addresses;
  }

  /** Returns the addresses of a name that the operator gave, as {@code written}. */
  List<InetAddress> addresses(Name host, String written) {
    if (!dns.leavesToSystem(host)) {
      return addresses(host);
    }
    holdAtMost(SECONDS_WITHOUT_TTL);
    try {
      return dns.askSystem(written);
    } catch (UnknownHostException e) {
      fail(e);
      return List.of();
    }
  }

  private List<Record> ask(Question question) {
    try {
      List<Record> records = dns.ask(question.name, question.type);
      holdAtMost(records.stream().mapToLong(Record::getTTL).min().orElse(SECONDS_WITHOUT_TTL));
      return records;
    } catch (IOException e) {
      fail(e);
      return earlier.getOrDefault(question, List.of());
    }
  }

  private void fail(IOException cause) {
    holdAtMost(RETRY_SECONDS);
    if (failure == null) {
      failure = Causes.describe(cause);
    }
  }

  private void holdAtMost(long limit) {
    seconds = Math.min(seconds, limit);
  }
}
