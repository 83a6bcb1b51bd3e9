package org.atoll.core.internal.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.StreamReadConstraints;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.atoll.core.internal.net.Framing;
import org.jspecify.annotations.Nullable;

/**
 * Atoll's messages and files, as JSON. Jackson parses and generates the text. Its mapper would add 0.14 s of
 * processor time to the start of each of a job's JVMs, and 0.4 s to one that has no class archive. So Atoll's own
 * records are bound here, in the same form. No type of Jackson's shows here, since this module's jar has a copy of the
 * parser under another name. Unknown fields are skipped, so that a file or message with more in it stays readable.
 */
public final class Json {
    private static final JsonFactory FACTORY = factory();

    /** Writes a value whose type is not Atoll's own, and leaves the writer open. */
    public interface Fallback {
        void write(Object value, Writer out) throws IOException;
    }

    /** Gives back an array or a record that travelled beside the text. It is asked in the order of their writing. */
    public interface Detached {
        Object get(String standIn, Class<?> type);
    }

    private static final Fallback NONE = (value, out) -> {
        throw new IllegalArgumentException(value.getClass() + " has no form in Atoll's JSON");
    };

    private Json() {}

    /** The frame's limit bounds every string, and a message that quotes a user's text may fill a frame. */
    private static JsonFactory factory() {
        return JsonFactory.builder()
                .streamReadConstraints(StreamReadConstraints.builder()
                        .maxStringLength(Framing.MAX_FRAME_BYTES)
                        .build())
                .build();
    }

    public static String write(Object value) {
        StringWriter text = new StringWriter();
        try {
            write(value, text, NONE);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text.toString();
    }

    /** Writes a value, and closes the writer. */
    public static void write(Object value, Writer out, Fallback others) throws IOException {
        try (JsonGenerator json = FACTORY.createGenerator(out)) {
            new ValueWriter(json, UnaryOperator.identity(), other -> {
                        // Has the generator write the separator, and count the value.
                        json.writeRawValue("");
                        json.flush();
                        others.write(other, out);
                    })
                    .write(value);
        }
    }

    /** Writes a value in UTF-8. */
    public static byte[] bytes(Object value) throws IOException {
        return bytes(value, UnaryOperator.identity());
    }

    /**
     * Writes a value in UTF-8, less some parts.
     *
     * @param detach returns a word to stand in for an array or a record that travels beside the text, and any other
     *     part as it is
     */
    public static byte[] bytes(Object value, UnaryOperator<Object> detach) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (JsonGenerator json = FACTORY.createGenerator(bytes)) {
            new ValueWriter(json, detach, other -> NONE.write(other, Writer.nullWriter())).write(value);
        }
        return bytes.toByteArray();
    }

    /** Returns the fields that a record is written with, in order, in a map that the caller may change. */
    public static Map<String, @Nullable Object> fields(Object record) {
        return RecordForm.of(record.getClass()).fields(record);
    }

    /** Reads text that this program wrote itself. */
    public static <T> T read(String text, Class<T> type) {
        try {
            return parse(text, type);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Reads text that may be damaged, as {@link #parse(byte[], Class)} does. */
    public static <T> T parse(String text, Class<T> type) throws IOException {
        return parse(text.getBytes(StandardCharsets.UTF_8), type);
    }

    /**
     * Reads bytes that may be damaged.
     *
     * @throws MalformedJsonException unless they hold a value of the type
     */
    public static <T> T parse(byte[] bytes, Class<T> type) throws IOException {
        return parse(bytes, type, (standIn, wanted) -> {
            throw new IllegalArgumentException("it is no " + wanted.getSimpleName());
        });
    }

    /** Reads what {@link #bytes(Object, UnaryOperator)} wrote. */
    public static <T> T parse(byte[] bytes, Class<T> type, Detached detached) throws IOException {
        try (JsonParser json = FACTORY.createParser(bytes)) {
            return new ValueReader(detached).read(json, type);
        } catch (IOException e) {
            throw new MalformedJsonException(e);
        }
    }
}
