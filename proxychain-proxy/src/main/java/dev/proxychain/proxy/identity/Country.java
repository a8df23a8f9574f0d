package dev.proxychain.proxy.identity;

import com.google.i18n.phonenumbers.NumberParseException;
import com.google.i18n.phonenumbers.PhoneNumberUtil;
import com.google.i18n.phonenumbers.PhoneNumberUtil.PhoneNumberFormat;
import com.google.i18n.phonenumbers.PhoneNumberUtil.ValidationResult;
import com.google.i18n.phonenumbers.Phonenumber.PhoneNumber;
import com.google.i18n.phonenumbers.Phonenumber.PhoneNumber.CountryCodeSource;
import dev.proxychain.internal.directory.Realms;
import java.util.Locale;
import java.util.function.UnaryOperator;

/**
 * A country's number plan, which turns its national spellings into E.164. It leaves alone what is
 * not dialled so there: a short code, or a foreign number that has only lost its plus.
 */
public final class Country implements UnaryOperator<String> {
  private static final PhoneNumberUtil PLANS = PhoneNumberUtil.getInstance();

  private final String code;

  private Country(String code) {
    this.code = code;
  }

  /** Takes an ISO 3166 code, in any case. */
  public static Country of(String code) {
    String region = code.toUpperCase(Locale.ROOT);
    if (!PLANS.getSupportedRegions().contains(region)) {
      throw new IllegalArgumentException(
          "'" + code + "' is not a country's code, such as US or GB");
    }
    return new Country(region);
  }

  public String code() {
    return code;
  }

  @Override
  public String apply(String digits) {
    // The library would drop the * and # of a feature code.
    if (digits.length() < Realms.MIN_NATIONAL_DIGITS
        || digits.contains("*")
        || digits.contains("#")) {
      return digits;
    }
    try {
      PhoneNumber number = PLANS.parseAndKeepRawInput(digits, code);
      return number.getCountryCodeSource() == CountryCodeSource.FROM_NUMBER_WITH_IDD
              || isNationalForm(digits, number)
          ? PLANS.format(number, PhoneNumberFormat.E164).substring(1)
          : digits;
    } catch (NumberParseException e) {
      return digits;
    }
  }

  /** It has a whole number's length, and the national prefix unless the country does without. */
  private boolean isNationalForm(String digits, PhoneNumber number) {
    if (PLANS.isPossibleNumberWithReason(number) != ValidationResult.IS_POSSIBLE) {
      return false;
    }
    String written = PLANS.format(number, PhoneNumberFormat.NATIONAL);
    return digits.length() > PLANS.getNationalSignificantNumber(number).length()
        || PLANS.isNANPACountry(code)
        || (PLANS.isValidNumber(number)
            && digits.equals(PhoneNumberUtil.normalizeDigitsOnly(written)));
  }
}
