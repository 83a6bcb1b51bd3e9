package org.atoll.trainer.training;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.atoll.trainer.passes.Loss;
import org.atoll.trainer.training.AwkwardProblem.Flaw;
import org.atoll.trainer.training.AwkwardProblem.Shape;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** "Converged" is true of the model, by an independent solver. {@code -Dconvergence.seeds=N} tries more problems. */
class ConvergencePropertyTest {
    private static final int SEEDS = Integer.getInteger("convergence.seeds", 4);
    private static final double L1 = 0.02;

    @TempDir
    Path folder;

    static Stream<AwkwardProblem> problems() {
        return Arrays.stream(Shape.values())
                .flatMap(shape -> Arrays.stream(Flaw.values())
                        .flatMap(flaw ->
                                IntStream.range(0, SEEDS).mapToObj(seed -> AwkwardProblem.of(shape, flaw, seed))));
    }

    @ParameterizedTest
    @MethodSource("problems")
    void trainingReachesTheOptimum(AwkwardProblem problem) throws Exception {
        ReferenceSolver reference = new ReferenceSolver(problem);
        double optimum = reference.optimum();
        Settings settings = problem.settings();

        Trained training = train(problem, settings);
        double reached = reference.objective(training.model());

        assertConverged(problem, training);
        assertThat(reached).as("%s", problem).isBetween(optimum * (1 - 1e-12), optimum * (1 + 1e-6));
        assertThat(training.objective()).as("%s", problem).isCloseTo(reached, withinPercentage(1e-10));
        if (problem.logistic()) {
            // Each of two classes gets half of a weight, and so the two pay half of its penalty.
            Trained softmax = train(
                    problem,
                    InMemory.settings(Loss.SOFTMAX, problem.intercept(), Method.NEWTON, 1000)
                            .withPenalties(2 * problem.lambda(), 0));
            assertConverged(problem, softmax);
            assertThat(softmax.objective()).as("%s", problem).isBetween(optimum * (1 - 1e-12), optimum * (1 + 1e-6));
        }
    }

    /** The reference has no L1 penalty, but any other model bounds the optimum from above. */
    @ParameterizedTest
    @MethodSource("problems")
    void trainingConvergesUnderAnL1Penalty(AwkwardProblem problem) throws Exception {
        ReferenceSolver reference = new ReferenceSolver(problem);
        ToDoubleFunction<Trained> objective = trained -> reference.objective(trained.model())
                + L1 * Arrays.stream(trained.model().weights()).map(Math::abs).sum();

        Trained training = train(problem, problem.settings().withPenalties(problem.lambda(), L1));
        Trained nearby = train(problem, problem.settings().withPenalties(problem.lambda(), L1 * 1.01));

        assertConverged(problem, training);
        assertThat(training.objective())
                .as("%s", problem)
                .isCloseTo(objective.applyAsDouble(training), withinPercentage(1e-10))
                .isLessThan(objective.applyAsDouble(nearby) * (1 + 1e-6));
    }

    /** Labels of a million with no intercept leave the penalty to choose among exact fits, as in a linear program. */
    @Test
    void trainingConvergesUnderAnL1PenaltyThatIsNextToNothing() throws Exception {
        trainingConvergesUnderAnL1Penalty(AwkwardProblem.of(Shape.WIDE_GAUSSIAN, Flaw.NEARLY_EQUAL, 10));
    }

    private Trained train(AwkwardProblem problem, Settings settings) throws Exception {
        return InMemory.train(problem.write(folder.resolve("rows")), settings, 1, 1);
    }

    private static void assertConverged(AwkwardProblem problem, Trained training) {
        assertThat(training.ending())
                .as(
                        "%s, %s after %d: %s",
                        problem, training.problem().settings().loss(), training.iteration(), training.warning())
                .contains(Training.Ending.CONVERGED);
    }
}
