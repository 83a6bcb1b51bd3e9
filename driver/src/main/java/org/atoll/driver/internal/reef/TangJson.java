package org.atoll.driver.internal.reef;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.File;
import java.io.IOException;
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
import org.atoll.core.internal.json.Json;

/**
 * Tang's JSON form of a configuration, in UTF-8 and for files and bytes too. Tang's own serializer garbles any
 * character outside ASCII, and loading Avro for it slows the start of every process.
 */
public final class TangJson implements ConfigurationSerializer {
    private static final JsonFactory JSON = new JsonFactory();

    private record Document(
            String language, @JsonProperty("Bindings") List<Binding> bindings) {}

    @Inject
    public TangJson() {}

    public static String write(List<Binding> bindings) {
        return Json.write(new Document("Java", bindings));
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
