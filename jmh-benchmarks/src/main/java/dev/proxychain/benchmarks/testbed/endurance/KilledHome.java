package dev.proxychain.benchmarks.testbed.endurance;

import dev.proxychain.benchmarks.testbed.endurance.ExpectedAccounts.Change;
import dev.proxychain.benchmarks.testbed.rig.Child;
import dev.proxychain.benchmarks.testbed.rig.ServerHome;
import dev.proxychain.benchmarks.testbed.rig.Testbed;
import dev.proxychain.runtime.Failure;
import dev.proxychain.server.internal.account.Secrets;
import dev.proxychain.server.internal.account.User;
import dev.proxychain.server.internal.admin.Actor;
import dev.proxychain.server.internal.admin.Admin;
import dev.proxychain.server.internal.admin.UserAdmin;
import dev.proxychain.server.internal.admin.UserFields;
import dev.proxychain.server.internal.database.DatabaseFailure;
import dev.proxychain.server.internal.database.Role;
import dev.proxychain.server.internal.home.Home;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A home on H2 whose processes are killed again and again. Changes reach the server as those of a
 * command do, but from this process, so that a kill can follow one within a millisecond.
 */
final class KilledHome {
  private static final int SMALL_ACCOUNTS = 200;
  private static final Duration MAX_AFTER = Duration.ofMillis(600);

  private enum Moment {
    DURING_IMPORT,
    AFTER_IMPORT,
    DURING_CHANGES,
    AFTER_CHANGES
  }

  private final Testbed testbed;
  private final Path folder;
  private final ServerHome serverHome;
  private final List<User> imported;
  private final boolean fillsDisk;
  private final BiConsumer<String, String> tally;
  private final ExpectedAccounts expectedAccounts = new ExpectedAccounts();
  private final Random random = new Random();
  private int moves;
  private int kills;
  private Duration startTime = Duration.ZERO;
  private final Duration commandTime;
  private volatile Duration timePerRow;
  private volatile boolean killed;
  private volatile boolean stopping;

  /** The tally is given the group and the name of each event. */
  KilledHome(
      Testbed testbed, Path folder, int size, boolean fillsDisk, BiConsumer<String, String> tally)
      throws Exception {
    this.testbed = testbed;
    this.folder = folder;
    this.fillsDisk = fillsDisk;
    this.tally = tally;
    serverHome = new ServerHome(testbed, folder);
    imported =
        IntStream.range(0, size).mapToObj(n -> user(ServerHome.username(n), "secret")).toList();
    serverHome.admin("init --realm " + ServerHome.REALM).awaitOutput();
    Change all = move(size);
    Child first = startImport(all);
    first.awaitOutput();
    expectedAccounts.acknowledged(all);
    commandTime = first.age();
    timePerRow = commandTime.dividedBy(size);
  }

  private static User user(String name, String password) {
    return User.of(name, Secrets.fromPassword(name, ServerHome.REALM, password));
  }

  int kills() {
    return kills;
  }

  /** Starts the server, checks the accounts, changes some, and kills it. */
  void round() throws Exception {
    if (random.nextInt(5) == 0) {
      Child starting = serverHome.admin("serve --listen " + Testbed.LOOPBACK + ":0");
      pauseUpTo(startTime);
      kill(starting, "server starting or recovering");
    }
    Moment moment = Moment.values()[random.nextInt(Moment.values().length)];
    Child server = serverHome.serve(0).process();
    startTime = server.age();
    killed = false;
    try (server;
        Home home = open()) {
      expectedAccounts.check(home.accounts());
      if (fillsDisk) {
        fillDiskDuringChanges(home);
        kill(server, "after a full disk");
      } else {
        killAt(moment, server, home);
      }
    }
    if (moment == Moment.AFTER_CHANGES) {
      killCommand();
    }
  }

  /** Checks the accounts after the last kill. */
  void finish() throws Exception {
    try (Child server = serverHome.serve(0).process();
        Home home = open()) {
      expectedAccounts.check(home.accounts());
      noteRepairs(server);
    }
  }

  private Home open() throws IOException {
    return Home.open(folder.resolve("home"), Role.COMMAND, Clock.systemUTC());
  }

  private void killAt(Moment moment, Child server, Home home) throws Exception {
    stopping = false;
    Change move = move(1 + random.nextInt(imported.size()));
    List<CompletableFuture<Void>> workers =
        switch (moment) {
          case DURING_IMPORT ->
              List.of(start(() -> upsert(home, move)), start(() -> keepChanging(home)));
          case AFTER_IMPORT -> List.of(start(() -> upsert(home, move)));
          case DURING_CHANGES, AFTER_CHANGES -> List.of(start(() -> keepChanging(home)));
        };
    if (moment == Moment.DURING_IMPORT) {
      pauseUpTo(timePerRow.multipliedBy(move.results().size()));
    } else if (moment != Moment.AFTER_IMPORT) {
      pauseUpTo(MAX_AFTER);
    }
    if (moment == Moment.AFTER_IMPORT || moment == Moment.AFTER_CHANGES) {
      stop(workers);
      pauseUpTo(random.nextBoolean() ? MAX_AFTER : Duration.ZERO);
    }
    boolean importEnded = moment == Moment.DURING_IMPORT && workers.get(0).isDone();
    kill(
        server,
        switch (importEnded ? Moment.DURING_CHANGES : moment) {
          case DURING_IMPORT -> "during an import, with small changes beside it";
          case AFTER_IMPORT -> "after an import";
          case DURING_CHANGES -> "during small changes";
          case AFTER_CHANGES -> "after small changes";
        });
    stop(workers);
  }

  /** Kills an import that has the file to itself. */
  private void killCommand() throws Exception {
    Change move = move(1 + random.nextInt(imported.size()));
    Child command = startImport(move);
    pauseUpTo(commandTime);
    if (command.hasEnded()) {
      command.awaitOutput();
      noteRepairs(command);
      expectedAccounts.acknowledged(move);
      tally.accept("acknowledged", "imports");
    } else {
      kill(command, "an import with no server");
      expectedAccounts.cutOff(move);
    }
  }

  /** A change that fails must leave nothing, and the server must go on once there is room. */
  private void fillDiskDuringChanges(Home home) throws Exception {
    stopping = false;
    Change move = move(1 + random.nextInt(imported.size()));
    var workers = List.of(start(() -> upsert(home, move)), start(() -> keepChanging(home)));
    pauseUpTo(timePerRow.multipliedBy(move.results().size()));
    Path ballast = folder.resolve("ballast");
    try (OutputStream out = Files.newOutputStream(ballast)) {
      for (byte[] block = new byte[64 << 10]; Files.getFileStore(folder).getUsableSpace() > 0; ) {
        out.write(block);
      }
    } catch (IOException e) {
      if (!String.valueOf(e.getMessage()).contains("No space left")) {
        throw e;
      }
    }
    tally.accept("disk", "filled");
    pauseUpTo(MAX_AFTER);
    stop(workers);
    Files.delete(ballast);
    try (Home again = open()) {
      expectedAccounts.check(again.accounts());
      if (!changeOne(again)) {
        throw new Failure("A change failed although there was room again");
      }
    }
  }

  private static CompletableFuture<Void> start(Runnable work) {
    return CompletableFuture.runAsync(work, task -> new Thread(task, "changes").start());
  }

  private void stop(List<CompletableFuture<Void>> workers) {
    stopping = true;
    workers.forEach(CompletableFuture::join);
  }

  private void pauseUpTo(Duration most) throws Exception {
    testbed.pause(Duration.ofNanos(random.nextLong(most.toNanos() + 1)));
  }

  private void kill(Child process, String moment) throws Exception {
    killed = true;
    process.kill();
    kills++;
    tally.accept("killed", moment);
    process.awaitStatus();
    noteRepairs(process);
  }

  private void noteRepairs(Child process) {
    for (String line : process.takeErrors()) {
      if (line.contains("in the middle of a change")) {
        tally.accept("rebuilt", "after an unfinished change");
      } else if (line.contains("It was written anew")) {
        tally.accept("rebuilt", KillsExperiment.DAMAGED);
      }
    }
  }

  /** Returns the move of the first accounts to a proxy that none has had. */
  private Change move(int count) {
    String proxy = "proxy" + moves++;
    Map<String, Optional<User>> results = new LinkedHashMap<>();
    imported.stream()
        .limit(count)
        .forEach(
            user -> results.put(user.name(), Optional.of(user.withHomeProxies(List.of(proxy)))));
    return new Change(results);
  }

  private static Stream<User> usersOf(Change move) {
    return move.results().values().stream().flatMap(Optional::stream);
  }

  private Child startImport(Change move) throws IOException {
    Path file = testbed.file(folder.getFileName() + ".csv");
    Stream<String> rows = usersOf(move).map(user -> user.name() + ",secret");
    Files.write(file, Stream.concat(Stream.of("username,password"), rows).toList());
    String proxy = usersOf(move).findFirst().orElseThrow().homeProxies().get(0);
    return serverHome.admin("user import --proxy " + proxy, file.toString());
  }

  private void upsert(Home home, Change move) {
    long started = System.nanoTime();
    Runnable work =
        () ->
            home.accounts()
                .upsert(
                    "a trial", (stored, given) -> given, bulk -> usersOf(move).forEach(bulk::put));
    if (attempt("imports", move, work) && move.results().size() > 1000) {
      timePerRow = Duration.ofNanos(System.nanoTime() - started).dividedBy(move.results().size());
    }
  }

  private void keepChanging(Home home) {
    for (boolean more = true; more; ) {
      more = changeOne(home) && !stopping;
    }
  }

  private boolean changeOne(Home home) {
    String name = "small" + random.nextInt(SMALL_ACCOUNTS);
    String password = Long.toHexString(random.nextLong());
    User fresh = user(name, password);
    User stored = expectedAccounts.find(name).orElse(null);
    UserAdmin users = new Admin(home, Actor.systemUser()).users();
    var secret = new UserFields().password(password);
    if (stored == null) {
      return attempt(name, Optional.of(fresh), () -> users.create(ServerHome.REALM, name, secret));
    }
    return switch (random.nextInt(3)) {
      case 0 -> attempt(name, Optional.empty(), () -> users.remove(ServerHome.REALM, name, null));
      case 1 ->
          attempt(
              name,
              Optional.of(with(stored, stored.secrets(), !stored.enabled())),
              () ->
                  users.patch(
                      ServerHome.REALM, name, new UserFields().enabled(!stored.enabled()), null));
      default ->
          attempt(
              name,
              Optional.of(with(stored, fresh.secrets(), stored.enabled())),
              () -> users.patch(ServerHome.REALM, name, secret, null));
    };
  }

  private static User with(User user, Secrets secrets, boolean enabled) {
    return new User(
        user.name(), user.realm(), secrets, user.profile(), user.homeProxies(), enabled);
  }

  private boolean attempt(String name, Optional<User> result, Runnable work) {
    return attempt("small changes", new Change(Map.of(name, result)), work);
  }

  /** Returns whether the change was acknowledged. */
  private boolean attempt(String kind, Change change, Runnable work) {
    try {
      work.run();
    } catch (DatabaseFailure e) {
      if (killed) {
        expectedAccounts.cutOff(change);
      } else if (fillsDisk) {
        tally.accept("refusals", String.valueOf(e.getMessage()));
      } else {
        throw e;
      }
      return false;
    }
    expectedAccounts.acknowledged(change);
    tally.accept("acknowledged", kind);
    return true;
  }
}
