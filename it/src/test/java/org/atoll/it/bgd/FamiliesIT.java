package org.atoll.it.bgd;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.atoll.it.harness.Atoll;
import org.atoll.it.harness.Run;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Poisson, gamma and Tweedie regressions, from the command line. */
class FamiliesIT {
    @RegisterExtension
    final Atoll atoll = new Atoll();

    @Test
    void aSearchWithAnOffsetIsTestedReportedAndScoredAlikeByAJob() throws IOException {
        Files.createDirectory(atoll.folder().resolve("parts"));
        for (int part = 0; part < 2; part++) {
            StringBuilder rows = new StringBuilder("plan,log_years,cost\n");
            for (int row = 40 * part; row < 40 * part + 40; row++) {
                rows.append(
                        "abc".charAt(row % 3) + "," + row / 40.0 + "," + row % 4 * (1 + row % 3) * (1 + part) + "\n");
            }
            Files.writeString(atoll.folder().resolve("parts/" + part + ".csv"), rows);
        }
        Run run = job("bgd --input=parts --test=parts --label=cost --loss=tweedie --power=1.3 --offset=log_years"
                        + " --lambda=0.001,0.0003 --folds=2 --model=model")
                .succeeds();
        JsonNode test = run.json().get("test");

        assertThat(run.json().get("converged").asBoolean()).isTrue();
        assertThat(run.err()).containsPattern("iteration .*  Fit 2 of 5: lambda 0.0003, fold 1\n");
        assertThat(run.jobFolder().resolve("report.html"))
                .content()
                .contains("--loss tweedie --power 1.3 --offset log_years", "Deviance explained", "Residuals");
        JsonNode scored = job("predict --model=model --input=parts --workers=2 --output=scored")
                .succeeds()
                .json();
        for (String figure : List.of("/mean_deviance", "/deviance_explained", "/baseline/mean_deviance")) {
            assertThat(scored.at(figure).asDouble())
                    .as(figure)
                    .isPositive()
                    .isCloseTo(test.at(figure).asDouble(), within(1e-12));
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --label=y --loss=tweedie --power=2.5     | --power must be from 1 (Poisson) to 2 (gamma), not 2.5
            --label=y --loss=poisson --power=1       | --power is only for --loss tweedie
            --label=y --loss=softmax --offset=o      | --loss softmax has one for each class
            --loss=poisson --offset=o                | LIBSVM rows have none
            --label=y --loss=gamma --test=test.csv   | test.csv, line 3, column 3 "y", "0": --loss gamma needs
            --label=y --offset=o --test=test.csv     | test.csv, line 2, column 2 "o", "": a row's --offset
            """)
    void whatCannotBeFittedOrTestedIsRefusedBeforeTraining(String options, String message) throws IOException {
        Files.writeString(atoll.folder().resolve("rows.csv"), "x,o,y\n1,0,1\n2,1,2\n");
        Files.writeString(atoll.folder().resolve("test.csv"), "x,o,y\n1,,1\n2,1,0\n");

        assertThat(job("bgd --input=rows.csv " + options).exits(2).err())
                .contains(message)
                .doesNotContain("Training on");
    }

    private Run job(String line) {
        List<String> words = List.of((line + " --runtime=threads --json").split(" +", -1));
        return atoll.job(words.get(0), words.subList(1, words.size()).toArray());
    }
}
