package dev.proxychain.runtime.file;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchIOException;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FileErrorsTest {
  @TempDir Path folder;

  @Test
  void aMissingFileIsExplainedThroughAWrapper() {
    Path missing = folder.resolve("east.bundle");
    IOException thrown = catchIOException(() -> Files.size(missing));

    assertThat(FileErrors.describe(new UncheckedIOException(thrown)))
        .isEqualTo(missing + " does not exist. Check the path.");
  }

  @Test
  void aFileInTheWayIsExplained() {
    IOException thrown = catchIOException(() -> Files.createDirectory(folder));

    assertThat(FileErrors.describe(thrown)).startsWith(folder + " already exists.");
  }

  @Test
  void anyOtherExceptionKeepsItsWordsOnOneLine() {
    assertThat(FileErrors.describe(new IOException("No space\r\nleft"))).isEqualTo("No space left");
  }
}
