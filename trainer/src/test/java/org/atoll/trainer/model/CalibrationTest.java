package org.atoll.trainer.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CalibrationTest {
    @ParameterizedTest
    @ValueSource(doubles = {-0.5, 0, 1e9})
    void manyRowsFallIntoTenthsWhereverTheyLie(double offset) {
        int rows = 100_000;
        Calibration calibration = new Calibration();
        for (int row = 0; row < rows; row++) {
            double predicted = offset + (double) row / rows;
            calibration.add(predicted, predicted + (row % 2 == 0 ? 4 : -3), 1);
        }

        List<Calibration.Bin> bins = calibration.bins();
        assertThat(bins).hasSize(10);
        for (int tenth = 0; tenth < 10; tenth++) {
            Calibration.Bin bin = bins.get(tenth);
            assertThat(bin.weight()).isCloseTo(rows / 10.0, within(rows / 100.0));
            assertThat(bin.predicted() - offset).isCloseTo(tenth / 10.0 + 0.05, within(0.01));
            assertThat(bin.actual() - bin.predicted()).isCloseTo(0.5, within(0.01));
            assertThat(bin.rmse()).isCloseTo(Math.sqrt(12.5), within(0.01));
        }
    }

    @Test
    void equalPredictionsStayTogetherAndWeightsCountAsCopies() {
        Calibration calibration = new Calibration();
        calibration.add(0.5, 1, 3);
        calibration.add(0.25, 0, 2);
        calibration.add(0.5, 0, 1);

        assertThat(calibration.bins())
                .containsExactly(new Calibration.Bin(0.25, 0, 0.25, 2), new Calibration.Bin(0.5, 0.75, 0.5, 4));
    }
}
