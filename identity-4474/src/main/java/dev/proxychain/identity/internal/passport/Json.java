package dev.proxychain.identity.internal.passport;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Strictness;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonToken;
import com.google.gson.stream.JsonWriter;
import dev.proxychain.internal.sip.MalformedException;
import java.io.IOException;
import java.io.StringReader;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The JSON objects in a token, in their base64url form. */
public final class Json {
  /** Writes the members of an object, in lexicographic order (RFC 8225 section 9). */
  public interface Members {
    void writeTo(JsonWriter json) throws IOException;
  }

  public static final Base64.Encoder BASE64_URL = Base64.getUrlEncoder().withoutPadding();

  private static final int MAX_DEPTH = 16;
  private static final int MAX_NUMBER_LENGTH = 1000;

  private Json() {}

  public static String encode(Members members) {
    var text = new StringWriter(192);
    try (var json = new JsonWriter(text)) {
      members.writeTo(json.beginObject());
      json.endObject();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return BASE64_URL.encodeToString(text.toString().getBytes(UTF_8));
  }

  /** Returns an object as maps, lists, strings, longs and booleans. A null is its token. */
  public static Map<?, ?> decode(String encoded) throws MalformedException {
    try (var json = new JsonReader(new StringReader(text(encoded)))) {
      json.setStrictness(Strictness.STRICT);
      if (json.peek() == JsonToken.BEGIN_OBJECT) {
        Map<?, ?> object = readObject(json, 1);
        if (json.peek() == JsonToken.END_DOCUMENT) {
          return object;
        }
      }
    } catch (IOException | IllegalArgumentException e) {
      throw new MalformedException("The PASSporT is not base64url-encoded JSON");
    }
    throw new MalformedException("A part of the PASSporT is not one JSON object");
  }

  /** A decoder refuses the bad UTF-8 that a string's constructor would replace. */
  private static String text(String encoded) throws IOException {
    return UTF_8
        .newDecoder()
        .decode(ByteBuffer.wrap(Base64.getUrlDecoder().decode(encoded)))
        .toString();
  }

  private static Map<String, Object> readObject(JsonReader json, int depth)
      throws IOException, MalformedException {
    Map<String, Object> object = new HashMap<>();
    json.beginObject();
    while (json.hasNext()) {
      if (object.put(json.nextName(), readValue(json, depth + 1)) != null) {
        throw new MalformedException("The PASSporT repeats a name");
      }
    }
    json.endObject();
    return object;
  }

  private static Object readValue(JsonReader json, int depth)
      throws IOException, MalformedException {
    JsonToken token = json.peek();
    if (depth > MAX_DEPTH && (token == JsonToken.BEGIN_OBJECT || token == JsonToken.BEGIN_ARRAY)) {
      throw new MalformedException("The PASSporT is nested too deeply");
    }
    return switch (token) {
      case BEGIN_OBJECT -> readObject(json, depth);
      case BEGIN_ARRAY -> {
        List<Object> items = new ArrayList<>(2);
        json.beginArray();
        while (json.hasNext()) {
          items.add(readValue(json, depth + 1));
        }
        json.endArray();
        yield items;
      }
      case STRING -> json.nextString();
      case NUMBER -> wholePart(json.nextString());
      case BOOLEAN -> json.nextBoolean();
      default -> {
        json.nextNull();
        yield token;
      }
    };
  }

  /** A time may have a fraction (RFC 7519 section 2). */
  private static long wholePart(String number) throws MalformedException {
    if (number.indexOf('.') < 0 && number.indexOf('e') < 0 && number.indexOf('E') < 0) {
      return Long.parseLong(number);
    }
    double value = Double.parseDouble(number);
    if (number.length() > MAX_NUMBER_LENGTH || Math.abs(value) >= 0x1p63) {
      throw new MalformedException("A number in the PASSporT is out of range");
    }
    return (long) value;
  }
}
