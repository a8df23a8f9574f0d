package dev.proxychain.proxy.message;

import dev.proxychain.RequestView;
import dev.proxychain.internal.sip.MalformedException;
import java.util.function.Predicate;

/** A request that an engine is about to forward. One thread at a time works on it. */
public interface EditableRequest extends RequestView {
  void requestUri(String uri) throws MalformedException;

  /** Adds a header ahead of the others of its name. */
  void prepend(String name, String value) throws MalformedException;

  /** Removes the headers of this name whose value, as {@link #headers} gives it, matches. */
  void removeIf(String name, Predicate<String> value);

  default void remove(String name) {
    removeIf(name, value -> true);
  }

  default void replace(String name, String value) throws MalformedException {
    remove(name);
    prepend(name, value);
  }
}
