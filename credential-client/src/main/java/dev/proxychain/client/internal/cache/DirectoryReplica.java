package dev.proxychain.client.internal.cache;

import dev.proxychain.client.internal.backup.BackupSource;
import dev.proxychain.client.internal.backup.BackupTerms;
import dev.proxychain.internal.directory.Directory;
import dev.proxychain.internal.directory.DirectoryEntry;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps a proxy's copy of the directory. A new copy is filled beside the one in use, which serves
 * meanwhile. Only the event loop uses this, but for {@link #directory} and {@link #isLoaded}.
 */
public final class DirectoryReplica {
  private static final Logger LOG = LoggerFactory.getLogger(DirectoryReplica.class);

  private final Directory inUse = new Directory();
  private @Nullable Directory filling;
  private boolean current;
  private boolean fromServer;
  private boolean warned;
  private @Nullable BackupTerms borrowed;
  private volatile boolean loaded;

  public Directory directory() {
    return inUse;
  }

  /** Returns whether a server or a backup file has supplied it. */
  public boolean isLoaded() {
    return loaded;
  }

  /** Returns whether it has every change up to the proxy's cursor. */
  public boolean isCurrent() {
    return current;
  }

  /** Marks this copy as out of date, since the cursor may advance without it. */
  public void fallBehind() {
    current = false;
  }

  public void start() {
    current = false;
    filling = new Directory();
  }

  public void addPage(List<DirectoryEntry> entries) {
    Directory next = filling;
    if (next == null) {
      return;
    }
    apply(entries, next);
    if (entries.isEmpty()) {
      inUse.replaceWith(next);
      filling = null;
      current = true;
      fromServer = true;
      loaded = true;
    }
  }

  public void change(List<DirectoryEntry> entries) {
    apply(entries, inUse);
    if (filling != null) {
      apply(entries, filling);
    }
  }

  private void apply(List<DirectoryEntry> entries, Directory to) {
    for (DirectoryEntry entry : entries) {
      if (!to.apply(entry) && !warned) {
        warned = true;
        LOG.error(
            "Only {} domains, ranges and sources fit, and the rest are unknown here. Raise -Xmx, or restrict this proxy to some realms.",
            Directory.CAPACITY);
      }
    }
  }

  /** Forgets everything, as a proxy must that is revoked. */
  public void clear() {
    inUse.replaceWith(new Directory());
    filling = null;
    current = false;
    fromServer = true;
  }

  /** Uses the backup file's copy, unless a server has supplied a newer one since the start. */
  public void borrow(BackupSource backup, Executor loop) {
    BackupTerms terms = backup.usableTerms();
    if (fromServer || Objects.equals(terms, borrowed)) {
      return;
    }
    borrowed = terms;
    var unused =
        backup
            .directory()
            .thenAcceptAsync(
                copy -> {
                  if (!fromServer) {
                    inUse.replaceWith(copy);
                    loaded = true;
                  }
                },
                loop);
  }
}
