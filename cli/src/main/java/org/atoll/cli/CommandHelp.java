package org.atoll.cli;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.atoll.driver.command.JobOptions;
import picocli.CommandLine;

/**
 * Shows a command's own options, and then a job's by subject. Each has one long name, and REEF's spellings are left
 * out.
 */
final class CommandHelp extends CommandLine.Help {
    CommandHelp(CommandLine.Model.CommandSpec spec, ColorScheme colors) {
        super(spec, colors);
    }

    @Override
    public String optionList() {
        List<CommandLine.Model.OptionSpec> own = new ArrayList<>(commandSpec().options());
        own.removeIf(CommandLine.Model.OptionSpec::hidden);
        StringBuilder sections = new StringBuilder();
        JobOptions.of(commandSpec()).map(JobOptions::sections).orElse(Map.of()).forEach((heading, options) -> {
            own.removeAll(options);
            sections.append('\n').append(heading).append(":\n").append(optionListExcludingGroups(options));
        });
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
