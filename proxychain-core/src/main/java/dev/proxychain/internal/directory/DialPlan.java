package dev.proxychain.internal.directory;

/** Reads numbers as they are dialled in a country. */
@FunctionalInterface
public interface DialPlan {
  /** Knows no country. */
  DialPlan NONE = (digits, country) -> NumberRange.NONE;

  /**
   * Returns the E.164 number that these digits reach, or {@link NumberRange#NONE}.
   *
   * @param country empty if their realm has none
   */
  long numberOf(String digits, String country);
}
