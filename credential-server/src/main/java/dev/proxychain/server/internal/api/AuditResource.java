package dev.proxychain.server.internal.api;

import com.google.gson.JsonObject;
import dev.proxychain.server.internal.admin.Admin;
import dev.proxychain.server.internal.admin.AuditAdmin;
import dev.proxychain.server.internal.admin.Page;
import dev.proxychain.server.internal.admin.PageRequest;
import dev.proxychain.server.internal.change.AuditLog;
import dev.proxychain.server.internal.http.Call;
import dev.proxychain.server.internal.http.Problem;
import dev.proxychain.server.internal.http.Reply;
import dev.proxychain.server.internal.http.Route;
import dev.proxychain.server.internal.token.AdminToken;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** The audit log. A token that is held to a realm sees that realm's entries, in part. */
final class AuditResource {
  private static final String OPERATOR = "operator";

  // The subjects of other actions can name proxies, other realms and the operator's files.
  private static final Set<String> ONLY_ABOUT_AN_ACCOUNT =
      Set.of(
          "user add",
          "user remove",
          "user passwd",
          "user enable",
          "user disable",
          "user unregister",
          "user device drop",
          "user calls end",
          "user trace start",
          "user trace stop",
          "user alias add",
          "user alias remove",
          "user number add",
          "user number remove");

  private final Function<Call, Admin> admins;

  AuditResource(Function<Call, Admin> admins) {
    this.admins = admins;
  }

  List<Route> routes() {
    return List.of(
        Pages.route("/v1/audit", this::list).withQuery("realm", "since").forRealmTokensToo());
  }

  private Reply list(Call call) {
    AuditAdmin audit = admins.apply(call).audit();
    String realm = call.query("realm").orElse(null);
    Instant since = call.query("since").map(AuditResource::timeOf).orElse(Instant.EPOCH);
    Function<PageRequest, Page<AuditLog.Entry>> entries = page -> audit.list(realm, since, page);
    return Pages.reply(
        call,
        call.token().realm() == null ? entries : page -> redacted(entries, page),
        AuditResource::jsonOf);
  }

  // The search comes after the redaction, or it would give away what is hidden.
  private static Page<AuditLog.Entry> redacted(
      Function<PageRequest, Page<AuditLog.Entry>> entries, PageRequest request) {
    Page<AuditLog.Entry> page =
        entries.apply(new PageRequest(request.cursor(), request.limit(), ""));
    return new Page<>(
        page.items().stream()
            .map(AuditResource::redacted)
            .filter(
                entry ->
                    Stream.of(entry.actor(), entry.action(), entry.subject())
                        .anyMatch(text -> text.contains(request.search())))
            .toList(),
        page.next());
  }

  private static AuditLog.Entry redacted(AuditLog.Entry entry) {
    if (AdminToken.isActorOf(entry.realm(), entry.actor())) {
      return entry;
    }
    String subject = ONLY_ABOUT_AN_ACCOUNT.contains(entry.action()) ? entry.subject() : "";
    return new AuditLog.Entry(
        entry.id(), entry.time(), OPERATOR, entry.action(), subject, entry.realm());
  }

  private static Instant timeOf(String text) {
    try {
      return Instant.parse(text);
    } catch (DateTimeParseException e) {
      throw Problem.invalid("since", "Give a time such as 2026-12-01T00:00:00Z.");
    }
  }

  private static JsonObject jsonOf(AuditLog.Entry entry) {
    var json = new JsonObject();
    json.addProperty("id", entry.id());
    json.addProperty("time", entry.time().toString());
    json.addProperty("actor", entry.actor());
    json.addProperty("action", entry.action());
    json.addProperty("subject", entry.subject());
    json.addProperty("realm", Json.orNull(entry.realm()));
    return json;
  }
}
