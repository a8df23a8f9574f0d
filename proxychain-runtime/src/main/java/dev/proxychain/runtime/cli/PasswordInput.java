package dev.proxychain.runtime.cli;

import dev.proxychain.runtime.Failure;
import dev.proxychain.runtime.file.Utf8;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.CharacterCodingException;

/** Reads the secret of {@code --password-stdin}. */
public final class PasswordInput {
  public static final int MAX_BYTES = 1024;

  private PasswordInput() {}

  /** Returns the first line, as UTF-8 and without its line ending. Spaces are kept. */
  public static String read(InputStream in) throws IOException {
    var line = new ByteArrayOutputStream();
    for (int next = in.read(); next != -1 && next != '\n'; next = in.read()) {
      if (line.size() == MAX_BYTES) {
        throw new Failure(
            "The password is longer than " + MAX_BYTES + " bytes. Use a shorter one.");
      }
      line.write(next);
    }
    String password;
    try {
      password = Utf8.decode(line.toByteArray());
    } catch (CharacterCodingException e) {
      throw new Failure("The password is not UTF-8. Convert it, as SIP hashes it in UTF-8.", e);
    }
    password = password.replaceFirst("\\r\\z", "");
    if (password.isEmpty()) {
      throw new Failure("The password is empty. Write it on the first line of standard input.");
    }
    return password;
  }
}
