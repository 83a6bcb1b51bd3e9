package org.atoll.driver.internal.spec;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How a job was asked for, as its folder records it. The values of environment variables are left out, since they are
 * where passwords go.
 *
 * @param commandLine the words after {@code atoll}
 * @param directory what the paths are relative to
 * @param settings the named parameters that were set
 * @param inputTitles what the page calls the input that is cut into shards; null in the folder of an earlier release
 */
public record Invocation(
        List<String> commandLine,
        String directory,
        List<String> classes,
        Map<String, String> settings,
        List<String> inputs,
        List<String> outputs,
        @Nullable List<String> inputTitles) {
    private static final int MAX_TITLE_INPUTS = 8;

    public static Invocation of(JobSpec spec) {
        JobSpec.Data data = spec.data();
        List<String> outputs = new ArrayList<>(data.outputFiles().values());
        outputs.addAll(data.sharedFolders().values());
        Optional.ofNullable(data.outputFolder()).ifPresent(outputs::add);
        return new Invocation(
                withoutValues(spec.placement().commandLine()),
                workingDirectory(),
                Stream.concat(
                                Stream.ofNullable(spec.program().masterClass()),
                                Stream.of(spec.program().taskClass()))
                        .toList(),
                spec.settings().parameters(),
                Stream.concat(data.inputs().stream(), data.inputFiles().values().stream())
                        .toList(),
                outputs,
                spec.placement().inputTitles());
    }

    /** For a job whose tasks Atoll does not start. */
    public static Invocation ofCommand(List<String> words) {
        return new Invocation(words, workingDirectory(), List.of(), Map.of(), List.of(), List.of(), List.of());
    }

    public JobTitle title(String name) {
        List<String> all = inputTitles == null || inputTitles.isEmpty()
                ? inputs.stream().map(JobTitle::nameOf).toList()
                : inputTitles;
        List<String> shown = new ArrayList<>(all.subList(0, Math.min(all.size(), MAX_TITLE_INPUTS)));
        if (shown.size() < all.size()) {
            shown.add("and " + (all.size() - shown.size()) + " more");
        }
        return new JobTitle(name, commandLine.isEmpty() ? "" : commandLine.get(0), shown);
    }

    /** Returns a command as a shell would take it; empty for no words. */
    public static String forShell(List<String> words) {
        return words.isEmpty()
                ? ""
                : words.stream()
                        .map(word -> word.matches("[\\w@%+=:,./-]+") ? word : "'" + word.replace("'", "'\\''") + "'")
                        .collect(Collectors.joining(" ", "atoll ", ""));
    }

    private static List<String> withoutValues(List<String> words) {
        List<String> kept = new ArrayList<>();
        String previous = "";
        for (String word : words) {
            boolean variable = previous.equals("--env") || word.startsWith("--env=");
            kept.add(variable ? word.replaceFirst("(?s)^((?:--env=)?[^=]*)=.*", "$1=...") : word);
            previous = word;
        }
        return kept;
    }

    private static String workingDirectory() {
        return Path.of("").toAbsolutePath().toString();
    }
}
