package org.atoll.trainer.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.IntStream;
import org.atoll.tasks.BadInputException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ModelFileTest {
    private static final String ATOLL =
            "solver_type L2R_LR\nnr_class 2\nlabel 4 2\nnr_feature 3\nbias 1\nw\n0.1\n0\n-2.5E-300\n12.25\n"
                    + "# atoll format 1 index_base 0\n";

    @Test
    void aModelIsWrittenAndReadBackExactly() throws IOException {
        FittedModel model = new FittedModel(
                Solver.L2R_LR,
                List.of("2", "4"),
                new Features.Range(0, 3),
                new double[] {0.1, 0, -2.5e-300},
                new double[] {12.25},
                FittedModel.Origin.UNKNOWN);
        ByteArrayOutputStream out = new ByteArrayOutputStream();

        ModelWriter.write(model, out);

        assertThat(out.toString(StandardCharsets.UTF_8)).isEqualTo(ATOLL);
        assertThat(read(ATOLL)).usingRecursiveComparison().isEqualTo(model);
        assertThat(read("\ufeff" + ATOLL.replace("\n", " \r\n")))
                .usingRecursiveComparison()
                .isEqualTo(model);
    }

    @Test
    void liblinearsBiasScalesItsLastWeight() throws IOException {
        FittedModel model = read("solver_type L2R_L2LOSS_SVR_DUAL\nnr_class 2\nnr_feature 1\nbias 10\nw\n2 \n0.5 \n");

        assertThat(model.classes()).isEmpty();
        assertThat(model.weights()).containsExactly(2);
        assertThat(model.intercepts()).containsExactly(5);
        assertThat(model.features()).isEqualTo(new Features.Range(1, 1));
    }

    @Test
    void aModelThatIsCutShortIsRefused() {
        // Cut just before its last line, it is a whole model of LIBLINEAR's.
        IntStream.range(0, ATOLL.length())
                .filter(length -> length != ATOLL.indexOf('#'))
                .forEach(length -> assertThatThrownBy(() -> read(ATOLL.substring(0, length)))
                        .isInstanceOf(BadInputException.class)
                        .hasMessageContaining("the model file: it is cut short"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            solver_type  | 1 1:0.5               | not in the text format
            L2R_LR       | ONECLASS_SVM          | solver "ONECLASS_SVM"
            nr_class 2   | nr_class 1            | 1 classes
            label 4 2    | label 4 4             | header is damaged
            nr_feature 3 | nr_feature 2000000000 | fewer weights
            nr_feature 3 | nr_feature 2          | "12.25" follows the last weight
            12.25        | nan                   | "nan" where a finite number belongs
            format 1     | format 2              | format version 2
            index_base 0 | index_base 7          | index base is 7
            """)
    void otherFilesAreRefusedWithTheCause(String part, String replacement, String message) {
        assertThatThrownBy(() -> read(ATOLL.replace(part, replacement)))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(message);
    }

    private static FittedModel read(String text) throws IOException {
        return ModelReader.read(new ByteArrayInputStream(text.getBytes(StandardCharsets.UTF_8)), "file");
    }
}
