package org.atoll.driver.internal.runtime.yarn;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.atoll.tasks.internal.storage.HadoopSite;

/**
 * The script through which each container starts its JVM. It sets the variables of {@code --env}: on a command line
 * anyone on the node could read their values, and YARN copies a container's own environment to its logs.
 */
final class LaunchScript {
    private LaunchScript() {}

    /** {@code settings} is the client's Hadoop folder, below a container's working directory, if it was shipped. */
    static String text(Map<String, String> variables, Optional<String> settings) throws IOException {
        StringBuilder text = new StringBuilder(resource("launch.sh"));
        settings.ifPresent(folder -> text.append("export " + HadoopSite.VARIABLE + "=\"$PWD/" + folder + "\"\n"));
        variables.forEach((name, value) -> text.append("export " + name + "='" + value.replace("'", "'\\''") + "'\n"));
        return text.append(resource("launch-end.sh")).toString();
    }

    /** Returns the variables that a NodeManager reads itself, such as those that choose the Docker runtime. */
    static Map<String, String> forNodeManager(Map<String, String> variables) {
        Map<String, String> read = new TreeMap<>(variables);
        read.keySet().removeIf(name -> !name.startsWith("YARN_CONTAINER_"));
        return read;
    }

    private static String resource(String name) throws IOException {
        try (InputStream in = Objects.requireNonNull(LaunchScript.class.getResourceAsStream(name))) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        }
    }
}
