package org.atoll.driver.command;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.reef.tang.annotations.Name;
import org.apache.reef.tang.annotations.NamedParameter;
import org.atoll.driver.internal.plan.AtollParameters;
import org.atoll.parameters.internal.JobOption;
import org.atoll.parameters.internal.Section;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.OptionSpec;

class JobOptionsTest {
    private static final Path MANUAL = Path.of("../docs/commands.md");

    static final class Starter {
        @Mixin
        JobOptions options;
    }

    @NamedParameter(doc = "Says less.", default_value = "false")
    @JobOption(flag = "--quiet", section = Section.OUTPUT)
    static final class Quiet implements Name<Boolean> {}

    @Test
    void everyOptionHasARowInTheManual() throws IOException {
        List<String> rows = rowsOfOptions();
        for (Flag<?> flag : JobFlags.create()) {
            assertThat(rowsOf(flag.name(), rows))
                    .withFailMessage("Add a row for %s to the first table of options in docs/commands.md.", flag.name())
                    .isNotEmpty();
        }
    }

    @Test
    void theManualShowsEachParametersClassAndDefault() throws IOException {
        List<String> rows = rowsOfOptions();
        for (Class<?> parameter : AtollParameters.options()) {
            JobOption option = parameter.getAnnotation(JobOption.class);
            String value = option.shownDefault().isEmpty()
                    ? parameter.getAnnotation(NamedParameter.class).default_value()
                    : option.shownDefault();
            assertThat(rowsOf(option.flag(), rows))
                    .as("the row of %s in docs/commands.md", option.flag())
                    .allSatisfy(row -> assertThat(row.replace("`", ""))
                            .contains("| " + parameter.getSimpleName() + " |", "| " + value));
        }
    }

    @Test
    void theManualListsEachParameterThatARuntimeRefuses() throws IOException {
        String refusals = Files.readString(MANUAL).split("## Options that a runtime refuses|\\n## Options from", -1)[1];
        for (Class<?> parameter : AtollParameters.options()) {
            JobOption option = parameter.getAnnotation(JobOption.class);
            assertThat(option.noEffectOn().length == 0 || refusals.contains("`" + option.flag() + "`"))
                    .withFailMessage("Add %s to the table of refusals in docs/commands.md.", option.flag())
                    .isTrue();
        }
    }

    @Test
    void aBooleanParameterIsAnOptionWithoutAValue() {
        OptionSpec option = Flag.of(Quiet.class).option();
        assertThat(option.arity().max()).isZero();
        assertThat(option.description()).containsExactly("Says less.");
    }

    @ParameterizedTest
    @CsvSource({"gpu=1, true", "gpu:a100=2, true", "yarn.io/gpu=1, true", "fpga=1, false", "gpus=1, false"})
    void gpusGoByTheNamesOfSlurmAndYarn(String resource, boolean gpu) {
        Starter starter = new Starter();
        new CommandLine(starter).parseArgs("--resource", resource);
        assertThat(starter.options.asksForGpus()).isEqualTo(gpu);
    }

    /** Returns the rows of the page's first table that has options. */
    private static List<String> rowsOfOptions() throws IOException {
        return Files.readAllLines(MANUAL).stream()
                .dropWhile(line -> !line.startsWith("| `--"))
                .takeWhile(line -> line.startsWith("|"))
                .toList();
    }

    private static Stream<String> rowsOf(String flag, List<String> rows) {
        return rows.stream()
                .filter(Pattern.compile("^\\| [^|]*`" + flag + "[ `]").asPredicate());
    }
}
