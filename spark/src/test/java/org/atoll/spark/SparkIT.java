package org.atoll.spark;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.jar.JarFile;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Submits applications to Spark 3.5 and 4, and holds their models to those of {@code atoll bgd}. */
class SparkIT {
    private static final String TWO_EXECUTORS = "local-cluster[2,1,1024]";

    @TempDir
    static Path folder;

    @BeforeAll
    static void trainWithTheCommand() throws Exception {
        write("rows.svm", 2000, 2, 40);
        // Enough rows that a fit lasts well past the kill at its third iteration.
        write("classes.svm", 10_000, 4, 300);
        // Enough rows for each weight that the solver takes a sample.
        write("tall.svm", 300_000, 2, 30);
        bgd("--input=tall.svm", "--model=tall.expected");
        bgd("--input=rows.svm", "--lambda=0.001", "--model=rows.expected");
        bgd("--input=classes.svm", "--loss=softmax", "--lambda=0", "--l1=0.0002", "--model=classes.expected");
        Files.copy(SparkHome.JAR, folder.resolve(SparkHome.JAR.getFileName()));
    }

    /** Spark takes long to start, so one application has all the {@link Scenarios}. */
    @ParameterizedTest
    @EnumSource
    void everyScenarioHolds(SparkHome spark) throws Exception {
        String script = submit(Scenarios.class) + " " + spark + " '" + System.getProperty("scenarios", ".*") + "'";

        String output = spark.run(folder, TWO_EXECUTORS, script);

        output.lines().filter(line -> line.startsWith("Passed")).forEach(System.out::println);
        assertThat(output).contains(Scenarios.DONE);
    }

    @Test
    void dynamicAllocationAndSpeculationWorkOnTwoHosts() throws Exception {
        String output = SparkHome.SPARK_4.run(folder, "", SparkHome.TWO_HOSTS + submit(ClusterScenarios.class));

        assertThat(output).contains(Scenarios.DONE);
    }

    @Test
    void theGuideRunsAsWritten() throws Exception {
        String page = Files.readString(SparkHome.ROOT.resolve("docs/spark.md"));
        for (String source : blocks(page, "java")) {
            Files.writeString(folder.resolve(source.replaceFirst("(?s).*public class (\\w+).*", "$1.java")), source);
        }

        String output = SparkHome.SPARK_4.run(folder, "local[2]", String.join("", blocks(page, "sh")));

        assertThat(folder.resolve("rows.model")).hasSameBinaryContentAs(folder.resolve("rows.expected"));
        assertThat(output).contains("|label|prediction|", "The median is 2500");
    }

    @Test
    void theJarHasNoClassOutsideAtollsOwnNames() throws IOException {
        try (JarFile jar = new JarFile(SparkHome.JAR.toFile())) {
            assertThat(jar.stream().map(ZipEntry::getName).filter(name -> name.endsWith(".class")))
                    .contains("org/atoll/spark/LinearLearner.class")
                    .allMatch(name -> name.startsWith("org/atoll/") || name.startsWith("atoll/shaded/"));
        }
    }

    private static String submit(Class<?> application) throws URISyntaxException {
        Path assertj = Path.of(Assertions.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI());
        return "jar cf scenarios.jar -C '" + SparkHome.ROOT + "/spark/target/test-classes' .\n"
                + "spark-submit --jars '" + SparkHome.JAR + "," + assertj + "' --class " + application.getName()
                + " scenarios.jar";
    }

    private static List<String> blocks(String page, String language) {
        return Pattern.compile("(?s)```" + language + "\n(.*?)```")
                .matcher(page)
                .results()
                .map(block -> block.group(1))
                .toList();
    }

    private static void bgd(String... options) throws Exception {
        String jar = SparkHome.ROOT.resolve("examples/target/atoll.jar").toString();
        List<String> command = new ArrayList<>(List.of("java", "-jar", jar, "bgd", "--runtime=threads", "--intercept"));
        command.addAll(List.of(options));
        SparkHome.run(folder, Map.of("ATOLL_HOME", folder.toString(), "ATOLL_MAKE_ARCHIVE", "false"), command);
    }

    private static void write(String name, int count, int classes, int features) throws IOException {
        Random random = new Random(classes);
        StringBuilder rows = new StringBuilder();
        for (int row = 0; row < count; row++) {
            int label = random.nextInt(classes);
            rows.append(label);
            for (int index :
                    random.ints(12, 1, features + 1).sorted().distinct().toArray()) {
                rows.append(" " + index + ":" + (random.nextGaussian() + (index % classes == label ? 1 : 0)));
            }
            rows.append('\n');
        }
        Files.writeString(folder.resolve(name), rows);
    }
}
