package org.atoll.core.internal.checkpoint;

import java.nio.charset.StandardCharsets;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.atoll.core.internal.json.Json;

/**
 * The name of a checkpoint's file, {@code checkpoint-NUMBER.SERIES.TASK.ATTEMPT}. It says enough for writers to share a
 * folder without a lock, which an object store could not give and a killed job would leave behind.
 *
 * @param number above that of every checkpoint that the writer saw in the folder
 * @param series a digest of the identity. Names of the form {@code checkpoint-NUMBER}, from when a folder served one
 *     job, have an empty series and task
 */
public record CheckpointName(long number, String series, String task, int attempt) {
    private static final int MAX_TASK_CHARS = 64;
    private static final Pattern NAME =
            Pattern.compile("checkpoint-(\\d{12})(?:\\.([0-9a-f]{32})\\.([\\w-]*)\\.(\\d{1,9}))?");
    private static final Pattern DRAFT = Pattern.compile("\\.(" + NAME.pattern() + ")\\.[0-9a-f]+\\.tmp");

    public CheckpointName {
        task = sanitise(task);
    }

    public static String seriesOf(Map<String, String> identity) {
        byte[] text = Json.write(new TreeMap<>(identity)).getBytes(StandardCharsets.UTF_8);
        return UUID.nameUUIDFromBytes(text).toString().replace("-", "");
    }

    public static Optional<CheckpointName> parse(String file) {
        Matcher parts = NAME.matcher(file);
        if (!parts.matches()) {
            return Optional.empty();
        }
        long number = Long.parseLong(parts.group(1));
        return Optional.of(
                parts.group(2) == null
                        ? new CheckpointName(number, "", "", 0)
                        : new CheckpointName(number, parts.group(2), parts.group(3), Integer.parseInt(parts.group(4))));
    }

    /** Returns the checkpoint that a file is the draft of. */
    public static Optional<CheckpointName> parseDraft(String file) {
        Matcher parts = DRAFT.matcher(file);
        return parts.matches() ? parse(parts.group(1)) : Optional.empty();
    }

    /** A name without a series counts for every one; the identity in its file decides whether it can be read. */
    public boolean belongsTo(String wanted) {
        return series.isEmpty() || series.equals(wanted);
    }

    public boolean isBy(String taskId) {
        return task.equals(sanitise(taskId));
    }

    /** An application's own driver may call a task anything. */
    private static String sanitise(String taskId) {
        return taskId.substring(0, Math.min(taskId.length(), MAX_TASK_CHARS)).replaceAll("[^\\w-]", "_");
    }

    @Override
    public String toString() {
        String name = String.format(Locale.ROOT, "checkpoint-%012d", number);
        return series.isEmpty() ? name : name + "." + series + "." + task + "." + attempt;
    }
}
