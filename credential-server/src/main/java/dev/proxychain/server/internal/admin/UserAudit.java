package dev.proxychain.server.internal.admin;

import dev.proxychain.internal.sip.AccountIds;
import dev.proxychain.server.internal.account.User;
import dev.proxychain.server.internal.change.Edit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Words an account's change for the audit log, alike for every way of making it. */
final class UserAudit {
  private UserAudit() {}

  /** Names its limits too, and its sources, since they may be all that it is known by. */
  static void added(Edit edit, User user) {
    String who = AccountIds.describe(user.accountId());
    Map<String, String> named = fields(user);
    named.keySet().retainAll(List.of("sources", "maxCalls", "callsPerMinute"));
    named.values().removeIf(String::isEmpty);
    edit.audit(
        "user add", followedBy(who, named.entrySet().stream().map(Object::toString).toList()));
  }

  static void changed(Edit edit, User before, User after) {
    Map<String, String> changes = changes(before, after);
    String who = AccountIds.describe(after.accountId());
    String only = changes.size() == 1 ? changes.keySet().iterator().next() : "";
    List<String> added = without(after.aliases(), before.aliases());
    List<String> removed = without(before.aliases(), after.aliases());
    if (only.equals("secret")) {
      edit.audit("user passwd", who);
    } else if (only.equals("enabled")) {
      edit.audit(after.enabled() ? "user enable" : "user disable", who);
    } else if (only.equals("proxies")) {
      edit.audit("user move", followedBy(who, after.homeProxies()));
    } else if (only.equals("aliases") && added.isEmpty() != removed.isEmpty()) {
      edit.audit(
          removed.isEmpty() ? "user alias add" : "user alias remove",
          followedBy(who, removed.isEmpty() ? added : removed));
    } else {
      edit.audit(
          "user set", followedBy(who, changes.entrySet().stream().map(Object::toString).toList()));
    }
  }

  private static Map<String, String> changes(User before, User after) {
    Map<String, String> earlier = fields(before);
    Map<String, String> changes = fields(after);
    changes.entrySet().removeAll(earlier.entrySet());
    if (!before.secrets().equals(after.secrets())) {
      changes.put("secret", after.secrets().isNone() ? "none" : "new");
    }
    return changes;
  }

  private static Map<String, String> fields(User user) {
    UserView view = UserView.of("", user, 0);
    Map<String, String> fields = new LinkedHashMap<>();
    fields.put("enabled", String.valueOf(view.enabled()));
    fields.put("aliases", String.join(",", view.aliases()));
    fields.put("proxies", String.join(",", view.proxies()));
    fields.put("sources", String.join(",", view.sources()));
    fields.put("callerId", view.callerId());
    fields.put("contact", view.contact());
    fields.put("maxCalls", LimitFields.text(view.limits().maxCalls()));
    fields.put("callsPerMinute", LimitFields.text(view.limits().callsPerMinute()));
    return fields;
  }

  static List<String> without(List<String> these, List<String> those) {
    return these.stream().filter(one -> !those.contains(one)).toList();
  }

  private static String followedBy(String who, List<String> details) {
    return (who + " " + String.join(" ", details)).strip();
  }
}
