package org.atoll.trainer.training;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.atoll.trainer.training.AwkwardProblem.Flaw;
import org.atoll.trainer.training.AwkwardProblem.Shape;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** "Converged" is true of the model, by an independent solver. {@code -Dconvergence.seeds=N} tries more problems. */
class ConvergencePropertyTest {
    private static final int SEEDS = Integer.getInteger("convergence.seeds", 4);

    @TempDir
    Path folder;

    static Stream<AwkwardProblem> narrow() {
        return Stream.concat(problems(Shape.SHORT_ROWS, Flaw.values()), problems(Shape.LONG_ROWS, Flaw.values()));
    }

    static Stream<AwkwardProblem> wideAndHarmless() {
        return problems(Shape.WIDE, Flaw.NONE);
    }

    static Stream<AwkwardProblem> wideAndFlawed() {
        return problems(Shape.WIDE, EnumSet.complementOf(EnumSet.of(Flaw.NONE)).toArray(Flaw[]::new));
    }

    @ParameterizedTest
    @MethodSource({"narrow", "wideAndHarmless"})
    void trainingReachesTheOptimum(AwkwardProblem problem) throws Exception {
        assertConverged(problem, train(problem));
    }

    @ParameterizedTest
    @MethodSource("wideAndFlawed")
    void trainingReachesTheOptimumOrNamesTheFlawedColumn(AwkwardProblem problem) throws Exception {
        Trained training = train(problem);

        if (training.warning().isPresent()) {
            // A run that is merely slow need name no column, but none may name a harmless one.
            assertThat(training.warning().get())
                    .as("%s", problem)
                    .containsPattern("feature [23]:|Raise that for a better model.$");
        } else {
            assertConverged(problem, training);
        }
    }

    private Trained train(AwkwardProblem problem) throws Exception {
        return InMemory.train(problem.write(folder.resolve("rows")), problem.settings(), 1, 1);
    }

    private static void assertConverged(AwkwardProblem problem, Trained training) {
        ReferenceSolver reference = new ReferenceSolver(problem);
        double reached = reference.objective(training.model());
        double optimum = reference.optimum();
        assertThat(training.ending())
                .as("%s: %s for %s after %d", problem, reached, optimum, training.iteration())
                .contains(Training.Ending.CONVERGED);
        assertThat(reached).as("%s", problem).isBetween(optimum * (1 - 1e-12), optimum * (1 + 1e-6));
        assertThat(training.objective()).as("%s", problem).isCloseTo(reached, withinPercentage(1e-10));
    }

    private static Stream<AwkwardProblem> problems(Shape shape, Flaw... flaws) {
        return Arrays.stream(flaws)
                .flatMap(flaw -> IntStream.range(0, SEEDS).mapToObj(seed -> AwkwardProblem.of(shape, flaw, seed)));
    }
}
