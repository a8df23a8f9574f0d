package dev.proxychain.server.internal.http;

import java.util.List;
import java.util.function.LongSupplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpStatus;
import org.jspecify.annotations.Nullable;

/** The If-Match and If-None-Match of a change (RFC 9110 section 13.1). */
public final class Preconditions {
  private static final String IF_MATCH = "If-Match";
  private static final String IF_NONE_MATCH = "If-None-Match";
  private static final String ANY = "*";
  private static final Pattern TAG = Pattern.compile("\\*|(W/)?\"[^\"]*\"");

  private final List<String> match;
  private final List<String> noneMatch;

  private Preconditions(List<String> match, List<String> noneMatch) {
    this.match = match;
    this.noneMatch = noneMatch;
  }

  static Preconditions of(HttpFields headers, Route route) {
    return route.changes()
        ? new Preconditions(tagsIn(headers, IF_MATCH, route), tagsIn(headers, IF_NONE_MATCH, route))
        : new Preconditions(List.of(), List.of());
  }

  // A condition that is not understood must not be taken for none.
  private static List<String> tagsIn(HttpFields headers, String name, Route route) {
    List<String> tags =
        headers.getValuesList(name).stream()
            .flatMap(value -> Stream.of(value.split(",", -1)))
            .map(String::strip)
            .toList();
    if (!tags.isEmpty() && !route.isConditional()) {
      throw Problem.invalid(name, "This operation takes no condition. Leave it out.");
    }
    if (!tags.stream().allMatch(TAG.asMatchPredicate())) {
      throw Problem.invalid(name, "Give * or an ETag, with its quotes.");
    }
    return tags;
  }

  /** Returns the entity tag of a version. */
  static String tagOf(long version) {
    return '"' + Long.toHexString(version) + '"';
  }

  public boolean isEmpty() {
    return match.isEmpty() && noneMatch.isEmpty();
  }

  /**
   * Refuses the request unless they hold.
   *
   * @param version null if the thing does not exist
   */
  public void check(@Nullable Long version) {
    if (!match.isEmpty() && !(version != null && names(match, tagOf(version)))) {
      throw changed();
    }
    if (version != null
        && (names(noneMatch, tagOf(version)) || noneMatch.contains("W/" + tagOf(version)))) {
      throw new Problem(
          HttpStatus.PRECONDITION_FAILED_412,
          IF_NONE_MATCH,
          "It exists. Leave this out to replace it.");
    }
  }

  /** Checks them, and returns the version that a change must still find, or null for any. */
  public @Nullable Long expectedVersion(LongSupplier current) {
    if (isEmpty()) {
      return null;
    }
    long version = current.getAsLong();
    check(version);
    return version;
  }

  private static boolean names(List<String> tags, String tag) {
    return tags.contains(ANY) || tags.contains(tag);
  }

  static Problem changed() {
    return new Problem(
        HttpStatus.PRECONDITION_FAILED_412,
        IF_MATCH,
        "It has changed since that version was read. Read it again, and repeat the change.");
  }
}
