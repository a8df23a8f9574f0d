package dev.proxychain.identity.internal.passport;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import dev.proxychain.internal.sip.MalformedException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The JSON objects in a token, in their base64url form. */
public final class Json {
  /** Writes the members of an object, in lexicographic order (RFC 8225 section 9). */
  public interface Members {
    void writeTo(JsonGenerator json) throws IOException;
  }

  public static final Base64.Encoder BASE64_URL = Base64.getUrlEncoder().withoutPadding();

  private static final int MAX_DEPTH = 16;
  private static final JsonFactory FACTORY =
      JsonFactory.builder()
          .streamReadConstraints(StreamReadConstraints.builder().maxNestingDepth(MAX_DEPTH).build())
          .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
          .build();

  private Json() {}

  public static String encode(Members members) {
    var bytes = new ByteArrayOutputStream(192);
    try (JsonGenerator json = FACTORY.createGenerator(bytes)) {
      json.writeStartObject();
      members.writeTo(json);
      json.writeEndObject();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return BASE64_URL.encodeToString(bytes.toByteArray());
  }

  /** Returns an object as maps, lists, strings and longs. Any other value is its token. */
  public static Map<?, ?> decode(String encoded) throws MalformedException {
    try (JsonParser json = FACTORY.createParser(Base64.getUrlDecoder().decode(encoded))) {
      if (json.nextToken() == JsonToken.START_OBJECT) {
        Map<?, ?> object = readObject(json);
        if (json.nextToken() == null) {
          return object;
        }
      }
    } catch (IOException | IllegalArgumentException e) {
      throw new MalformedException("The PASSporT is not base64url-encoded JSON");
    }
    throw new MalformedException("A part of the PASSporT is not one JSON object");
  }

  private static Map<String, Object> readObject(JsonParser json)
      throws IOException, MalformedException {
    Map<String, Object> object = new HashMap<>();
    for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
      json.nextToken();
      if (object.put(name, readValue(json)) != null) {
        throw new MalformedException("The PASSporT repeats a name");
      }
    }
    return object;
  }

  private static Object readValue(JsonParser json) throws IOException, MalformedException {
    return switch (json.currentToken()) {
      case START_OBJECT -> readObject(json);
      case START_ARRAY -> {
        List<Object> items = new ArrayList<>(2);
        while (json.nextToken() != JsonToken.END_ARRAY) {
          items.add(readValue(json));
        }
        yield items;
      }
      case VALUE_STRING -> json.getText();
      case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> json.getLongValue();
      default -> json.currentToken();
    };
  }
}
