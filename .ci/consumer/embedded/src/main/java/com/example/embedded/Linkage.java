package com.example.embedded;

import java.util.Set;
import java.util.TreeSet;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.regex.Pattern;
import javassist.ClassPool;
import javassist.CtClass;
import javassist.NotFoundException;
import javassist.bytecode.ConstPool;

/**
 * Finds what our jars call and the versions on the class path lack, also on paths that no test
 * takes.
 */
public final class Linkage {
  // Only the runnable jars serve HTTP and set up logging, and they bring their own versions.
  private static final Pattern PROGRAMS_ONLY =
      Pattern.compile(
          "dev/proxychain/(server/internal/(http|api)|runtime/monitor)/.*|.*/AdjustableLog.*");

  private Linkage() {}

  /** Takes the jars to check, which are on the class path too. */
  public static void main(String[] jars) throws Exception {
    ClassPool pool = ClassPool.getDefault();
    Set<String> missing = new TreeSet<>();
    for (String path : jars) {
      try (var jar = new JarFile(path)) {
        for (JarEntry entry : jar.stream().toList()) {
          String name = entry.getName();
          if (name.matches("dev/.*\\.class") && !PROGRAMS_ONLY.matcher(name).matches()) {
            check(pool.get(name.replaceAll("\\.class$", "").replace('/', '.')), missing);
          }
        }
      }
    }
    System.out.println("missing: " + missing);
  }

  private static void check(CtClass type, Set<String> missing) {
    ConstPool constants = type.getClassFile().getConstPool();
    for (int index = 1; index < constants.getSize(); index++) {
      try {
        resolve(constants, index);
      } catch (NotFoundException e) {
        missing.add(type.getName() + " needs " + e.getMessage());
      }
    }
  }

  private static void resolve(ConstPool constants, int index) throws NotFoundException {
    ClassPool pool = ClassPool.getDefault();
    switch (constants.getTag(index)) {
      case ConstPool.CONST_Class -> pool.get(constants.getClassInfo(index));
      case ConstPool.CONST_Fieldref,
          ConstPool.CONST_Methodref,
          ConstPool.CONST_InterfaceMethodref -> {
        String ownerName = constants.getClassInfo(constants.getMemberClass(index));
        if (ownerName.startsWith("java.") || ownerName.contains("[")) {
          return;
        }
        CtClass owner = pool.get(ownerName);
        int member = constants.getMemberNameAndType(index);
        String name = constants.getUtf8Info(constants.getNameAndTypeName(member));
        String type = constants.getUtf8Info(constants.getNameAndTypeDescriptor(member));
        if (name.equals("<init>")) {
          owner.getConstructor(type);
        } else if (type.startsWith("(")) {
          owner.getMethod(name, type);
        } else {
          owner.getField(name, type);
        }
      }
      default -> {}
    }
  }
}
