package dev.proxychain.proxy.report;

import static java.util.Objects.requireNonNullElse;

import dev.proxychain.internal.support.RefusalReport;
import dev.proxychain.internal.table.Heap;
import dev.proxychain.internal.table.RecentMap;
import dev.proxychain.proxy.reason.Reason;
import dev.proxychain.proxy.transport.Flow;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.List;

/** The latest refusals of each account, for a support desk. Thread-safe. */
final class RecentRefusals {
  private static final int PER_ACCOUNT = 16;
  private static final int MOST_BYTES_OF_ONE = 1024;

  private record Entry(InetAddress source, RefusalReport report) {}

  private final RecentMap<String, List<Entry>> byAccount =
      new RecentMap<>((int) (Heap.part(16) / (PER_ACCOUNT * MOST_BYTES_OF_ONE)));

  /** One that is like an earlier one takes its place, so a phone that keeps trying has one line. */
  synchronized void add(
      String account, Flow source, Reason reason, int status, String method, String to) {
    InetAddress address = source.remote().getAddress();
    List<Entry> entries = new ArrayList<>(requireNonNullElse(byAccount.get(account), List.of()));
    int count = 1;
    for (int n = 0; n < entries.size() && count == 1; n++) {
      RefusalReport earlier = entries.get(n).report;
      if (entries.get(n).source.equals(address)
          && earlier.reason().equals(reason.label())
          && earlier.method().equals(method)) {
        count = (int) Math.min(Integer.MAX_VALUE, entries.remove(n).report.count() + 1L);
      }
    }
    var report =
        new RefusalReport(
            System.currentTimeMillis(),
            reason.label(),
            reason.explanation(),
            status,
            method,
            to,
            source.toString(),
            count);
    entries.add(0, new Entry(address, report));
    byAccount.put(account, List.copyOf(entries.subList(0, Math.min(PER_ACCOUNT, entries.size()))));
  }

  List<RefusalReport> of(String account) {
    List<Entry> entries = byAccount.get(account);
    return entries == null ? List.of() : entries.stream().map(Entry::report).toList();
  }
}
