package org.atoll.it.bgd;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.atoll.it.harness.Atoll;
import org.atoll.it.harness.Run;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code --lambda auto}, {@code --fold-by} and {@code --holdout} on the command line. */
class PenaltySearchIT {
    @RegisterExtension
    final Atoll atoll = new Atoll();

    /** The label has no noise, so the weakest penalty is the best. */
    @BeforeEach
    void writeTables() throws IOException {
        String rows = IntStream.range(0, 40)
                .mapToObj(i -> "c" + i % 8 + "," + i + "," + 2 * i)
                .collect(Collectors.joining("\n", "customer,x,y\n", "\n"));
        Files.writeString(atoll.folder().resolve("rows.csv"), rows);
        Files.writeString(atoll.folder().resolve("new.csv"), "x,y\n1,2\n");
    }

    private Run bgd(String options) {
        String all = "--json --runtime=threads --input=rows.csv --loss=squaredError " + options;
        return atoll.job("bgd", (Object[]) all.split(" "));
    }

    @Test
    void anAutomaticPathSaysThatItsBestIsAtTheEdge() {
        Run run = bgd("--label=y --lambda=auto --fold-by=customer --id=customer --test=new.csv")
                .succeeds();

        assertThat(run.json().get("features").asInt()).isEqualTo(1);
        assertThat(run.json().get("path").size()).isBetween(10, 25);
        assertThat(run.json().get("at_edge").asBoolean()).isTrue();
        assertThat(run.json().get("constant_loss").asDouble()).isGreaterThan(100);
        assertThat(run.err()).contains("is at the edge of those that were tried");
    }

    @Test
    void aShareMeasuresOnePenalty() {
        Run run = bgd("--label=y --ignore=customer --holdout=0.25").succeeds();

        assertThat(run.err()).contains("Holding out 25.0% of the rows");
        assertThat(run.json().get("path").size()).isEqualTo(1);
        assertThat(run.json().get("at_edge").asBoolean()).isFalse();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --lambda=auto,1                  | or auto alone
            --holdout=20                     | --holdout must be above 0 and below 1
            --holdout=0.2 --folds=3          | only one of --holdout
            --fold-by=customer --folds=3     | LIBSVM rows have none
            --label=y --fold-by=customer     | --fold-by needs --folds
            --label=y --fold-by=y --folds=3  | is named twice
            """)
    void optionsThatDoNotFitAreRefused(String options, String message) {
        assertThat(bgd(options).exits(2).err()).contains(message);
    }
}
