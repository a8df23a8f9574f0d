package dev.proxychain.server.internal.home;

import dev.proxychain.runtime.Failure;
import dev.proxychain.runtime.file.FileErrors;
import dev.proxychain.server.internal.database.DatabaseFailure;
import dev.proxychain.server.internal.database.Role;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A home for a program that outlives servers. Only one process can open H2, so with that database
 * it lets go when it is idle, and a server can start; and it opens the home anew when the server
 * through which it worked has stopped.
 */
public final class ReopeningHome implements HomeAccess {
  private static final Executor IN_A_SECOND =
      CompletableFuture.delayedExecutor(1, TimeUnit.SECONDS);

  private static final class Opened {
    final Home home;
    int users;
    boolean usedLately;

    Opened(Home home) {
      this.home = home;
    }
  }

  private final Path folder;
  private @Nullable Opened current;
  private boolean closed;

  /** Opens it at once, so that a wrong folder is reported here. */
  public static ReopeningHome open(Path folder) throws IOException {
    var access = new ReopeningHome(folder);
    access.release(access.acquire());
    return access;
  }

  private ReopeningHome(Path folder) {
    this.folder = folder;
  }

  @Override
  public <T> T use(Function<Home, T> work) {
    Opened opened;
    try {
      opened = acquire();
    } catch (IOException e) {
      throw new Failure("Could not open the home: " + FileErrors.describe(e), e);
    }
    try {
      return work.apply(opened.home);
    } catch (DatabaseFailure e) {
      if (opened.home.database().isGuest()) {
        retire(opened);
      }
      throw e;
    } finally {
      release(opened);
    }
  }

  private synchronized Opened acquire() throws IOException {
    if (closed) {
      throw new Failure("It has been closed.");
    }
    Opened opened = current;
    if (opened == null) {
      opened = new Opened(Home.open(folder, Role.COMMAND, Clock.systemUTC()));
      current = opened;
      if (opened.home.database().isEmbedded()) {
        retireOnceIdle(opened);
      }
    }
    opened.users++;
    return opened;
  }

  private synchronized void release(Opened opened) {
    opened.usedLately = true;
    if (--opened.users == 0 && !opened.equals(current)) {
      opened.home.close();
    }
  }

  private void retireOnceIdle(Opened opened) {
    IN_A_SECOND.execute(() -> check(opened));
  }

  private synchronized void check(Opened opened) {
    if (opened.equals(current) && (opened.users > 0 || opened.usedLately)) {
      opened.usedLately = false;
      retireOnceIdle(opened);
    } else {
      retire(opened);
    }
  }

  /** Stops handing out this home, which closes when its last user is done. */
  private synchronized void retire(Opened opened) {
    if (opened.equals(current)) {
      current = null;
      if (opened.users == 0) {
        opened.home.close();
      }
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    if (current != null) {
      retire(current);
    }
  }
}
