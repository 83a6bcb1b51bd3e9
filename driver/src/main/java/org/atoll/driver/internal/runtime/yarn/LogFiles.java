package org.atoll.driver.internal.runtime.yarn;

import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The files in containers' log folders, which YARN keeps for a time after a job, and after its staging is gone. */
final class LogFiles {
    /** YARN quotes the end of a failed container's log if its name has "stderr" in it. */
    static final String DRIVER = "driver.stderr";

    /** REEF's name. */
    static final String EVALUATOR = "evaluator.stderr";

    /** REEF's name for the standard output of an evaluator's process. */
    static final String EVALUATOR_OUTPUT = "evaluator.stdout";

    /** In a driver's folder: a {@link Location} a line. */
    static final String EVALUATORS = "evaluators.txt";

    private LogFiles() {}

    /**
     * Where a container's logs are.
     *
     * @param node the NodeManager's web address, as {@code host:port}
     */
    record Location(String container, String node) {
        /** Strict, because the container names a file on the client's machine and the node is put in a URL. */
        private static final Pattern LINE = Pattern.compile("(container_\\w+) ([\\w.-]+:\\d+)");

        static Optional<Location> parse(String line) {
            Matcher parts = LINE.matcher(line);
            return parts.matches() ? Optional.of(new Location(parts.group(1), parts.group(2))) : Optional.empty();
        }

        @Override
        public String toString() {
            return container + " " + node;
        }
    }

    /** Returns this container's log folder. */
    static Path folder() {
        return Path.of(Objects.toString(System.getenv("LOG_DIRS"), "").split(",", -1)[0]);
    }
}
