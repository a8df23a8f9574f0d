package dev.proxychain.proxy.locate;

import dev.proxychain.proxy.transport.Flow;
import dev.proxychain.proxy.transport.Sender;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The other proxies of the cluster. A proxy on its own has none. Thread-safe. */
public final class Members {
  private volatile List<Member> all = List.of();

  public List<Member> all() {
    return all;
  }

  /** Adds a member, in the place of any at its address. */
  public synchronized void put(Member member) {
    all = Stream.concat(allBut(member.flow()), Stream.of(member)).toList();
  }

  public synchronized void remove(Flow flow) {
    all = allBut(flow).toList();
  }

  private Stream<Member> allBut(Flow flow) {
    return all.stream().filter(member -> !member.flow().equals(flow));
  }

  /** Returns the member that this flow leads to, over whichever connection. */
  public @Nullable Member at(Flow flow) {
    List<Member> members = all;
    for (int n = 0; n < members.size(); n++) {
      Flow its = members.get(n).flow();
      if (its.remote().equals(flow.remote()) && its.transport() == flow.transport()) {
        return members.get(n);
      }
    }
    return null;
  }

  /** Returns the member at the sender's address. Only a proof shows that it did send this. */
  public @Nullable Member of(Sender sender) {
    List<Member> members = all;
    for (int n = 0; n < members.size(); n++) {
      if (members.get(n).peer().recognise(sender) != null) {
        return members.get(n);
      }
    }
    return null;
  }
}
