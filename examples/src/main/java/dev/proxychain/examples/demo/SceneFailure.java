package dev.proxychain.examples.demo;

import dev.proxychain.runtime.Failure;

/** A scene did not have its expected outcome. */
final class SceneFailure extends Failure {
  SceneFailure(String what) {
    super("The demo went wrong: " + what + ". This is a bug; please report it with the output.");
  }

  static void unless(boolean asExpected, String otherwise) {
    if (!asExpected) {
      throw new SceneFailure(otherwise);
    }
  }
}
