package dev.proxychain.examples.demo;

import java.util.List;

/**
 * One step of the demo.
 *
 * @param parties the ladder's columns, from left to right
 */
record Scene(String title, List<String> parties, Action action) {
  /** What happens in a scene. */
  @FunctionalInterface
  interface Action {
    /**
     * Returns a sentence on what was seen.
     *
     * @throws SceneFailure if that is not what should happen
     */
    String play() throws Exception;
  }
}
