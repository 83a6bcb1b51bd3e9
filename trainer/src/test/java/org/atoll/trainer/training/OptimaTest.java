package org.atoll.trainer.training;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.OptionalInt;
import org.atoll.trainer.harness.Needs;
import org.atoll.trainer.passes.Loss;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Training on public data sets, against optima that Newton's method found. */
class OptimaTest {
    private static final double PERCENT = 1e-4;

    @ParameterizedTest
    @CsvSource(textBlock = """
            heart_scale,        logLoss,         false, 0.352520937013
            heart_scale,        logLoss,         true,  0.33324688809
            heart_scale,        weightedLogLoss, false, 0.360483136182
            a9a,                logLoss,         false, 0.324506924714
            a9a,                logLoss,         true,  0.324413044112
            a9a,                weightedLogLoss, false, 0.385482556071
            agaricus.txt.train, logLoss,         false, 0.0114521865766
            agaricus.txt.train, logLoss,         true,  0.0114490695332
            agaricus.txt.train, weightedLogLoss, false, 0.0114558894303
            reuters_train.dat,  logLoss,         false, 0.1575040941
            reuters_train.dat,  logLoss,         true,  0.156781213948
            reuters_train.dat,  weightedLogLoss, false, 0.1575040941
            svmguide1,          logLoss,         false, 0.323075911091
            svmguide1,          logLoss,         true,  0.124980458985
            svmguide1,          weightedLogLoss, false, 0.381252918231
            breast-cancer,      logLoss,         false, 0.143243615119
            breast-cancer,      logLoss,         true,  0.0753779698285
            breast-cancer,      weightedLogLoss, false, 0.134816909871
            housing_scale,      squaredError,    false, 24.3000490876
            housing_scale,      squaredError,    true,  21.9123362601
            """)
    void theDefaultsReachTheOptimum(String file, String loss, boolean intercept, double optimum) throws Exception {
        Settings settings = InMemory.settings(Loss.named(loss), intercept, Method.NEWTON, 1000);

        Trained training = InMemory.train(Needs.data(file), settings, 2, 1);

        assertThat(training.ending()).contains(Training.Ending.CONVERGED);
        assertThat(training.objective()).isCloseTo(optimum, withinPercentage(PERCENT));
    }

    @Test
    void steepestDescentTakesTheStepsOfReefsExample() throws Exception {
        double[] reef = {
            0.69314718,
            0.43707599,
            0.38292905,
            0.37132098,
            0.36288757,
            0.36031638,
            0.35809518,
            0.35701156,
            0.35601109,
            0.35549943
        };
        for (int iterations = 0; iterations < reef.length; iterations++) {
            Settings settings = InMemory.settings(Loss.LOGISTIC, false, Method.GD, iterations);

            Trained training = InMemory.train(Needs.data("heart_scale"), settings, 2, 1);

            assertThat(training.objective()).isCloseTo(reef[iterations], withinPercentage(PERCENT));
            assertThat(training.ending()).contains(Training.Ending.OUT_OF_ITERATIONS);
        }
    }

    @Test
    void steepestDescentSaysWhenItIsStuck() throws Exception {
        Settings settings = InMemory.settings(Loss.LOGISTIC, false, Method.GD, 1000);

        assertThat(InMemory.train(Needs.data("breast-cancer"), settings, 1, 1).ending())
                .contains(Training.Ending.STALLED);
    }

    @ParameterizedTest
    @EnumSource
    void withoutEpsTrainingEndsWhereRoundingDoes(Method method) throws Exception {
        Settings settings = new Settings(
                Loss.LOGISTIC, 1e-4, false, method, 10_000, 0, OptionalInt.empty(), OptionalInt.empty(), 0, 0);

        Trained training = InMemory.train(Needs.data("heart_scale"), settings, 1, 1);

        assertThat(training.ending()).contains(Training.Ending.CONVERGED);
        assertThat(training.objective()).isCloseTo(0.352520937013, withinPercentage(1e-9));
    }
}
