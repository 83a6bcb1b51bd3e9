package org.atoll.bench;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What a run's figures were measured on. */
final class Machine {
    private Machine() {}

    /** Returns a Markdown table of the hardware, the JDK and, if they run, the peers' versions. */
    static String markdown(ProcessRunner runner, boolean peers) throws IOException, InterruptedException {
        Map<String, String> rows = new LinkedHashMap<>();
        Path cpu = Path.of("/proc/cpuinfo");
        rows.put(
                "Processor",
                field(cpu, "model name") + " (family " + field(cpu, "cpu family") + ", model " + field(cpu, "model")
                        + "), " + Runtime.getRuntime().availableProcessors() + " cores");
        long kibibytes =
                Long.parseLong(field(Path.of("/proc/meminfo"), "MemTotal").replace(" kB", ""));
        rows.put("Memory", (kibibytes >> 20) + " GiB");
        rows.put("System", System.getProperty("os.name") + " " + System.getProperty("os.version"));
        rows.put("JDK", System.getProperty("java.vm.name") + " " + Runtime.version());
        if (peers) {
            rows.put("Peers", String.join(", ", peers(runner)));
        }
        StringBuilder text = new StringBuilder("| Measured on | |\n|---|---|\n");
        rows.forEach((name, value) -> text.append("| " + name + " | " + value + " |\n"));
        return text.toString();
    }

    /** A peer that is missing is no error here, since the chosen suites may not need it. */
    private static List<String> peers(ProcessRunner runner) throws IOException, InterruptedException {
        List<String> names = new ArrayList<>();
        for (Mpi mpi : Mpi.installed()) {
            try {
                names.add(mpi.name(runner));
            } catch (IOException e) {
                names.add("no " + mpi.launcher());
            }
        }
        names.add("Gloo " + debianVersion(runner, "libgloo-dev"));
        names.add("LIBLINEAR " + debianVersion(runner, "liblinear-tools"));
        Path spark = runner.root().resolve("spark/target/spark-4.0.1/jars");
        if (Files.isDirectory(spark)) {
            try (DirectoryStream<Path> jars = Files.newDirectoryStream(spark, "spark-mllib_*.jar")) {
                jars.forEach(jar -> names.add(jar.toString().replaceAll(".*-(.*)\\.jar", "Spark MLlib $1")));
            }
        }
        return names;
    }

    private static String debianVersion(ProcessRunner runner, String name) throws InterruptedException {
        try {
            return runner.run(List.of("dpkg-query", "--show", "--showformat=${Version}", name))
                    .output();
        } catch (IOException e) {
            return "(not from Debian)";
        }
    }

    private static String field(Path file, String name) throws IOException {
        return Files.readAllLines(file).stream()
                .map(line -> line.split(":", 2))
                .filter(parts -> parts[0].strip().equals(name))
                .map(parts -> parts[1].strip())
                .findFirst()
                .orElse("unknown");
    }
}
