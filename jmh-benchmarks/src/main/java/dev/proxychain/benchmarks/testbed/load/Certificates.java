package dev.proxychain.benchmarks.testbed.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.proxychain.client.internal.file.PrivateFile;
import dev.proxychain.identity.internal.trust.TestAuthority;
import dev.proxychain.identity.internal.trust.TnAuthList;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Throwaway keys and certificates for one run, made when they are first needed. Thread-safe. */
public final class Certificates {
  /** The files of one certificate. */
  public record Pem(Path key, Path certificate, Path authority) {}

  private final Path folder;
  private final Map<String, Pem> made = new HashMap<>();

  public Certificates(Path folder) {
    this.folder = folder;
  }

  /** Returns what every party to this link shows: P-256 if its suite says so, else RSA-2048. */
  public Pem of(Link link) {
    return of(Sockets.LOOPBACK, link.suite().contains("ECDSA") ? "P-256" : "RSA-2048");
  }

  /** Returns a certificate for a name and for any telephone number, under a CA of its own. */
  public synchronized Pem of(String name, String keyType) {
    return made.computeIfAbsent(name + "-" + keyType, stem -> make(stem, name, keyType));
  }

  private Pem make(String stem, String name, String keyType) {
    Instant now = Instant.now();
    TestAuthority root = TestAuthority.root("Testbed CA " + stem, now);
    var anyNumber = TestAuthority.numbers(new TnAuthList(List.of("0000"), List.of()));
    TestAuthority leaf = root.issue(name, TestAuthority.keyPair(keyType), now, anyNumber);
    return new Pem(
        write(stem + ".key", leaf.keyPem()),
        write(stem + ".pem", leaf.chainPem()),
        write(stem + "-ca.pem", root.chainPem()));
  }

  private Path write(String name, String pem) {
    try {
      Path file = Files.createDirectories(folder).resolve(name);
      PrivateFile.write(file, pem.getBytes(UTF_8));
      return file;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
