package org.atoll.driver.elastic;

import static org.assertj.core.api.Assertions.assertThat;
import static org.atoll.driver.elastic.ElasticProgram.LIMIT;
import static org.atoll.driver.elastic.ElasticProgram.answer;
import static org.atoll.driver.elastic.ElasticProgram.job;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.atoll.driver.Job;
import org.atoll.driver.JobResult;
import org.atoll.driver.TestJob;
import org.atoll.driver.elastic.Descents.Correct;
import org.atoll.driver.elastic.Descents.Mistake;
import org.atoll.operators.Op;
import org.atoll.parameters.CheckpointDirectory;
import org.atoll.tasks.Shard;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code TestJob.verify} finds what a recovery would lose, with no fault of the test's own. */
class VerifyTest {
    private static String input;

    @BeforeAll
    static void writeInput(@TempDir Path folder) throws IOException {
        input = Descents.input(folder);
    }

    private static String failureOf(Job job) throws Exception {
        JobResult result = TestJob.verify(job, LIMIT);
        assertThat(result.exitStatus()).as(result.message()).isEqualTo(1);
        return result.message();
    }

    @ParameterizedTest
    @EnumSource
    void findsEachMistake(Mistake mistake) throws Exception {
        assertThat(failureOf(job(3, mistake.with((step, task) -> {})).input(input)))
                .containsPattern("step \\d+ of the run at Descents.java:\\d+");
    }

    @ParameterizedTest
    @EnumSource
    void passesEachCorrectProgram(Correct program) throws Exception {
        answer(TestJob.verify(job(3, program.with((step, task) -> {})).input(input), LIMIT));
    }

    @Test
    void passesAProgramWhoseRoundingErrorsGrow() throws Exception {
        Job job = job(3, task -> {
            double[] x = {0.3};
            task.elastic.keep(x);
            task.elastic.run(step -> {
                double[] part = {0};
                for (Shard shard : task.shards.current()) {
                    shard.read((offset, line) -> part[0] += x[0] / ElasticProgram.ROWS);
                }
                task.group.allReduce(part, Op.SUM);
                x[0] = 3.9 * part[0] * (1 - part[0]);
                return step < 199;
            });
            return x[0];
        });
        answer(TestJob.verify(job.input(input), LIMIT));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3})
    void everyRunHasALossASmallerGroupAndANewcomer(int workers) throws Exception {
        Set<String> seen = ConcurrentHashMap.newKeySet();
        Job job = job(workers, task -> {
            for (int run = 0; run < 2; run++) {
                int number = run;
                task.elastic.run(step -> {
                    seen.add("run " + number + " on " + task.group.size());
                    seen.add("run " + number + " with attempt " + task.job.attempt());
                    return step < 3 * number;
                });
            }
            return "done";
        });
        assertThat(answer(TestJob.verify(job, LIMIT))).isEqualTo("done");
        int smaller = Math.max(workers, 2) - 1;
        assertThat(seen)
                .contains("run 0 on " + smaller, "run 0 with attempt 2", "run 1 on " + smaller, "run 1 with attempt 3");
    }

    @Test
    void findsARunOfOneStepThatDependsOnTheMembers() throws Exception {
        String message = failureOf(job(3, task -> {
            int[] count = {0};
            task.elastic.keep(count);
            task.elastic.run(step -> {
                count[0] = 1;
                task.group.allReduce(count, Op.SUM);
                return false;
            });
            return count[0];
        }));
        assertThat(message).contains("part at step 0", "the int[1] kept at VerifyTest.java:");
    }

    /** No repeated step uses the variable, so the check of a recovery cannot see it. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void findsAVariableThatIsOnlyReadAfterTheSteps(boolean printed) throws Exception {
        String message = failureOf(job(2, task -> {
            long[] steps = {0};
            task.elastic.run(step -> ++steps[0] > 0 && step < 9);
            if (printed) {
                task.elastic.once(() -> task.reporter.out(steps[0] + " steps"));
            }
            return steps[0] + " steps";
        }));
        assertThat(message)
                .contains(printed ? "in the call of once" : "in what rank 0 returns", "the calm job gave \"10 steps\"");
    }

    @Test
    void aMasterIsNotTheOneThatIsLost() throws Exception {
        Job job = job(2, Correct.SUMS.with((step, task) -> {})).master(ElasticProgram.class);
        answer(TestJob.verify(job.input(input), LIMIT));
    }

    @Test
    void refusesWhatItCannotTest(@TempDir Path saved) throws Exception {
        JobResult noCalls = TestJob.verify(job(2, task -> "done"), LIMIT);
        assertThat(noCalls.exitStatus()).isEqualTo(2);
        assertThat(noCalls.message()).contains("nothing to verify");

        JobResult resumes = TestJob.verify(job(2, task -> "done").set(CheckpointDirectory.class, "" + saved), LIMIT);
        assertThat(resumes.exitStatus()).isEqualTo(2);
        assertThat(resumes.message()).contains("--checkpoint");
    }
}
