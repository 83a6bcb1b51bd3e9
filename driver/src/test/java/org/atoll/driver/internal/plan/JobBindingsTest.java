package org.atoll.driver.internal.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import javax.inject.Inject;
import org.apache.reef.tang.Configuration;
import org.apache.reef.tang.Injector;
import org.apache.reef.tang.Tang;
import org.apache.reef.tang.annotations.Name;
import org.apache.reef.tang.annotations.NamedParameter;
import org.apache.reef.tang.annotations.Parameter;
import org.apache.reef.tang.formats.AvroConfigurationSerializer;
import org.atoll.driver.internal.reef.Binding;
import org.atoll.driver.internal.reef.LegacyLibraries;
import org.atoll.driver.internal.reef.TangJson;
import org.atoll.driver.internal.spec.JobSpec;
import org.atoll.parameters.Cores;
import org.atoll.parameters.Workers;
import org.atoll.tasks.BadInputException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JobBindingsTest {
    @TempDir
    Path folder;

    @NamedParameter
    static final class Text implements Name<String> {}

    @NamedParameter
    static final class Tags implements Name<Set<String>> {}

    @NamedParameter
    static final class Steps implements Name<List<String>> {}

    @NamedParameter(short_name = "step-size")
    static final class StepSize implements Name<Double> {}

    @NamedParameter
    static final class Bins implements Name<Integer> {}

    @NamedParameter
    static final class Sizes implements Name<Set<Long>> {}

    @NamedParameter
    static final class Verbose implements Name<Boolean> {}

    @NamedParameter
    static final class Separator implements Name<Character> {}

    @NamedParameter
    static final class Work implements Name<Runnable> {}

    static final class Program {
        @Inject
        Program(@Parameter(StepSize.class) double size) {}

        @NamedParameter
        static final class Twice implements Name<String> {}
    }

    @NamedParameter
    static final class Twice implements Name<String> {}

    @Test
    void aParameterGoesByItsShortOrSimpleNameInFilesToo() throws Exception {
        Path file = Files.writeString(folder.resolve("conf"), "atoll_workers=7\nstep-size=1\nTags=a\n");

        Injector injector = injector(read(Map.of("step-size", "0.5", "Text", "t", "Cores", "3"), file));

        assertThat(injector.getNamedInstance(StepSize.class)).isEqualTo(0.5);
        assertThat(injector.getNamedInstance(Text.class)).isEqualTo("t");
        assertThat(injector.getNamedInstance(Tags.class)).containsExactly("a");
        assertThat(injector.getNamedInstance(Workers.class)).isEqualTo(7);
        assertThat(injector.getNamedInstance(Cores.class)).isEqualTo(3);
        assertRefused(() -> read(Map.of("Twice", "1")), Twice.class.getName(), Program.Twice.class.getName());
        assertRefused(() -> read(Map.of("step-sise", "1")), "step-sise", "short name");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "données/日本語 \uD83C\uDF34", "a \"b\"\\\n\t{c}", "<init>(x)", "k=v"})
    void anyTextSurvivesTheWayToATask(String text) throws Exception {
        Configuration sent = read(Map.of(Text.class.getName(), text));
        TangJson serializer = new TangJson();
        serializer.toFile(sent, folder.resolve("conf").toFile());
        Configuration arrived = serializer.fromFile(folder.resolve("conf").toFile());
        assertThat(injector(arrived).getNamedInstance(Text.class)).isEqualTo(text);
    }

    @Test
    void readsEachOfTangsFormatsAndWritesOneThatTangReads() throws Exception {
        LegacyLibraries.allow();
        AvroConfigurationSerializer avro = new AvroConfigurationSerializer();
        Configuration original = Tang.Factory.getTang()
                .newConfigurationBuilder()
                .bindNamedParameter(Workers.class, "7")
                .bindSetEntry(Tags.class, "a")
                .bindSetEntry(Tags.class, "b")
                .bindImplementation(CharSequence.class, String.class)
                .build();
        avro.toFile(original, folder.resolve("avro").toFile());
        avro.toTextFile(original, folder.resolve("json").toFile());
        Files.writeString(
                folder.resolve("lines"),
                "\uFEFF# A comment\r\norg.atoll.parameters.Workers = 7 \r\njava.lang.CharSequence=java.lang.String\n"
                        + Tags.class.getName() + "=a\n" + Tags.class.getName() + "=b");
        for (String file : List.of("avro", "json", "lines")) {
            assertThat(Binding.allOf(read(Map.of(), folder.resolve(file))))
                    .as(file)
                    .containsExactlyInAnyOrderElementsOf(Binding.allOf(original));
        }
        assertThat(Binding.allOf(avro.fromString(new TangJson().toString(original))))
                .containsExactlyInAnyOrderElementsOf(Binding.allOf(original));
    }

    @Test
    void aParameterOverridesAFileButAddsToASet() throws Exception {
        Path file = Files.writeString(
                folder.resolve("conf"), "org.atoll.parameters.Workers=3\n" + Tags.class.getName() + "=a\n");
        Injector injector = injector(read(Map.of(Workers.class.getName(), "5", Tags.class.getName(), "b"), file));
        assertThat(injector.getNamedInstance(Workers.class)).isEqualTo(5);
        assertThat(injector.getNamedInstance(Tags.class)).containsExactlyInAnyOrder("a", "b");
    }

    @Test
    void refusesWhatIsWrongByName() throws Exception {
        assertRefused(() -> read(Map.of("demo.Missing", "1")), "demo.Missing", "no such class");
        assertRefused(() -> read(Map.of(Workers.class.getName(), "many")), "parameters.Workers", "many");
        assertRefused(() -> read(Map.of(), folder.resolve("absent")), "absent", "no such file");
        Path broken = Files.writeString(folder.resolve("broken"), "{\"Bindings\": [{\"key\": ");
        assertRefused(() -> read(Map.of(), broken), "broken");
        Path other = Files.writeString(folder.resolve("other"), "{\"workers\": 3}");
        assertRefused(() -> read(Map.of(), other), "other", "Bindings");
        Configuration list = Tang.Factory.getTang()
                .newConfigurationBuilder()
                .bindList(Steps.class, List.of("a"))
                .build();
        assertRefused(() -> Binding.allOf(list), "Steps", "list");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
        Bins=five                     | $Bins to 'five'      | it takes a whole number
        Bins=3000000000               | $Bins                | to 2147483647
        Sizes=1;Sizes=2.5             | $Sizes to '2.5'      | it takes a whole number
        step-size=0,5                 | $StepSize to '0,5'   | it takes a number, such as 0.5
        Verbose=yes                   | $Verbose to 'yes'    | it takes true or false
        Separator=tab                 | $Separator           | it takes one character
        Work=demo.Missing             | $Work                | that implements java.lang.Runnable
        Work=java.lang.String         | $Work                | that implements java.lang.Runnable
        java.lang.Runnable=demo.Gone  | to 'demo.Gone'       | that implements java.lang.Runnable
        java.lang.Runnable=java.io.File | to 'java.io.File'  | that implements java.lang.Runnable
        Bins=3;Bins=4                 | $Bins to '4'         | already set to '3'
        atoll_workers=3;Workers=4     | .Workers to '4'      | already set to '3'
        """)
    void aMistakeInAFileIsNamedWithoutTangsWords(String lines, String parameter, String cause) throws Exception {
        Path file = Files.writeString(folder.resolve("job.conf"), lines.replace(';', '\n'));
        assertThatThrownBy(() -> read(Map.of(), file))
                .isInstanceOf(BadInputException.class)
                .hasMessageContainingAll(parameter, " in " + file + ": ", cause)
                .hasMessageNotContaining("Exception");
    }

    @Test
    void aLineMayRepeatWithTheSameValue() throws Exception {
        Path file = Files.writeString(folder.resolve("conf"), "Bins=3\nBins=3\nTags=a\nTags=a\nVerbose=TRUE\n");
        Injector injector = injector(read(Map.of(), file));
        assertThat(injector.getNamedInstance(Bins.class)).isEqualTo(3);
        assertThat(injector.getNamedInstance(Tags.class)).containsExactly("a");
        assertThat(injector.getNamedInstance(Verbose.class)).isTrue();
    }

    private static void assertRefused(Callable<?> attempt, String... words) {
        assertThatThrownBy(attempt::call).isInstanceOf(BadInputException.class).hasMessageContainingAll(words);
    }

    private static Configuration read(Map<String, String> parameters, Path... files) {
        JobSpec.Bindings spec = new JobSpec.Bindings(parameters, List.of(), List.of(files));
        return new JobBindings(
                        spec,
                        List.of(Program.class.getName()),
                        Tang.Factory.getTang().getDefaultClassHierarchy())
                .configuration();
    }

    private static Injector injector(Configuration configuration) {
        return Tang.Factory.getTang().newInjector(configuration);
    }
}
