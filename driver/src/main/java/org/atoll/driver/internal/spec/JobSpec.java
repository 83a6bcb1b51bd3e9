package org.atoll.driver.internal.spec;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.reef.tang.Configuration;
import org.atoll.core.internal.net.PortRange;
import org.jspecify.annotations.Nullable;

/** Everything that a caller has said about a job, unchecked. {@code Job} documents each part. */
public record JobSpec(Program program, Bindings settings, Data data, Placement placement, Processes processes) {
    /** What runs. */
    public record Program(
            String taskClass,
            @Nullable String masterClass,
            @Nullable String groupsClass,
            boolean gang,
            List<Path> jars,
            List<Path> files,
            List<String> arguments) {}

    /** Tang's bindings; the parameters go by the names of their classes. */
    public record Bindings(Map<String, String> parameters, List<Configuration> configurations, List<Path> files) {}

    /** What is read and written; the maps go from the name of a parameter's class to a path. */
    public record Data(
            List<String> inputs,
            @Nullable String inputFormat,
            boolean wholeFiles,
            Map<String, String> inputFiles,
            Map<String, String> outputFiles,
            Map<String, String> sharedFolders,
            @Nullable String outputFolder,
            boolean showOutput) {}

    /** Where it runs. */
    public record Placement(
            String runtime,
            @Nullable Path jobDir,
            String name,
            List<String> commandLine,
            List<String> inputTitles,
            List<String> warnings,
            Cluster cluster,
            boolean detach) {}

    /** What a cluster's scheduler is asked for. */
    public record Cluster(
            @Nullable String queue,
            @Nullable String nodeLabel,
            Map<String, Long> resources,
            @Nullable Integer priority,
            List<String> tags,
            List<String> archives) {
        /** Returns the folder that an archive, given as {@code FILE} or {@code FILE#NAME}, is unpacked as. */
        public static String archiveName(String archive) {
            return archive.substring(archive.lastIndexOf(archive.contains("#") ? '#' : '/') + 1);
        }
    }

    /** How the driver and the evaluators are started. */
    public record Processes(
            @Nullable String javaHome,
            List<String> jvmOptions,
            Map<String, List<String>> taskJvmOptions,
            Map<String, String> environment,
            @Nullable String networkInterface,
            PortRange ports) {}
}
