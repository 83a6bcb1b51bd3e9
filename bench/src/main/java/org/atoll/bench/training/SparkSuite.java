package org.atoll.bench.training;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.atoll.bench.ProcessRunner;
import org.atoll.bench.Results;
import org.atoll.bench.Selection;
import org.atoll.bench.Suite;

/** {@code LinearLearner} beside MLlib's logistic regression, on cached rows in one application. */
public final class SparkSuite implements Suite {
    private static final List<String> OPENED =
            List.of("java.lang", "java.lang.invoke", "java.net", "java.nio", "java.util", "sun.nio.ch");

    @Override
    public String name() {
        return "spark";
    }

    @Override
    public String title() {
        return "A fit of cached rows in Spark";
    }

    @Override
    public int defaultRounds() {
        return 7;
    }

    @Override
    public boolean takesTurns() {
        return true;
    }

    @Override
    public void run(ProcessRunner runner, Selection selection, Results results)
            throws IOException, InterruptedException {
        List<String> sets =
                Stream.of("narrow", "wide").filter(selection::includes).toList();
        if (sets.isEmpty() || !selection.peers()) {
            return;
        }
        Map<String, Integer> peaks = new TreeMap<>();
        for (String line : submit(runner, selection.rounds(), sets).lines().toList()) {
            String[] words = line.split(" ", -1);
            if (words[0].equals("fit")) {
                results.add(words[1], words[2], words[5] + " iterations", Double.parseDouble(words[3]));
                peaks.merge(words[1] + ", " + words[2], Integer.valueOf(words[4]), Math::max);
            }
        }
        results.note("The driver's peak heap in MiB: " + peaks + ".");
    }

    private static String submit(ProcessRunner runner, int turns, List<String> sets)
            throws IOException, InterruptedException {
        Path home = runner.root().resolve("spark/target/spark-4.0.1");
        Path atoll = runner.root().resolve("spark/target/atoll-spark-0.1.0.jar");
        Path classes = runner.scratch().resolve("learners");
        Path application = runner.scratch().resolve("learners.jar");
        Path source = runner.root().resolve("bench/src/main/spark/SparkLearners.java");
        runner.run(List.of("javac", "-proc:none", "-cp", home + "/jars/*:" + atoll, "-d", classes, source));
        runner.run(List.of("jar", "cf", application, "-C", classes, "."));
        List<Object> command = new ArrayList<>(List.of(runner.java(), "-Xmx4g", "-Xmn64m", "-cp", home + "/jars/*"));
        OPENED.forEach(name -> command.add("--add-opens=java.base/" + name + "=ALL-UNNAMED"));
        command.addAll(List.of("org.apache.spark.deploy.SparkSubmit", "--master=local-cluster[2,1,4096]"));
        Stream.of("executor.memory=4g", "driver.host=127.0.0.1", "log.level=ERROR")
                .forEach(setting -> command.addAll(List.of("--conf", "spark." + setting)));
        command.addAll(List.of("--jars", atoll, "--class", "SparkLearners", application, turns));
        command.addAll(sets);
        Map<String, String> environment =
                Map.of("SPARK_HOME", home.toString(), "SPARK_SCALA_VERSION", "2.13", "SPARK_LOCAL_IP", "127.0.0.1");
        return runner.run(command, environment, Duration.ofMinutes(30)).output();
    }
}
