package dev.proxychain.benchmarks.testbed.capacity;

import com.google.gson.JsonElement;
import com.google.gson.JsonParser;
import dev.proxychain.benchmarks.testbed.load.Subscriber;
import dev.proxychain.benchmarks.testbed.rig.Child;
import dev.proxychain.benchmarks.testbed.rig.Figures;
import dev.proxychain.benchmarks.testbed.rig.Phones;
import dev.proxychain.benchmarks.testbed.rig.ServerHome;
import java.io.IOException;
import java.util.HashSet;
import java.util.Set;
import java.util.TreeSet;

/** Adds accounts around a kill, and remembers which of those commands succeeded. */
final class AdminChanges {
  private final ServerHome serverHome;
  private final Set<String> acknowledged = new HashSet<>();
  private int next;
  private int beforeKill;
  private int refused;

  AdminChanges(ServerHome serverHome, int firstFreeIndex) {
    this.serverHome = serverHome;
    this.next = firstFreeIndex;
  }

  /** Kills the moment that one change is acknowledged, while another may be under way. */
  void makeAround(Runnable kill) throws Exception {
    beforeKill = next++;
    int racing = next++;
    Child first = add(beforeKill);
    Child second = add(racing);
    first.awaitOutput();
    kill.run();
    acknowledged.add(ServerHome.username(beforeKill));
    note(racing, second);
    int during = next++;
    note(during, add(during));
  }

  private Child add(int index) throws IOException {
    return serverHome
        .admin("user add --password-stdin", ServerHome.username(index))
        .withInput(ServerHome.password(index));
  }

  private void note(int index, Child command) throws Exception {
    if (command.awaitStatus() == 0) {
      acknowledged.add(ServerHome.username(index));
    } else {
      refused++;
    }
  }

  Subscriber lastBeforeKill() {
    return Phones.subscriber(beforeKill);
  }

  void verify(Figures figures) throws Exception {
    Set<String> lost = new TreeSet<>(acknowledged);
    for (JsonElement account :
        JsonParser.parseString(serverHome.admin("user list --json").awaitOutput())
            .getAsJsonArray()) {
      lost.remove(account.getAsJsonObject().get("username").getAsString());
    }
    figures.put("acknowledgedChanges", acknowledged.size());
    figures.put("refusedChanges", refused);
    figures.put("lostChanges", lost.size());
    figures.expect(lost.isEmpty(), "Acknowledged accounts were lost: " + lost);
  }
}
