package org.atoll.spark;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** An installation of Spark, made of its jars, whose executors are processes on loopback. */
enum SparkHome {
    SPARK_3("3.5.6", "2.12", 18),
    SPARK_4("4.0.1", "2.13", 16);

    static final Path ROOT = Path.of(System.getProperty("atoll.root"));
    static final Path JAR = ROOT.resolve("spark/target/atoll-spark-" + System.getProperty("atoll.version") + ".jar");

    /** The start of a script, which has it submit to a standalone cluster on two more addresses of the loopback. */
    static final String TWO_HOSTS = """
            daemon() {
              SPARK_LOCAL_IP=$1 java -XX:TieredStopAtLevel=1 -Dspark.master.rest.enabled=false \\
                -cp "$SPARK_HOME/jars/*" org.apache.spark.deploy.$2 --host $1 --port 0 \\
                --webui-port 0 $3 > $1.log 2>&1 &
              daemons="$daemons $!"
            }
            trap 'kill $daemons; wait' EXIT
            daemon 127.0.0.1 master.Master
            until MASTER=$(grep -so -m1 'spark://[0-9.:]*' 127.0.0.1.log); do sleep 0.2; done
            for host in 127.0.0.2 127.0.0.3; do
              daemon $host worker.Worker "--cores 2 --memory 2g --work-dir work-$host $MASTER"
            done
            """;

    private static final int LIMIT_SECONDS = 400;

    /** Spark's own script finds these options by starting another JVM. */
    private static final String SUBMIT = """
            #!/bin/sh
            for package in java.lang java.lang.invoke java.net java.nio java.util sun.nio.ch sun.util.calendar; do
              opens="$opens --add-opens=java.base/$package=ALL-UNNAMED"
            done
            exec java $opens -XX:TieredStopAtLevel=1 -cp "$SPARK_HOME/jars/*" org.apache.spark.deploy.SparkSubmit \\
              --master "$MASTER" --conf spark.driver.host=127.0.0.1 --conf spark.log.level=ERROR \\
              --conf spark.executor.extraJavaOptions=-XX:TieredStopAtLevel=1 "$@"
            """;

    private final String version;
    private final String scala;
    private final int scalaPatch;

    SparkHome(String version, String scala, int scalaPatch) {
        this.version = version;
        this.scala = scala;
        this.scalaPatch = scalaPatch;
    }

    /** Runs a script with {@code spark-submit} on its path, and returns its output. It must succeed. */
    String run(Path folder, String master, String script) throws IOException, InterruptedException {
        Path home = ROOT.resolve("spark/target/spark-" + version);
        if (!Files.exists(home.resolve("bin/spark-submit"))) {
            install(home, folder);
        }
        Map<String, String> environment = Map.of(
                "SPARK_HOME",
                home.toString(),
                "SPARK_SCALA_VERSION",
                scala,
                "SPARK_LOCAL_IP",
                "127.0.0.1",
                "MASTER",
                master,
                "PATH",
                home.resolve("bin") + ":" + System.getenv("PATH"));
        return run(folder, environment, List.of("sh", "-ec", script));
    }

    static String run(Path folder, Map<String, String> environment, List<String> command)
            throws IOException, InterruptedException {
        Path log = Files.createTempFile(folder, "output", ".log");
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        builder.environment().putAll(environment);
        Process process = builder.start();
        try {
            boolean ended = process.waitFor(LIMIT_SECONDS, TimeUnit.SECONDS);
            String output = Files.readString(log);
            assertThat(ended && process.exitValue() == 0)
                    .withFailMessage(() -> command + " has failed:\n" + output)
                    .isTrue();
            return output;
        } finally {
            process.descendants().forEach(ProcessHandle::destroyForcibly);
            process.destroyForcibly();
        }
    }

    private void install(Path home, Path folder) throws IOException, InterruptedException {
        run(
                folder,
                Map.of(),
                List.of(
                        "mvn",
                        "-B",
                        "-q",
                        "-f",
                        ROOT.resolve("spark/src/test/home/pom.xml").toString(),
                        "-Dmaven.repo.local=" + System.getProperty("atoll.repository"),
                        "-Dspark=" + version,
                        "-Dscala=" + scala,
                        "-Dscala.patch=" + scalaPatch));
        Path submit = Files.createDirectories(home.resolve("bin")).resolve("spark-submit");
        assertThat(Files.writeString(submit, SUBMIT).toFile().setExecutable(true))
                .isTrue();
    }
}
