package dev.proxychain.identity.internal.trust;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxychain.identity.TrustListStatus.Kind;
import java.io.IOException;
import java.io.StringWriter;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.security.GeneralSecurityException;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Properties;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The last good copy of each list, a file each. A copy is verified again when it is read. */
final class ListStore {
  /** A list as it was published, with its signer's chain. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Copy(Kind kind, URI source, byte[] encoded, List<X509Certificate> signer) {}

  private static final String FORMAT = "1";

  private final @Nullable Path directory;

  /** With no directory, nothing is kept. */
  ListStore(@Nullable Path directory) {
    this.directory = directory;
  }

  List<Copy> read() {
    List<Copy> copies = new ArrayList<>();
    if (directory == null) {
      return copies;
    }
    try (var files = Files.newDirectoryStream(directory, "*.list")) {
      for (Path file : files) {
        Copy copy = read(file);
        if (copy != null) {
          copies.add(copy);
        }
      }
    } catch (IOException notThereYet) {
      // The first write makes the directory, or reports what is wrong with it.
    }
    return copies;
  }

  private static @Nullable Copy read(Path file) {
    var fields = new Properties();
    try (var in = Files.newBufferedReader(file)) {
      fields.load(in);
      return FORMAT.equals(fields.getProperty("format"))
          ? new Copy(
              Kind.valueOf(fields.getProperty("kind", "")),
              URI.create(fields.getProperty("source", "")),
              Base64.getDecoder().decode(fields.getProperty("list", "")),
              X509Codec.certificates(fields.getProperty("signer", "").getBytes(UTF_8)))
          : null;
    } catch (IOException | GeneralSecurityException | IllegalArgumentException damaged) {
      return null;
    }
  }

  void write(Copy copy) throws IOException {
    if (directory == null) {
      return;
    }
    var fields = new Properties();
    fields.setProperty("format", FORMAT);
    fields.setProperty("kind", copy.kind().name());
    fields.setProperty("source", copy.source().toString());
    fields.setProperty("list", Base64.getEncoder().encodeToString(copy.encoded()));
    fields.setProperty("signer", X509Codec.pem(copy.signer()));
    var text = new StringWriter();
    fields.store(text, null);
    Path draft = Files.createTempFile(Files.createDirectories(directory), ".", ".draft");
    try {
      Files.writeString(draft, text.toString(), StandardOpenOption.SYNC);
      Files.move(
          draft,
          directory.resolve(name(copy.kind(), copy.source())),
          StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(draft);
    }
  }

  private static String name(Kind kind, URI source) {
    UUID id = UUID.nameUUIDFromBytes(source.toString().getBytes(UTF_8));
    return kind.name().toLowerCase(Locale.ROOT) + "-" + id + ".list";
  }
}
