package org.atoll.cli.bgd;

import java.util.Map;
import java.util.Optional;
import org.atoll.tasks.Reporter;

/**
 * One of a search's fits. The master describes the job with its {@link #labels}, and the client has it from those.
 *
 * @param number from 1
 * @param name its penalties and its rows
 */
record Stage(int number, int count, String name) {
    private static final String NUMBER = "bgd.fit";
    private static final String COUNT = "bgd.fits";
    private static final String NAME = "bgd.fit_name";

    /** Returns nothing for a job that makes one fit. */
    static Optional<Stage> of(Map<String, String> labels) {
        return Optional.ofNullable(labels.get(NAME))
                .map(name -> new Stage(
                        Integer.parseInt(labels.getOrDefault(NUMBER, "1")),
                        Integer.parseInt(labels.getOrDefault(COUNT, "1")),
                        name));
    }

    Map<String, String> labels() {
        return Map.of(
                Reporter.STAGE,
                toString(),
                NUMBER,
                Integer.toString(number),
                COUNT,
                Integer.toString(count),
                NAME,
                name);
    }

    @Override
    public String toString() {
        return "Fit " + number + " of " + count + ": " + name;
    }
}
