package org.atoll.driver.internal.reef;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.File;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.inject.Inject;
import org.apache.reef.tang.ClassHierarchy;
import org.apache.reef.tang.Configuration;
import org.apache.reef.tang.formats.ConfigurationSerializer;

/**
 * Tang's JSON form of a configuration, in UTF-8 and for files and bytes too. Tang's own serializer garbles any
 * character outside ASCII, and loading Avro for it slows the start of every process.
 */
public final class TangJson implements ConfigurationSerializer {
    private static final JsonFactory JSON = new JsonFactory();

    @Inject
    public TangJson() {}

    public static String write(List<Binding> bindings) {
        StringWriter text = new StringWriter();
        try (JsonGenerator json = JSON.createGenerator(text)) {
            json.writeStartObject();
            json.writeStringField("language", "Java");
            json.writeArrayFieldStart("Bindings");
            for (Binding binding : bindings) {
                json.writeStartObject();
                json.writeStringField("key", binding.key());
                json.writeStringField("value", binding.value());
                json.writeEndObject();
            }
            json.writeEndArray();
            json.writeEndObject();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text.toString();
    }

    public static List<Binding> read(String text) throws IOException {
        List<Binding> bindings = new ArrayList<>();
        try (JsonParser json = JSON.createParser(text)) {
            Map<String, String> fields = new HashMap<>();
            for (JsonToken token = json.nextToken(); token != null; token = json.nextToken()) {
                if (token.isScalarValue()) {
                    fields.put(json.currentName(), json.getText());
                } else if (token == JsonToken.END_OBJECT
                        && json.getParsingContext().inArray()) {
                    String key = fields.remove("key");
                    String value = fields.remove("value");
                    if (key == null || value == null) {
                        throw new IOException("Binding " + (bindings.size() + 1) + " needs a key and a value");
                    }
                    bindings.add(new Binding(key, value));
                }
            }
            if (!fields.containsKey("language")) {
                throw new IOException("Tang's JSON form has the fields language and Bindings");
            }
        }
        return bindings;
    }

    @Override
    public String toString(Configuration configuration) {
        return write(Binding.allOf(configuration));
    }

    @Override
    public byte[] toByteArray(Configuration configuration) {
        return toString(configuration).getBytes(StandardCharsets.UTF_8);
    }

    @Override
    public void toFile(Configuration configuration, File file) throws IOException {
        Files.write(file.toPath(), toByteArray(configuration));
    }

    @Override
    public void toTextFile(Configuration configuration, File file) throws IOException {
        toFile(configuration, file);
    }

    @Override
    public Configuration fromString(String text) throws IOException {
        return Binding.build(read(text));
    }

    @Override
    public Configuration fromString(String text, ClassHierarchy classes) throws IOException {
        return Binding.build(read(text), classes);
    }

    @Override
    public Configuration fromByteArray(byte[] bytes) throws IOException {
        return fromString(new String(bytes, StandardCharsets.UTF_8));
    }

    @Override
    public Configuration fromByteArray(byte[] bytes, ClassHierarchy classes) throws IOException {
        return fromString(new String(bytes, StandardCharsets.UTF_8), classes);
    }

    @Override
    public Configuration fromFile(File file) throws IOException {
        return fromString(Files.readString(file.toPath()));
    }

    @Override
    public Configuration fromFile(File file, ClassHierarchy classes) throws IOException {
        return fromString(Files.readString(file.toPath()), classes);
    }

    @Override
    public Configuration fromTextFile(File file) throws IOException {
        return fromFile(file);
    }

    @Override
    public Configuration fromTextFile(File file, ClassHierarchy classes) throws IOException {
        return fromFile(file, classes);
    }
}
