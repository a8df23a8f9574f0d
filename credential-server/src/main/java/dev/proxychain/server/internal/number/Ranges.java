package dev.proxychain.server.internal.number;

import dev.proxychain.internal.directory.NumberRange;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;

/** Arithmetic on sets of numbers. A set is a list of ranges that ascend and do not overlap. */
public final class Ranges {
  private Ranges() {}

  /** Returns the set of all these numbers. Ranges that only touch stay apart. */
  public static List<NumberRange> union(Collection<NumberRange> ranges) {
    List<NumberRange> set = new ArrayList<>();
    for (NumberRange next :
        ranges.stream().sorted(Comparator.comparingLong(NumberRange::first)).toList()) {
      int end = set.size() - 1;
      if (end < 0 || set.get(end).last() < next.first()) {
        set.add(next);
      } else if (set.get(end).last() < next.last()) {
        set.set(end, new NumberRange(set.get(end).first(), next.last()));
      }
    }
    return set;
  }

  /** Returns the numbers of one set that the other lacks. */
  public static List<NumberRange> minus(List<NumberRange> set, List<NumberRange> taken) {
    List<NumberRange> rest = new ArrayList<>();
    int start = 0;
    for (NumberRange range : set) {
      while (start < taken.size() && taken.get(start).last() < range.first()) {
        start++;
      }
      long from = range.first();
      for (int at = start; at < taken.size() && taken.get(at).first() <= range.last(); at++) {
        if (taken.get(at).first() > from) {
          rest.add(new NumberRange(from, taken.get(at).first() - 1));
        }
        from = taken.get(at).last() + 1;
      }
      if (from <= range.last()) {
        rest.add(new NumberRange(from, range.last()));
      }
    }
    return rest;
  }

  public static long count(List<NumberRange> set) {
    return set.stream().mapToLong(range -> range.last() - range.first() + 1).sum();
  }
}
