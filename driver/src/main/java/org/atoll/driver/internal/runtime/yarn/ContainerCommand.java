package org.atoll.driver.internal.runtime.yarn;

import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.api.ApplicationConstants;
import org.apache.reef.tang.formats.ConfigurationSerializer;
import org.atoll.core.internal.net.Encryption;
import org.atoll.driver.internal.reef.Binding;
import org.atoll.driver.internal.reef.JvmCommand;
import org.atoll.driver.internal.reef.TangJson;
import org.atoll.driver.internal.spec.JobSpec;
import org.atoll.tasks.internal.storage.HadoopSite;

/**
 * Command lines for containers. A NodeManager replaces its own markers in the words, joins them, and writes them
 * between the double quotes of {@code bash -c "..."} in a script, so a word passes through three interpreters.
 */
final class ContainerCommand {
    private static final Pattern PLAIN = Pattern.compile("[\\w.,:=+/@%-]+");
    private static final String CODE_CACHE = "-XX:ReservedCodeCacheSize=128m";

    private ContainerCommand() {}

    /** Returns a command whose words are already quoted. */
    static JvmCommand of(
            List<String> classPath,
            List<String> classOptions,
            JobSpec.Processes processes,
            Encryption encryption,
            List<String> knownHosts)
            throws IOException {
        String home = processes.javaHome();
        List<String> options = new ArrayList<>(List.of(
                // YARN deletes this folder with the container.
                "-Djava.io.tmpdir=" + variable("PWD") + "/tmp",
                // YARN counts virtual memory against a container, and these reserve 1 GB and 240 MB by default.
                "-XX:CompressedClassSpaceSize=128m",
                CODE_CACHE));
        options.addAll(classOptions);
        if (!UserGroupInformation.isSecurityEnabled()) {
            // Without Kerberos, a container would go to HDFS as the user who runs the NodeManager.
            options.add(quote("-DHADOOP_USER_NAME="
                    + UserGroupInformation.getCurrentUser().getUserName()));
        }
        processes.jvmOptions().forEach(option -> options.add(quote(option)));
        Map<String, List<String>> taskOptions = new LinkedHashMap<>();
        processes
                .taskJvmOptions()
                .forEach((task, given) -> taskOptions.put(
                        task, given.stream().map(ContainerCommand::quote).toList()));
        List<Binding> bootstrap = new ArrayList<>(
                ContainerNetwork.bindings(processes.networkInterface(), knownHosts, processes.ports(), encryption));
        bootstrap.add(Binding.of(ConfigurationSerializer.class, TangJson.class));
        return new JvmCommand(
                Bundle.LAUNCHER + (home == null ? variable("JAVA_HOME") : quote(home)) + "/bin/java",
                // The node's settings, for any file that the client lacks, and none of its jars.
                String.join(":", classPath) + ":" + variable(HadoopSite.VARIABLE),
                options,
                taskOptions,
                bootstrap.stream()
                        .map(binding -> new Binding(quote(binding.key()), quote(binding.value())))
                        .toList());
    }

    static List<String> driver(JvmCommand command, int memoryMb) {
        List<String> words =
                new ArrayList<>(command.driver(memoryMb, Bundle.FOLDER + "/" + Bundle.DRIVER_CONFIGURATION));
        // Without the optimising compiler, the default is smaller still.
        words.remove(CODE_CACHE);
        words.addAll(List.of("1>", ApplicationConstants.LOG_DIR_EXPANSION_VAR + "/" + LogFiles.DRIVER, "2>&1"));
        return words;
    }

    static String quote(String word) {
        if (PLAIN.matcher(word).matches()) {
            return word;
        }
        // For the inner shell; an empty string after each bracket breaks up markers such as {{X}} and <LOG_DIR>.
        String inner = "'" + word.replace("'", "'\\''").replaceAll("[{}<]", "$0''") + "'";
        // For the script's double quotes.
        return inner.replaceAll("[\\\\\"$`]", "\\\\$0");
    }

    /** The script expands it, and the quotes keep the result one word. */
    private static String variable(String name) {
        return "'{{" + name + "}}'";
    }
}
