package org.atoll.driver.elastic;

import static org.assertj.core.api.Assertions.assertThat;
import static org.atoll.driver.elastic.ElasticProgram.answer;
import static org.atoll.driver.elastic.ElasticProgram.job;
import static org.atoll.driver.elastic.ElasticProgram.run;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.atoll.driver.Job;
import org.atoll.driver.JobResult;
import org.atoll.parameters.CheckpointDirectory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A checkpoint resumes only in the program that wrote it, or in one that differs in its limit on steps. */
class CheckpointCheckTest {
    @TempDir
    Path folder;

    private final Set<Long> stepsRun = ConcurrentHashMap.newKeySet();

    /** How the program is laid out. */
    enum Form {
        ONE_RUN,
        /** The last checkpoint is then in a later call than the training. */
        THEN_AN_EVALUATION,
        /** The training's last step then only finds that the limit has been reached. */
        LIMIT_TESTED_FIRST
    }

    private Job training(Form form, double start, double rate, int steps) {
        return job(2, task -> {
            double[] model = {start, 0};
            task.elastic.keep(model);
            task.elastic.run(step -> {
                stepsRun.add(step);
                if (form == Form.LIMIT_TESTED_FIRST && step >= steps) {
                    return false;
                }
                model[0] -= rate * (model[0] - 100);
                return form == Form.LIMIT_TESTED_FIRST || step < steps - 1;
            });
            if (form != Form.ONE_RUN) {
                task.elastic.run(step -> {
                    model[1] = Math.abs(model[0] - 100);
                    return false;
                });
            }
            return Arrays.toString(model);
        });
    }

    private JobResult resume(Job job) throws Exception {
        stepsRun.clear();
        return run(job.set(CheckpointDirectory.class, folder.toString()));
    }

    private static void assertRefused(JobResult result, String... words) {
        assertThat(result.exitStatus()).as(result.message()).isEqualTo(2);
        assertThat(result.message())
                .contains("The checkpoint cannot be resumed")
                .contains(words);
    }

    /** A first pass, a start that is set after it, and then one run for each epoch. */
    private static Job epochs(double start, int count) {
        return job(2, task -> {
            double[] model = {0};
            task.elastic.keep(model);
            task.elastic.run(step -> false);
            model[0] = start;
            for (int epoch = 0; epoch < count; epoch++) {
                task.elastic.run(step -> ++model[0] > 0 && step < 3);
            }
            return model[0];
        });
    }

    @Test
    void moreRunsGoOnButFewerOrAnotherStartBetweenThemAreRefused() throws Exception {
        assertThat(answer(resume(epochs(1, 3)))).isEqualTo("13.0");

        assertRefused(resume(epochs(2, 3)), "began the call at CheckpointCheckTest.java:");
        assertRefused(resume(epochs(1, 2)), "had more runs than this one");

        assertThat(answer(resume(epochs(1, 5)))).isEqualTo("21.0");
    }

    @ParameterizedTest
    @EnumSource
    void aHigherLimitGoesOn(Form form) throws Exception {
        String fresh = answer(run(training(form, 0, 0.1, 20)));
        answer(resume(training(form, 0, 0.1, 10)));

        assertThat(answer(resume(training(form, 0, 0.1, 20)))).isEqualTo(fresh);
        assertThat(stepsRun).allMatch(step -> step >= 8);

        assertThat(answer(resume(training(form, 0, 0.1, 20)))).isEqualTo(fresh);
        assertThat(stepsRun).allMatch(step -> step >= 18);
    }

    @ParameterizedTest
    @EnumSource
    void anotherRateOrStartOrALowerLimitIsRefused(Form form) throws Exception {
        String first = answer(resume(training(form, 0, 0.1, 10)));

        assertRefused(resume(training(form, 0, 0.2, 10)), "the double[2] kept at CheckpointCheckTest.java:");
        assertRefused(resume(training(form, 0, 0.2, 20)), "does not give what it gave then");
        assertRefused(resume(training(form, 1, 0.1, 10)), "with other values in the double[2] kept at");
        assertRefused(resume(training(form, 0, 0.1, 5)), "step ");

        assertThat(answer(resume(training(form, 0, 0.1, 10)))).isEqualTo(first);
    }
}
