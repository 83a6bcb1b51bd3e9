package org.atoll.it.bgd;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Files;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.atoll.it.harness.Atoll;
import org.atoll.it.harness.Run;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What the commands do with a table when they are given no options. */
class TableDefaultsIT {
    @RegisterExtension
    final Atoll atoll = new Atoll();

    /** The label is 100 + 5000 times a rate that is in a small unit. */
    @BeforeEach
    void writeTables() throws IOException {
        String rows = IntStream.range(0, 40)
                .mapToObj(i -> i / 2 + "e-4," + (i % 2 == 0 ? "a" : "b") + "," + (100 + i / 2 * 0.5))
                .collect(Collectors.joining("\n", "rate,shop,y\n", "\n"));
        Files.writeString(atoll.folder().resolve("rows.csv"), rows);
        Files.writeString(atoll.folder().resolve("new.csv"), "rate,shop\n0,a\n0.2%,c\n");
    }

    private double[] predictionsAfter(String... options) {
        Stream<String> own =
                Stream.of("--runtime=threads", "--input=rows.csv", "--label=y", "--loss=squaredError", "--model=m");
        atoll.job("bgd", Stream.concat(own, Stream.of(options)).toArray()).succeeds();
        Run run = atoll.run("predict", "--model=m", "--input=new.csv").succeeds();
        assertThat(run.err()).contains("levels that training never saw (1 in \"shop\")");
        return run.out().lines().mapToDouble(Double::parseDouble).toArray();
    }

    @Test
    void thereIsAnInterceptAndAUnitDoesNotDecideTheFit() {
        assertThat(predictionsAfter()).containsExactly(new double[] {100, 110}, within(0.01));
        assertThat(atoll.run("predict", "--model=m", "--input=new.csv", "--strict")
                        .exits(2)
                        .err())
                .contains("line 3", "--strict");
    }

    @Test
    void aPenaltyThatIsNamedHoldsASmallColumnDown() {
        double[] predictions = predictionsAfter("--lambda=1e-4", "--no-intercept");
        assertThat(predictions[1] - predictions[0]).isLessThan(1);
        assertThat(atoll.folder().resolve("m")).content().contains("\"intercept\": [0]");
    }
}
