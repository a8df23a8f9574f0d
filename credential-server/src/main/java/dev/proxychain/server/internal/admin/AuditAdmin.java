package dev.proxychain.server.internal.admin;

import dev.proxychain.server.internal.change.AuditLog;
import dev.proxychain.server.internal.realm.StoredRealm;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The audit log. */
public final class AuditAdmin {
  private final Context context;

  AuditAdmin(Context context) {
    this.context = context;
  }

  /**
   * Lists the entries from a time on, oldest first. A search looks in actors, actions and subjects,
   * and minds the case.
   *
   * @param realm null for all that the actor sees; a realm lacks those of an earlier one of its
   *     name
   */
  public Page<AuditLog.Entry> list(@Nullable String realm, Instant since, PageRequest request) {
    String only = realm != null ? realm : context.actor().realm();
    var log = new AuditLog(context.home().database());
    List<AuditLog.Entry> entries;
    if (only == null) {
      entries = log.page(null, since, request.search(), request.after(), request.rows());
    } else {
      StoredRealm stored = context.read(sql -> context.storedRealm(sql, only));
      long after = Math.max(request.after(), stored.auditFrom());
      entries = log.page(stored.name(), since, request.search(), after, request.rows());
    }
    return request.page(entries, AuditLog.Entry::id, entry -> entry);
  }
}
