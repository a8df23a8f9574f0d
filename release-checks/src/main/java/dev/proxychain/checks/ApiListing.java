package dev.proxychain.checks;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.jar.JarOutputStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;

/**
 * Keeps a release's API as text, so that the build needs no old jar and no history to compare with.
 * {@code list FILE JAR...} writes the text, and {@code jar FILE JAR} turns it into classes without
 * code, which is what japicmp reads.
 *
 * <p>A paragraph is a class and its members. A line is flags and {@code key=value} pairs, in the
 * notation of class files.
 */
public final class ApiListing {
  private enum Flag {
    PUBLIC(Opcodes.ACC_PUBLIC),
    PROTECTED(Opcodes.ACC_PROTECTED),
    STATIC(Opcodes.ACC_STATIC),
    FINAL(Opcodes.ACC_FINAL),
    ABSTRACT(Opcodes.ACC_ABSTRACT),
    INTERFACE(Opcodes.ACC_INTERFACE),
    ENUM(Opcodes.ACC_ENUM),
    VARARGS(Opcodes.ACC_VARARGS),
    BRIDGE(Opcodes.ACC_BRIDGE),
    SYNTHETIC(Opcodes.ACC_SYNTHETIC);

    final int bit;

    Flag(int bit) {
      this.bit = bit;
    }
  }

  private static final class Line {
    final Map<String, String> values = new HashMap<>();
    int access;

    Line(String text) {
      for (String word : text.strip().split(" ", -1)) {
        String[] pair = word.split("=", 2);
        if (pair.length == 2) {
          values.put(pair[0], pair[1]);
        } else {
          access |= Flag.valueOf(word.toUpperCase(Locale.ROOT)).bit;
        }
      }
    }

    String required(String key) {
      return requireNonNull(values.get(key), key);
    }

    String[] list(String key) {
      return values.containsKey(key) ? required(key).split(",", -1) : new String[0];
    }
  }

  private ApiListing() {}

  public static void main(String[] args) throws IOException {
    Path listing = Path.of(args[1]);
    switch (args[0]) {
      case "list" -> Files.writeString(listing, list(List.of(args).subList(2, args.length)));
      case "jar" -> writeJar(Files.readString(listing), Path.of(args[2]));
      default -> throw new IllegalArgumentException("Use 'list FILE JAR...' or 'jar FILE JAR'");
    }
  }

  private static String list(List<String> jars) throws IOException {
    List<ClassNode> classes = new ArrayList<>();
    for (String path : jars) {
      try (var jar = new JarFile(path)) {
        for (JarEntry entry : jar.stream().toList()) {
          if (entry.getName().matches("dev/(?!.*/internal/).*\\.class")) {
            var type = new ClassNode();
            new ClassReader(jar.getInputStream(entry)).accept(type, ClassReader.SKIP_CODE);
            classes.add(type);
          }
        }
      }
    }
    return classes.stream()
        .filter(ApiListing::isApi)
        .sorted(comparing(type -> type.name))
        .map(ApiListing::describe)
        .collect(joining("\n"));
  }

  private static boolean isApi(ClassNode type) {
    return isVisible(type.access)
        && type.innerClasses.stream()
            .filter(inner -> type.name.startsWith(inner.name + "$"))
            .allMatch(outer -> isVisible(outer.access));
  }

  private static boolean isVisible(int access) {
    return (access & (Opcodes.ACC_PUBLIC | Opcodes.ACC_PROTECTED)) != 0;
  }

  private static String describe(ClassNode type) {
    // A nested class has its real flags in the table of inner classes.
    int access =
        type.innerClasses.stream()
            .filter(inner -> inner.name.equals(type.name))
            .mapToInt(inner -> inner.access)
            .findFirst()
            .orElse(type.access);
    String head =
        flags(access)
            + pair("class", type.name)
            + pair("extends", type.superName)
            + pair("implements", String.join(",", type.interfaces))
            + pair("generic", type.signature);
    Stream<String> fields =
        type.fields.stream()
            .filter(field -> isVisible(field.access))
            .map(
                field ->
                    flags(field.access)
                        + pair("field", field.name)
                        + pair("type", field.desc)
                        + pair("generic", field.signature));
    Stream<String> methods =
        type.methods.stream()
            .filter(method -> isVisible(method.access))
            .sorted(comparing(method -> method.name + method.desc))
            .map(
                method ->
                    flags(method.access)
                        + pair("method", method.name)
                        + pair("type", method.desc)
                        + pair("throws", String.join(",", method.exceptions))
                        + pair("generic", method.signature));
    return Stream.concat(fields, methods)
        .map(line -> "\n  " + line)
        .collect(joining("", head, "\n"));
  }

  private static String flags(int access) {
    return Arrays.stream(Flag.values())
        .filter(flag -> (access & flag.bit) != 0)
        .map(flag -> flag.name().toLowerCase(Locale.ROOT))
        .collect(joining(" "));
  }

  private static String pair(String key, @Nullable String value) {
    return value == null || value.isEmpty() ? "" : " " + key + "=" + value;
  }

  private static void writeJar(String listing, Path path) throws IOException {
    try (var jar = new JarOutputStream(Files.newOutputStream(path))) {
      for (String paragraph : listing.split("\r?\n\r?\n", -1)) {
        List<Line> lines = paragraph.lines().map(Line::new).toList();
        jar.putNextEntry(new JarEntry(lines.get(0).required("class") + ".class"));
        jar.write(classOf(lines.get(0), lines.subList(1, lines.size())));
      }
    }
  }

  private static byte[] classOf(Line head, List<Line> members) {
    var type = new ClassWriter(0);
    String name = head.required("class");
    type.visit(
        Opcodes.V17,
        head.access,
        name,
        head.values.get("generic"),
        head.required("extends"),
        head.list("implements"));
    int dollar = name.lastIndexOf('$');
    if (dollar > 0) {
      type.visitInnerClass(
          name, name.substring(0, dollar), name.substring(dollar + 1), head.access);
    }
    for (Line member : members) {
      String descriptor = member.required("type");
      String generic = member.values.get("generic");
      if (member.values.containsKey("field")) {
        type.visitField(member.access, member.required("field"), descriptor, generic, null);
      } else {
        type.visitMethod(
            member.access, member.required("method"), descriptor, generic, member.list("throws"));
      }
    }
    return type.toByteArray();
  }
}
