package dev.proxychain.runtime.cli;

import java.util.function.Function;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/**
 * Reads an option's value with a parser that throws {@link IllegalArgumentException}, so that the
 * parser need not know picocli and the user sees only its message.
 */
public class ParsingConverter<T> implements ITypeConverter<T> {
  private final Function<String, T> parser;

  public ParsingConverter(Function<String, T> parser) {
    this.parser = parser;
  }

  @Override
  public final T convert(String text) {
    try {
      return parser.apply(text);
    } catch (IllegalArgumentException wrong) {
      throw new TypeConversionException(wrong.getMessage());
    }
  }
}
