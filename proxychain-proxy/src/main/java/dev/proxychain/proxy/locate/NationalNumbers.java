package dev.proxychain.proxy.locate;

import com.google.i18n.phonenumbers.NumberParseException;
import com.google.i18n.phonenumbers.PhoneNumberUtil;
import dev.proxychain.internal.directory.DialPlan;
import dev.proxychain.internal.directory.NumberRange;

/** Reads a country's national and international dialling with libphonenumber. Thread-safe. */
public final class NationalNumbers implements DialPlan {
  @Override
  public long numberOf(String digits, String country) {
    // The library would drop the * and # of a feature code, and dial what is left.
    if (!digits.chars().allMatch(Character::isDigit)) {
      return NumberRange.NONE;
    }
    PhoneNumberUtil plans = PhoneNumberUtil.getInstance();
    try {
      return NumberRange.numberIn(
          plans.format(plans.parse(digits, country), PhoneNumberUtil.PhoneNumberFormat.E164));
    } catch (NumberParseException e) {
      return NumberRange.NONE;
    }
  }
}
