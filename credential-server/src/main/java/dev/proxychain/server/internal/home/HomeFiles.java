package dev.proxychain.server.internal.home;

import dev.proxychain.runtime.Failure;
import dev.proxychain.runtime.file.OwnerOnly;
import dev.proxychain.server.internal.account.MasterKey;
import dev.proxychain.server.internal.database.DatabaseAddress;
import dev.proxychain.server.internal.pki.KeyedCertificate;
import java.io.IOException;
import java.io.Reader;
import java.io.StringWriter;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.function.UnaryOperator;

/** What a home folder holds besides H2's files. A join file holds the same in one piece. */
record HomeFiles(
    String realm,
    DatabaseAddress database,
    MasterKey key,
    KeyedCertificate authority,
    KeyedCertificate server) {

  static final String SERVER_CERTIFICATE = "server.pem";
  static final String AUTHORITY = "ca.pem";
  static final String DATABASE_FOLDER = "db";

  static final String SETTINGS = "home.properties";
  private static final String MASTER_KEY = "master.key";
  private static final List<String> NAMES =
      List.of(SETTINGS, MASTER_KEY, AUTHORITY, SERVER_CERTIFICATE, DATABASE_FOLDER);
  private static final String FORMAT = "1";

  static HomeFiles read(Path folder) throws IOException {
    Path file = folder.resolve(SETTINGS);
    if (Files.notExists(file)) {
      throw new Failure(folder + " is not a server's home. Check --home, or run 'init' first.");
    }
    Properties settings = load(file, "a home's settings");
    for (String name : List.of(MASTER_KEY, AUTHORITY, SERVER_CERTIFICATE)) {
      settings.setProperty(name, Files.readString(folder.resolve(name)));
    }
    return parse(settings, folder);
  }

  static HomeFiles readJoinFile(Path file) throws IOException {
    return parse(load(file, "a join file from 'server add'"), file);
  }

  private static Properties load(Path file, String what) throws IOException {
    var settings = new Properties();
    try (Reader reader = Files.newBufferedReader(file)) {
      settings.load(reader);
    } catch (CharacterCodingException | IllegalArgumentException e) {
      throw new Failure(file + " is not " + what + ". Check the path.", e);
    }
    String format = settings.getProperty("format");
    if (format == null) {
      throw new Failure(file + " is not " + what + ". Check the path.");
    }
    if (!format.equals(FORMAT)) {
      throw new Failure(
          "%s has format %s, and this server reads %s. Upgrade it."
              .formatted(file, format, FORMAT));
    }
    return settings;
  }

  private static HomeFiles parse(Properties settings, Path origin) {
    UnaryOperator<String> setting =
        name -> {
          String value = settings.getProperty(name);
          if (value == null) {
            throw new Failure(origin + " lacks " + name + ". Copy or restore it again.");
          }
          return value;
        };
    return new HomeFiles(
        setting.apply("realm"),
        new DatabaseAddress(
            setting.apply("db"), setting.apply("db-user"), setting.apply("db-password")),
        MasterKey.fromHex(setting.apply(MASTER_KEY).strip()),
        KeyedCertificate.fromPem(setting.apply(AUTHORITY), AUTHORITY + " in " + origin),
        KeyedCertificate.fromPem(
            setting.apply(SERVER_CERTIFICATE), SERVER_CERTIFICATE + " in " + origin));
  }

  /** Fails if the folder has any part of a home, since a key that is overwritten is gone. */
  static void requireAbsent(Path folder) {
    for (String name : NAMES) {
      if (Files.exists(folder.resolve(name))) {
        throw new Failure(
            folder + " already holds " + name + ". Use it as it is, or choose another --home.");
      }
    }
  }

  void write(Path folder) throws IOException {
    OwnerOnly.createFolder(folder);
    if (database.isEmbedded()) {
      OwnerOnly.createFolder(folder.resolve(DATABASE_FOLDER));
    }
    for (Map.Entry<String, String> file : keyFiles().entrySet()) {
      OwnerOnly.write(folder.resolve(file.getKey()), file.getValue());
    }
    store(settings(), folder.resolve(SETTINGS));
  }

  /** Removes what {@link #write} and H2 wrote, after an {@code init} that failed. */
  static void delete(Path folder) throws IOException {
    for (String name : NAMES) {
      OwnerOnly.deleteTree(folder.resolve(name));
    }
  }

  void writeJoinFile(Path file) throws IOException {
    Properties all = settings();
    keyFiles().forEach(all::setProperty);
    store(all, file);
  }

  private Map<String, String> keyFiles() {
    return Map.of(
        MASTER_KEY,
        key.toHex() + "\n",
        AUTHORITY,
        authority.toPem(),
        SERVER_CERTIFICATE,
        server.toPem());
  }

  private Properties settings() {
    var settings = new Properties();
    settings.setProperty("format", FORMAT);
    settings.setProperty("realm", realm);
    settings.setProperty("db", database.url());
    settings.setProperty("db-user", database.user());
    settings.setProperty("db-password", database.password());
    return settings;
  }

  private static void store(Properties settings, Path file) throws IOException {
    var text = new StringWriter();
    settings.store(text, "Proxychain credential server. This file holds secrets.");
    OwnerOnly.write(file, text.toString());
  }
}
