package org.atoll.cli;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.atoll.driver.command.JobOptions;
import picocli.CommandLine;

/**
 * Shows a command's own options, and then a job's by subject. Each has one long name, and REEF's spellings are left
 * out.
 */
final class CommandHelp extends CommandLine.Help {
    private static final List<Section> SECTIONS = List.of(
            new Section("Workers", "runtime workers min-workers memory cores driver-memory"),
            new Section("Output", "name job-dir json output show-output detach"),
            new Section(
                    "Failures and time limits",
                    "max-attempts failure-expiry heartbeat-timeout replacement-timeout"
                            + " allocation-timeout operation-timeout"),
            new Section("Network", "topology fanout topology-update-every transport encrypt interface port-range"),
            new Section("Processes", "java-home jvm-option task-jvm-option env"),
            new Section("On a cluster", "queue node-label resource priority tag archive"));

    private record Section(String heading, String options) {}

    CommandHelp(CommandLine.Model.CommandSpec spec, ColorScheme colors) {
        super(spec, colors);
    }

    @Override
    public String optionList() {
        Set<String> shared = JobOptions.namesIn(commandSpec());
        List<CommandLine.Model.OptionSpec> own = new ArrayList<>(commandSpec().options());
        own.removeIf(CommandLine.Model.OptionSpec::hidden);
        StringBuilder sections = new StringBuilder();
        for (Section section : SECTIONS) {
            List<CommandLine.Model.OptionSpec> options = Stream.of(section.options.split(" "))
                    .map(name -> "--" + name)
                    .filter(shared::contains)
                    .map(commandSpec()::findOption)
                    .toList();
            own.removeAll(options);
            if (!options.isEmpty()) {
                sections.append('\n').append(section.heading).append(":\n").append(optionListExcludingGroups(options));
            }
        }
        return optionListExcludingGroups(own) + sections;
    }

    @Override
    public IOptionRenderer createDefaultOptionRenderer() {
        IOptionRenderer standard = super.createDefaultOptionRenderer();
        return (option, labels, colors) -> {
            Ansi.Text[][] rows = standard.render(option, labels, colors);
            String name = Arrays.stream(option.names())
                    .filter(candidate -> candidate.startsWith("--"))
                    .findFirst()
                    .orElse(option.longestName());
            // The fourth column holds the long names and the value's label.
            rows[0][3] = colors.optionText(name + (option.arity().max() > 0 ? " " + option.paramLabel() : ""));
            return rows;
        };
    }
}
