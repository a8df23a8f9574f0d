package dev.proxychain.proxy.locate;

import com.google.i18n.phonenumbers.NumberParseException;
import com.google.i18n.phonenumbers.PhoneNumberUtil;
import com.google.i18n.phonenumbers.PhoneNumberUtil.ValidationResult;
import com.google.i18n.phonenumbers.Phonenumber.PhoneNumber;
import dev.proxychain.internal.directory.DialPlan;
import dev.proxychain.internal.directory.NumberRange;
import java.util.function.UnaryOperator;

/** Reads a country's national and international dialling with libphonenumber. Thread-safe. */
public final class NationalNumbers implements DialPlan {
  private final UnaryOperator<String> ownPlan;

  /** Takes the proxy's own number plan, for realms with no country. */
  public NationalNumbers(UnaryOperator<String> ownPlan) {
    this.ownPlan = ownPlan;
  }

  @Override
  public long numberOf(String digits, String country) {
    if (country.isEmpty()) {
      String number = ownPlan.apply(digits);
      return number.equals(digits) ? NumberRange.NONE : NumberRange.numberIn("+" + number);
    }
    // The library would drop the * and # of a feature code, and dial what is left.
    if (!digits.chars().allMatch(Character::isDigit)) {
      return NumberRange.NONE;
    }
    PhoneNumberUtil plans = PhoneNumberUtil.getInstance();
    try {
      PhoneNumber number = plans.parse(digits, country);
      // A foreign number that has lost its plus would get this country's code before its own.
      return plans.isPossibleNumberWithReason(number) == ValidationResult.TOO_LONG
              && plans.getNationalSignificantNumber(number).equals(digits)
          ? NumberRange.NONE
          : NumberRange.numberIn(plans.format(number, PhoneNumberUtil.PhoneNumberFormat.E164));
    } catch (NumberParseException e) {
      return NumberRange.NONE;
    }
  }
}
