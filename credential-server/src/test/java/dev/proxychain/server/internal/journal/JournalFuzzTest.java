package dev.proxychain.server.internal.journal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.testing.FuzzCases;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Each input is tried as a file, and as an entry whose checksum was good. */
class JournalFuzzTest extends FuzzCases {
  private static final Entry ROW =
      new Entry(Entry.Kind.INSERT, "T", Arrays.asList(1L, "älice", true, null, new byte[] {1, 2}));

  @Override
  protected List<byte[]> seeds() throws IOException {
    byte[] file = Files.readAllBytes(Journal.draft(folder, 1, sink -> sink.accept(ROW)));
    return List.of(file, ROW.encode());
  }

  @Override
  protected boolean reads(byte[] input) throws IOException {
    return replays(input) || decodes(input);
  }

  private boolean replays(byte[] input) throws IOException {
    List<Entry> entries = new ArrayList<>();
    try (Journal journal = Journal.open(Files.write(folder.resolve("input"), input))) {
      journal.replay(entries::add);
      assertThat(journal.isWhole()).isTrue();
    } catch (DamagedJournalException refused) {
      return false;
    }
    assertThat(entries).hasSize(1);
    assertThat(entries.get(0).encode()).isEqualTo(ROW.encode());
    return true;
  }

  private static boolean decodes(byte[] input) throws IOException {
    Entry entry;
    try {
      entry = Entry.decode(input);
    } catch (DamagedJournalException refused) {
      return false;
    }
    assertThat(Entry.decode(entry.encode()).encode()).isEqualTo(entry.encode());
    return true;
  }
}
