package dev.proxychain.server.internal.home;

import java.util.function.Function;

/** Provides a home, which is open at least while it is used. Thread-safe and re-entrant. */
public interface HomeAccess extends AutoCloseable {
  <T> T use(Function<Home, T> work);

  @Override
  default void close() {}

  /** Returns the way to a home that another keeps open, and closes. */
  static HomeAccess borrowing(Home home) {
    return new HomeAccess() {
      @Override
      public <T> T use(Function<Home, T> work) {
        return work.apply(home);
      }
    };
  }
}
