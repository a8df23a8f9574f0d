package dev.proxychain.server.internal.migration;

import dev.proxychain.internal.sip.Realm;
import dev.proxychain.runtime.Failure;
import dev.proxychain.server.internal.realm.Hostnames;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The realms that one reading of the source would add. Hashes cover a realm's name as it was
 * spelled, so it notes how most rows with a hash spell each.
 */
final class NewRealms {
  static final int MAX = 100_000;

  /** A realm, and the state of a majority vote (Boyer and Moore) on its spelling. */
  private static final class Candidate {
    final Realm realm;
    String spelling;
    long lead;

    Candidate(String host, String name) {
      realm = new Realm(name, false, Realm.comparable(host)::equals);
      spelling = name;
    }

    void vote(String other) {
      if (lead == 0) {
        spelling = other;
      }
      lead += spelling.equals(other) ? 1 : -1;
    }
  }

  private final Map<String, String> spellings;
  private final Map<String, Candidate> byHost = new LinkedHashMap<>();

  /** Takes the {@link #otherSpellings} of an earlier reading. Other names are in lower case. */
  NewRealms(Map<String, String> spellings) {
    this.spellings = spellings;
  }

  /** Returns the realm of a domain that no realm has, or null if that is no host. */
  @Nullable Realm of(String domain, boolean hashed) {
    String host = Hostnames.normalize(domain);
    Candidate candidate = byHost.get(host);
    if (candidate == null) {
      if (!Hostnames.isValid(host)) {
        return null;
      }
      if (byHost.size() == MAX) {
        throw new Failure(
            "Nothing was imported: one import adds at most %d realms. Check the column domain, or import in parts."
                .formatted(MAX));
      }
      candidate = new Candidate(host, spellings.getOrDefault(host, host));
      byHost.put(host, candidate);
    }
    if (hashed) {
      candidate.vote(domain.substring(0, host.length()));
    }
    return candidate.realm;
  }

  List<String> names() {
    return byHost.values().stream().map(candidate -> candidate.realm.name()).toList();
  }

  /** Returns the names, by their hosts, that the rows would have spelled otherwise. */
  Map<String, String> otherSpellings() {
    Map<String, String> others = new HashMap<>();
    byHost.forEach(
        (host, candidate) -> {
          if (!candidate.spelling.equals(candidate.realm.name())) {
            others.put(host, candidate.spelling);
          }
        });
    return others;
  }
}
