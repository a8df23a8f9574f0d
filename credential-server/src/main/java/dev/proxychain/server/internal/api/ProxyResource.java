package dev.proxychain.server.internal.api;

import com.google.gson.JsonObject;
import dev.proxychain.client.internal.bundle.Bundle;
import dev.proxychain.internal.bytes.Fields;
import dev.proxychain.server.internal.admin.Admin;
import dev.proxychain.server.internal.admin.ProxyAdmin;
import dev.proxychain.server.internal.change.Refusal;
import dev.proxychain.server.internal.http.Call;
import dev.proxychain.server.internal.http.JsonBody;
import dev.proxychain.server.internal.http.Problem;
import dev.proxychain.server.internal.http.Reply;
import dev.proxychain.server.internal.http.Route;
import dev.proxychain.server.internal.pki.Authority;
import dev.proxychain.server.internal.proxy.ProxyRecord;
import dev.proxychain.server.internal.proxy.Restriction;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The proxies. A bundle is returned once, by the request that makes it. */
final class ProxyResource {
  private static final String PATH = "/v1/proxies/{proxy}";
  private static final Set<String> MEMBERS =
      Set.of("id", "revoked", "expires", "restricted", "realms");

  private final Function<Call, Admin> admins;

  ProxyResource(Function<Call, Admin> admins) {
    this.admins = admins;
  }

  List<Route> routes() {
    return List.of(
        Pages.route(
            "/v1/proxies", call -> Pages.reply(call, proxies(call)::list, ProxyResource::jsonOf)),
        Route.of("GET", PATH, call -> reply(proxies(call).get(call.path("proxy")))),
        Route.of("PUT", PATH, this::put).conditional().withQuery("days"),
        Route.of("PATCH", PATH, this::patch).conditional(),
        Route.of("DELETE", PATH, this::revoke),
        Route.of("POST", PATH + "/bundles", this::renew).withQuery("days"));
  }

  private ProxyAdmin proxies(Call call) {
    return admins.apply(call).proxies();
  }

  private Reply put(Call call) {
    String id = call.path("proxy");
    JsonBody body = bodyOf(call);
    var restriction =
        new Restriction(
            body.flag("restricted").orElse(false), body.texts("realms").orElse(List.of()));
    Duration lifetime = lifetimeOf(call);
    ProxyRecord stored = Refusal.ifFound(() -> proxies(call).get(id)).orElse(null);
    if (stored != null && !stored.revoked()) {
      return restrict(call, restriction.homeOnly(), restriction.realms());
    }
    call.preconditions().check(stored == null ? null : versionOf(stored));
    return withBundle(call, proxies(call).add(id, restriction, lifetime));
  }

  private Reply patch(Call call) {
    JsonBody body = bodyOf(call);
    return restrict(call, body.flag("restricted").orElse(null), body.texts("realms").orElse(null));
  }

  private Reply restrict(Call call, @Nullable Boolean homeOnly, @Nullable List<String> realms) {
    Consumer<ProxyRecord> precondition = stored -> call.preconditions().check(versionOf(stored));
    return reply(
        proxies(call).restrict(call.path("proxy"), homeOnly, realms, precondition).value());
  }

  private Reply revoke(Call call) {
    proxies(call).revoke(call.path("proxy"));
    return Reply.NO_CONTENT;
  }

  private Reply renew(Call call) {
    return withBundle(call, proxies(call).renew(call.path("proxy"), lifetimeOf(call)));
  }

  private static JsonBody bodyOf(Call call) {
    JsonBody body = call.body(MEMBERS);
    body.requireIfPresent("id", call.path("proxy")::equals);
    if (body.flag("revoked").orElse(false)) {
      throw Problem.invalid("revoked", "Use DELETE to revoke a proxy.");
    }
    return body;
  }

  private static Duration lifetimeOf(Call call) {
    return Duration.ofDays(
        call.query("days")
            .map(text -> JsonBody.wholeNumber("days", text, 1, Authority.MAX_DAYS))
            .orElse(Authority.DEFAULT_DAYS));
  }

  private Reply withBundle(Call call, Bundle bundle) {
    ProxyRecord proxy = proxies(call).get(bundle.proxyName());
    JsonObject json = jsonOf(proxy);
    json.addProperty("bundle", bundle.toText());
    return Reply.stored(true, json).withVersion(versionOf(proxy));
  }

  private static Reply reply(ProxyRecord proxy) {
    return Reply.ok(jsonOf(proxy)).withVersion(versionOf(proxy));
  }

  // A proxy's row has no version, so a hash of its content serves as one.
  private static long versionOf(ProxyRecord proxy) {
    return ByteBuffer.wrap(Fields.of(jsonOf(proxy).toString()).number(proxy.generation()).sha256())
        .getLong();
  }

  private static JsonObject jsonOf(ProxyRecord proxy) {
    var json = new JsonObject();
    json.addProperty("id", proxy.name());
    json.addProperty("revoked", proxy.revoked());
    json.addProperty("restricted", proxy.restriction().homeOnly());
    json.add("realms", Json.texts(proxy.restriction().realms()));
    json.addProperty("expires", proxy.expiry().toString());
    return json;
  }
}
