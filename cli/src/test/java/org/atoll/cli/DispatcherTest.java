package org.atoll.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.ServiceLoader;
import org.apache.reef.tang.annotations.NamedParameter;
import org.atoll.driver.command.JobOptions;
import org.atoll.driver.command.Subcommand;
import org.atoll.driver.command.Terminal;
import org.atoll.driver.internal.json.Databind;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

class DispatcherTest {
    @Command(name = "crash", description = "Has a bug.")
    static final class Crash implements Subcommand, ServiceLoader.Provider<Subcommand> {
        @Override
        public void run(Terminal terminal) {
            throw new IllegalStateException("a bug");
        }

        @Override
        public Class<Crash> type() {
            return Crash.class;
        }

        @Override
        public Subcommand get() {
            return this;
        }
    }

    @Command(name = "export")
    static final class Export implements Subcommand {
        @Mixin
        JobOptions options;

        @Option(names = "--output")
        String output;

        @Option(names = "--tag")
        int tag;

        @Option(names = "--strict")
        boolean strict;

        @Override
        public void run(Terminal terminal) {}
    }

    private final StringWriter out = new StringWriter();
    private final StringWriter err = new StringWriter();

    private int atoll(String line) {
        List<ServiceLoader.Provider<Subcommand>> commands =
                new ArrayList<>(ServiceLoader.load(Subcommand.class).stream().toList());
        commands.add(new Crash());
        return new Dispatcher(commands, new Terminal(new PrintWriter(out), new PrintWriter(err), false))
                .execute(line.split(" "));
    }

    @Test
    void aCommandKeepsItsOwnOptionWhenJobsGainOneOfThatName() {
        Export export = new Export();
        CommandLine.ParseResult parsed =
                Syntax.of(export).parseArgs("--output", "table.csv", "--tag", "7", "--env", "A=1");
        assertThat(export.output).isEqualTo("table.csv");
        assertThat(export.tag).isEqualTo(7);
        assertThat(parsed.hasMatchedOption("--env")).isTrue();
        assertThat(export.options.names()).contains("--env", "--receivers").doesNotContain("--output", "--tag");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        --workers     | 5    | --receivers 0                | --workers must be at least 1, not 0
        --runtime     | yarn | -local true --tag a          | no effect with --runtime local
        --min-workers | 1    | -rampup true -minparts 3     | which is 2, not 3
        --min-workers | 3    | -rampup false --port-range 9-1 | the lower first
        """)
    void anotherFormOfAnOptionOverridesItsDefault(String name, String value, String line, String message) {
        ExecCommand exec = new ExecCommand();
        CommandLine syntax = Syntax.of(exec);
        syntax.setDefaultValueProvider(
                        option -> option.equals(syntax.getCommandSpec().findOption(name)) ? value : null)
                .parseArgs((line + " true").split(" "));
        assertThatThrownBy(() -> exec.run(new Terminal(new PrintWriter(out), new PrintWriter(err), false)))
                .hasMessageContaining(message);
    }

    @Test
    void everyOptionOfAJobIsUnderAHeading() {
        assertThat(atoll("help exec")).isZero();
        String help = out.toString();
        assertThat(help.substring(0, help.indexOf("\nWorkers:\n")).lines())
                .filteredOn(line -> line.matches(" {2,6}-.*"))
                .map(line -> line.replaceFirst(".*?(--\\S+).*", "$1"))
                .containsExactly("--file", "--grace", "--help");
        assertThat(help).doesNotContainIgnoringCase("evaluator").doesNotContain("slave");
    }

    @Test
    void aFileOfOptionsIsExpandedOnlyWhereAnOptionMayStand(@TempDir Path folder) throws IOException {
        String file =
                "@" + Files.writeString(folder.resolve("options"), "\uFEFF# Mine\r\n--name 'a b'\r\n--workers 3\r\n");
        String[] words = {file, "--queue", file, "echo", file};
        assertThat(ArgumentFiles.expand(Syntax.of(new ExecCommand()), words))
                .containsExactly("--name", "a b", "--workers", "3", "--queue", file, "echo", file);
        assertThat(ArgumentFiles.expand(Syntax.of(new RunCommand()), new String[] {"--", file}))
                .containsExactly("--", file);
    }

    @Test
    void theOverviewListsEveryCommand() {
        assertThat(atoll("--help")).isZero();
        assertThat(out.toString()).containsPattern("crash +Has a bug.").contains("  exec ", "  run ");
    }

    @ParameterizedTest
    @CsvSource({
        "--workers, Workers",
        "--memory, Memory",
        "--cores, Cores",
        "--topology, TopologyKind",
        "--fanout, Fanout",
        "--topology-update-every, TopologyUpdateInterval",
        "--transport, TransportKind",
        "--max-attempts, MaxAttempts",
        "--heartbeat-timeout, HeartbeatTimeout",
        "--allocation-timeout, AllocationTimeout",
        "--operation-timeout, OperationTimeout",
        "--replacement-timeout, ReplacementTimeout"
    })
    void theHelpShowsTheParametersOwnDefault(String option, String parameter) throws ClassNotFoundException {
        String value = Class.forName("org.atoll.parameters." + parameter)
                .getAnnotation(NamedParameter.class)
                .default_value();
        assertThat(atoll("help run")).isZero();
        assertThat(out.toString().replaceAll("\\s+", " "))
                .containsPattern(" " + option + " [^(]*\\(default: " + value + "\\)")
                .contains("Examples:")
                .doesNotContain("-splits", "-rampup");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
        brodcast                                       | no command 'brodcast'
        run --task T                                   | check its name, and --jar
        run --jar j --task T --input a b -- c          | No option takes 'b'
        run --jar j --task T --env A                   | --env takes NAME=VALUE
        run --jar j --task T --task-jvm-option=-Da=b   | TASK=OPTION
        run --jar a.jar --task T --set x               | NAME=VALUE
        run --jar a.jar --task T --input-format F      | give --input too
        exec                                           | COMMAND
        exec @absent -- true                           | file of options absent
        clean --older-than 7                           | such as 90s
        exec --wrokers 3 -- true                       | --wrokers
        exec --worker 3 -- true                        | Did you mean --workers?
        exec --workers 2.5 -- true                     | '2.5' is not a whole number
        exec --workers 0 -- true                       | --workers must be at least 1
        exec -splits 1 -rampup true -minparts 2 -- true | at most --workers, which is 1
        exec --heartbeat-timeout NaN -- true           | 'NaN' is not a finite number
        exec --operation-timeout -1 -- true            | --operation-timeout must be above 0
        exec --topology star -- true                   | auto, flat, tree, ring
        exec --runtime mesos -- true                   | mesos
        exec --port-range 5000 -- true                 | 40000-40100
        exec --port-range 9-1 -- true                  | the lower first
        exec -local true --runtime local -- true       | give one of them
        exec -receivers 2 --workers 2 -- true          | another name for --workers
        exec -rampup true --min-workers 1 -- true      | both say when the job starts
        exec --resource gpu -- true                    | --resource takes NAME=AMOUNT
        exec --resource gpu=one -- true                | --resource gpu must be a whole number
        exec --file absent.py -- true                  | absent.py
        exec -- caf\ufffd                              | LC_ALL=C.UTF-8
        """)
    void aWrongCommandLineIsStatusTwoInALineOrTwo(String line, String message) {
        assertThat(atoll(line)).isEqualTo(2);
        assertThat(err.toString()).startsWith("atoll: ").contains(message);
        assertThat(err.toString().lines()).hasSizeBetween(1, 2);
        assertThat(out).hasToString("");
    }

    @Test
    void withJsonAnErrorIsOneObjectToo() throws IOException {
        assertThat(atoll("exec --workers x --json -- true")).isEqualTo(2);
        assertThat(Databind.MAPPER.readTree(out.toString()).get("error").asText())
                .contains("--workers");
    }

    @Test
    void theOptionsAfterAProgramsNameAreItsOwn() {
        assertThat(atoll("exec --workers 0 train.py --workers 2 --json --help")).isEqualTo(2);
        assertThat(err.toString()).contains("--workers must be at least 1, not 0");
        assertThat(out).hasToString("");
    }

    @Test
    void resultsThatCannotBeWrittenAreAFailure() {
        PrintWriter closed = new PrintWriter(out);
        closed.close();
        Dispatcher atoll = new Dispatcher(List.of(), new Terminal(closed, new PrintWriter(err), false));
        assertThat(atoll.execute("--version")).isEqualTo(1);
        assertThat(err.toString()).contains("Cannot write to standard output");
    }

    @Test
    void aCrashLeavesItsStackTraceInAFile() throws IOException {
        assertThat(atoll("crash")).isEqualTo(1);
        List<String> lines = err.toString().lines().toList();
        assertThat(lines).hasSize(2).first().isEqualTo("atoll: java.lang.IllegalStateException: a bug");
        Path trace = Path.of(lines.get(1).replace("The stack trace is in ", ""));
        assertThat(trace).content().contains("Crash.run");
        Files.delete(trace);
    }
}
