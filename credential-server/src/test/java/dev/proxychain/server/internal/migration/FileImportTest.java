package dev.proxychain.server.internal.migration;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.proxychain.server.internal.account.User;
import dev.proxychain.server.testing.Outcome;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FileImportTest extends ImportFixture {
  private static final String PLAIN =
      "username,domain,password\n00123,example.com,pä€s\n+15550100,,007\n";

  private static Map<String, byte[]> waysToSave() {
    Map<String, String> texts = new LinkedHashMap<>();
    texts.put("semicolons", PLAIN.replace(',', ';'));
    texts.put("tabs", PLAIN.replace(',', '\t'));
    texts.put("BOM and CRLF", "\uFEFF" + PLAIN.replace("\n", "\r\n"));
    texts.put("CR", PLAIN.replace('\n', '\r').strip());
    texts.put("headings", PLAIN.replace("username,domain,password", "User Name,DOMAIN,PassWord"));
    texts.put("title", "sep=,\n\"Username and password; May\nUsers,,\n\n" + PLAIN);
    texts.put("title in cells", "Exported:,2026-05-01,by ops\nAll users,May,draft\n" + PLAIN);
    texts.put("empty rows", PLAIN.replace("\n", "\n\n,,\n  \n---,---,---\n# checked\n"));
    texts.put("code fence", "```csv\n" + PLAIN + "```\n");
    texts.put("quotes", PLAIN.replaceAll("[^,\n]+", "\"$0\""));
    texts.put("padding", PLAIN.replace(",", " , ").replace("\n", " \n"));
    texts.put("text formulas", PLAIN.replace("00123", "=\"00123\"").replace("007", "=\"007\""));
    texts.put("trailing separators", PLAIN.replace("\n", ",\n"));
    texts.put("joined files", PLAIN.replace("\n+", "\n\uFEFFusername,domain,password\n+"));
    texts.put("NULL", PLAIN.replace(",,", ",NULL,").replace("example.com", "\\N"));
    texts.put("other columns", "password,note,username\npä€s,\"a,\nb\",00123\n007,,+15550100");
    Map<String, byte[]> files = new LinkedHashMap<>();
    texts.forEach((way, text) -> files.put(way, text.getBytes(UTF_8)));
    files.put("Windows-1252", PLAIN.getBytes(TextEncoding.WINDOWS_1252));
    for (Charset charset : List.of(UTF_16LE, UTF_16BE)) {
      files.put(charset.name(), PLAIN.getBytes(charset));
      files.put(charset + " with BOM", ("\uFEFF" + PLAIN).getBytes(charset));
    }
    return files;
  }

  @Test
  void everyWayToSaveAFileGivesTheSameAccounts() throws IOException {
    importText(PLAIN).done();
    assertThat(stored()).containsExactly(user("00123", "pä€s"), user("+15550100", "007"));
    for (Map.Entry<String, byte[]> file : waysToSave().entrySet()) {
      Outcome outcome = importBytes(file.getValue());
      assertThat(
              outcome.out()
                  + outcome
                      .err()
                      .replace(
                          "note: These columns were not used: note." + System.lineSeparator(), ""))
          .as(file.getKey())
          .endsWith("0 added, 0 changed, 2 unchanged." + System.lineSeparator());
    }
  }

  @Test
  void tellsTheEncodingFromAllOfTheFile() throws IOException {
    String text = "username,password\n" + "\n".repeat(100_000) + "zoe,café";
    importBytes(text.getBytes(ISO_8859_1)).done();
    assertThat(stored()).containsExactly(user("zoe", "café"));

    byte[] mixed = "username,password\nann,caf\u00c3\u00a9\nzoe,café\n".getBytes(ISO_8859_1);
    importBytes(mixed).failed(1, "line 2 looks like UTF-8, and line 3 is not");
    importBytes(mixed, "--encoding=UTF-8").failed(1, "line 3: The password has a character");
  }

  @Test
  void byteOrderMarkIsNoPartOfTheFirstHeading() throws IOException {
    String text = "\uFEFF\"name, first\",username,password\nZoe,zoe,café\n";
    importText(text).done();
    for (String encoding : List.of("UTF-16LE", "UTF-16")) {
      assertThat(importBytes(text.getBytes(UTF_16LE), "--encoding=" + encoding).done())
          .contains("1 unchanged");
    }
    assertThat(stored()).containsExactly(user("zoe", "café"));
  }

  @Test
  void reportsEveryBadRowWithItsLineAndNoSecret() throws IOException {
    Outcome outcome =
        importText(
            """
            Subscribers

            username,domain,password,ha1,aliases,note
            good,,hush,,,"two
            lines"
            1.55501E+10,,hush,,,
            good,,hush,,,
            away,example.org,hush,,,
            slipped,hush,,,,
            none,,NULL,,,
            short,,,hush,,
            ,,hush,,,
            wide,,hush,hush,,,more
            other;example.com;hush
            alias,,hush,,hush,
            full@example.com,,hush,,,
            space,,hush ,,,
            number,,1.23457E+11,,,
            1001.0,,hush,,,
            lookup,,#N/A,,,
            #gone,,hush,,,
            quote,,"hush,,,
            """);

    assertThat(outcome.status()).isEqualTo(1);
    assertThat(outcome.err()).doesNotContain("hush", "1.23457");
    assertThat(outcome.err().lines().toList())
        .zipSatisfy(
            List.of(
                "line 6: A spreadsheet has turned the username into a number, 1.55501E+10",
                "line 7: good is a duplicate of line 4",
                "line 8: The domain example.org is not the realm example.com",
                "line 9: The domain is not the realm",
                "line 10: The row has no password and no hash",
                "line 11: The ha1 is not a hash",
                "line 12: The username is empty",
                "line 13: The row has 7 columns, and the header has 6",
                "line 14: The row has 1 columns",
                "line 15: The aliases must be",
                "line 16: A username does not include the realm",
                "line 17: The password starts or ends with a space",
                "line 18: A spreadsheet has turned the password into a number.",
                "line 19: A spreadsheet has turned the username into a number, 1001.0",
                "line 20: The password is a mark for a missing value",
                "line 21: The username starts with #",
                "line 22: A quote is not closed",
                "error: Nothing was imported"),
            (line, start) -> assertThat(line).startsWith(start));
    assertThat(stored()).isEmpty();
  }

  @Test
  void aSubscriberAboveTheHeaderIsNoTitle() throws IOException {
    Outcome sorted = importText("Users\nann,hush\nusername,password\nzoe,hush\n");
    sorted.failed(1, "line 2: This looks like a subscriber, above the header in line 3");
    assertThat(sorted.err()).contains("1 bad row").doesNotContain("hush");
    assertThat(stored()).isEmpty();
  }

  @Test
  void aSecondHeaderMustHaveTheSameColumns() throws IOException {
    for (String other : List.of("password,username", "username,ha1", "username,password,ha1")) {
      Outcome joined = importText("username,password\nann,a\n" + other + "\nhush,x\nhush,y\n");
      joined.failed(1, "line 3: This is a second header with other columns");
      assertThat(joined.err()).doesNotContain("hush");
    }
    importText("username,password\nann,a\nUser Name,Password\nzoe,b\nusername,c\n").done();
    assertThat(stored()).containsExactly(user("ann", "a"), user("zoe", "b"), user("username", "c"));
  }

  @Test
  void damageCountsOnlyInCellsThatAreUsed() throws Exception {
    String realms = "username,domain,password\n1.55501E+10,example.org,#N/A\nann,,a\n";
    importText(realms).failed(1, "line 2");
    assertThat(importText(realms, "--only-realm").done()).contains("1 added", "1 of other realms");
    importText("username,domain,password\nzoe,ex\uFFFDmple.com,a\n", "--only-realm")
        .failed(1, "line 2: The domain has a character that was lost");

    String secrets = "username,password,ha1\nbob,1.23457E+11," + ha1("MD5", "bob", "b");
    importText(secrets).failed(1, "line 2: A spreadsheet has turned the password");
    assertThat(importText(secrets, "--ignore-passwords").done()).contains("1 added");

    String hash = "username,password,ha1\neve,e,1.23457E+31";
    importText(hash, "--ignore-passwords").failed(1, "line 2: A spreadsheet has turned the ha1");
    assertThat(importText(hash).err()).contains("a hash that is not that of the password");
    assertThat(stored()).extracting(User::name).containsExactly("ann", "bob", "eve");
  }

  @Test
  void keepsLookAlikeCharactersAndWarnsOfThem() throws IOException {
    Outcome outcome = importText("username,password\njosé,a\n\uFF11001,b\nzoe,cafe\u0301\n");
    assertThat(outcome.err()).contains("line 3 and 1 more have a username or password with look-");
    assertThat(stored()).contains(user("\uFF11001", "b"), user("zoe", "cafe\u0301"));
  }

  @Test
  void verbatimAcceptsWhatOnlyLooksDamaged() throws IOException {
    importText("username,password\n1.001, a b \n", "--verbatim").done();
    assertThat(stored()).containsExactly(user("1.001", " a b "));
  }

  @Test
  void refusesWhatIsNoTableOfSubscribers() throws IOException {
    importText("").failed(1, "has no header");
    importText("alice,secret\n").failed(1, "has no header");
    importText("x".repeat(2 * RowLimitedReader.MAX_ROW)).failed(1, "has no header");
    importText("username,password\na," + "x".repeat(2 * RowLimitedReader.MAX_ROW))
        .failed(1, "line 2: A quote is not closed at the end of its value, or the row is far too");
    importText("username,password,Password\n").failed(1, "Two columns are named password");
    importText("PK\3\4").failed(1, "workbook");
    importWith("", Stream.of(folder.toString())).failed(1, "is a folder");
    importWith("", Stream.of(folder.resolve("none").toString())).failed(1, "does not exist");
    importWith("", Stream.of()).failed(2, "either FILE or --from");
  }
}
