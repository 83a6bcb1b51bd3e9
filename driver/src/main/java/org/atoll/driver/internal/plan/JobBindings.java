package org.atoll.driver.internal.plan;

import java.io.IOException;
import java.io.StringReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.reef.tang.Configuration;
import org.apache.reef.tang.ConfigurationBuilder;
import org.apache.reef.tang.JavaClassHierarchy;
import org.apache.reef.tang.Tang;
import org.apache.reef.tang.annotations.Name;
import org.apache.reef.tang.exceptions.InjectionException;
import org.apache.reef.tang.formats.AvroConfigurationSerializer;
import org.atoll.driver.internal.reef.Binding;
import org.atoll.driver.internal.reef.LegacyLibraries;
import org.atoll.driver.internal.reef.TangJson;
import org.atoll.driver.internal.spec.JobSpec;
import org.atoll.tasks.BadInputException;
import org.jspecify.annotations.Nullable;

/** A job's Tang bindings. Files override configurations, and single parameters override both. */
final class JobBindings {
    private static final String AVRO_MAGIC = "Obj\1";

    private final JavaClassHierarchy classes;
    private final ShortNames shortNames;
    private List<Binding> bindings = List.of();

    /**
     * Reads and checks every binding, and throws a {@link BadInputException} that names a wrong one.
     *
     * @param program the job's classes, whose parameters may go by short names
     */
    JobBindings(JobSpec.Bindings spec, List<String> program, JavaClassHierarchy classes) {
        this.classes = classes;
        shortNames = new ShortNames(program, classes);
        spec.configurations().forEach(configuration -> add(Binding.allOf(configuration), ""));
        spec.files().forEach(file -> add(read(file), " in " + file));
        spec.parameters().forEach(this::set);
    }

    /** Returns a named parameter that has a default. */
    static <T> T get(Configuration settings, Class<? extends Name<T>> parameter) {
        try {
            return Tang.Factory.getTang().newInjector(settings).getNamedInstance(parameter);
        } catch (InjectionException e) {
            throw new IllegalStateException(parameter + " has a default", e);
        }
    }

    void set(String parameter, String value) {
        add(List.of(new Binding(parameter, value)), "");
    }

    void add(Configuration configuration) {
        bindings = Binding.override(bindings, Binding.allOf(configuration), classes);
    }

    Configuration configuration() {
        return Binding.build(bindings, classes);
    }

    private void add(List<Binding> given, String source) {
        List<Binding> more = given.stream()
                .map(binding -> new Binding(shortNames.resolve(binding.key(), this::configuration), binding.value()))
                .distinct()
                .toList();
        ConfigurationBuilder trial = Tang.Factory.getTang().newConfigurationBuilder(classes);
        Map<String, String> earlier = new HashMap<>();
        for (Binding binding : more) {
            new BindingCheck(binding, source, classes).addTo(trial, earlier.put(binding.key(), binding.value()));
        }
        bindings = Binding.override(bindings, more, classes);
    }

    private List<Binding> read(Path file) {
        try {
            String text = new String(Files.readAllBytes(file), StandardCharsets.UTF_8).replace("\uFEFF", "");
            if (text.startsWith(AVRO_MAGIC)) {
                LegacyLibraries.allow();
                return Binding.allOf(new AvroConfigurationSerializer().fromFile(file.toFile(), classes));
            }
            return text.stripLeading().startsWith("{") ? TangJson.read(text) : readLines(text);
        } catch (IOException | IllegalArgumentException | org.apache.reef.tang.exceptions.BindException e) {
            String reason = Files.exists(file) ? e.getMessage() : "there is no such file";
            throw new BadInputException("Cannot read the configuration " + file + ": " + reason, e);
        }
    }

    /** A key may repeat, to fill a set. */
    private static List<Binding> readLines(String text) throws IOException {
        List<Binding> lines = new ArrayList<>();
        new Properties() {
            private static final long serialVersionUID = 1L;

            @Override
            public synchronized @Nullable Object put(Object key, Object value) {
                lines.add(new Binding(key.toString(), value.toString().strip()));
                return null;
            }
        }.load(new StringReader(text));
        return lines;
    }
}
