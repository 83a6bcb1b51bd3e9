package org.atoll.driver.elastic;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.atoll.driver.elastic.ElasticProgram.LIMIT;
import static org.atoll.driver.elastic.ElasticProgram.answer;
import static org.atoll.driver.elastic.ElasticProgram.job;
import static org.atoll.driver.elastic.ElasticProgram.run;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.atoll.driver.JobEvent;
import org.atoll.driver.JobResult;
import org.atoll.driver.TestJob;
import org.atoll.driver.elastic.Descents.Correct;
import org.atoll.driver.elastic.Descents.Fault;
import org.atoll.driver.elastic.Descents.Mistake;
import org.atoll.parameters.MaxAttempts;
import org.atoll.tasks.InjectedFailure;
import org.atoll.tasks.JobInfo;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** A loss never changes an answer: a correct program heals in place, and any other starts again. */
class RecoveryCheckTest {
    private static final String VICTIM = JobInfo.slave(1);
    private static final Map<Enum<?>, String> CALM_ANSWERS = new HashMap<>();

    private static String input;

    @BeforeAll
    static void writeInput(@TempDir Path folder) throws IOException {
        input = Descents.input(folder);
    }

    private static String calmAnswer(Enum<?> name, Function<Fault, ElasticProgram.Body> program) throws Exception {
        if (!CALM_ANSWERS.containsKey(name)) {
            CALM_ANSWERS.put(
                    name, answer(run(job(3, program.apply((step, task) -> {})).input(input))));
        }
        return CALM_ANSWERS.get(name);
    }

    /** The survivors are slow, which leaves the replacement time to join them. */
    private static Fault lossAfter(long when) {
        AtomicBoolean struck = new AtomicBoolean();
        return (step, task) -> {
            if (step == when && task.job.task().equals(VICTIM) && !struck.getAndSet(true)) {
                throw new IOException("a passing fault");
            } else if (task.group.size() < 3) {
                Thread.sleep(50);
            }
        };
    }

    private static Stream<Arguments> atSteps(Enum<?>[] programs, long... steps) {
        return Stream.of(programs).flatMap(each -> LongStream.of(steps).mapToObj(step -> Arguments.of(each, step)));
    }

    static Stream<Arguments> mistakes() {
        return atSteps(Mistake.values(), 0, 6, Descents.STEPS - 1);
    }

    static Stream<Arguments> correctPrograms() {
        return Stream.concat(
                atSteps(Correct.values(), 6, Descents.STEPS - 1), Stream.of(Arguments.of(Correct.KEEPS_LATER, 0)));
    }

    @ParameterizedTest
    @MethodSource("mistakes")
    void aProgramWithUnknownStateStillGivesItsCalmAnswer(Mistake mistake, long step) throws Exception {
        String calm = calmAnswer(mistake, mistake::with);
        assertThat(answer(run(job(3, mistake.with(lossAfter(step))).input(input))))
                .isEqualTo(calm);
    }

    @ParameterizedTest
    @MethodSource("correctPrograms")
    void aCorrectProgramHealsInPlace(Correct program, long step) throws Exception {
        double calm = Double.parseDouble(calmAnswer(program, program::with));
        try (TestJob job = TestJob.start(job(3, program.with(lossAfter(step))).input(input))) {
            double percent = switch (program) {
                case PLAIN_FLOATS_IN_AN_OBJECT -> 1e-3;
                case PLAIN_DOUBLES, AT_THE_OPTIMUM, SUMS_OF_SUBTOTALS -> 1e-11;
                default -> 0;
            };
            assertThat(Double.parseDouble(answer(job.await(LIMIT)))).isCloseTo(calm, withinPercentage(percent));
            assertThat(job.events(JobEvent.TaskFailed.class)).hasSize(1);
            assertThat(job.events(JobEvent.Warning.class)).isEmpty();
            assertThat(job.events(JobEvent.TaskRunning.class))
                    .allMatch(
                            running -> running.attempt() == 1 || running.task().equals(VICTIM));
        }
    }

    @Test
    void aFailedCheckNamesTheStepTheItemAndItsLineAndCostsAnAttempt() throws Exception {
        try (TestJob job =
                TestJob.start(job(3, Mistake.MOMENTUM.with(lossAfter(6))).input(input))) {
            answer(job.await(LIMIT));
            assertThat(job.events(JobEvent.Warning.class).get(0).message())
                    .containsPattern("step 5 of the run at Descents.java:\\d+ was run again")
                    .containsPattern("the double\\[1] kept at Descents.java:\\d+ differs")
                    .contains("momentum", "starts again from the top");
            assertThat(job.events(JobEvent.TaskFailed.class))
                    .extracting(JobEvent.TaskFailed::task)
                    .containsExactly(VICTIM, JobInfo.slave(0));
        }
    }

    @Test
    void aJobWhoseChecksKeepFailingFails() throws Exception {
        Fault always = (step, task) -> {
            if (step == 6 && task.job.task().equals(VICTIM)) {
                throw new InjectedFailure("again");
            }
        };
        JobResult result =
                run(job(3, Mistake.MOMENTUM.with(always)).input(input).set(MaxAttempts.class, 2));
        assertThat(result.exitStatus()).isEqualTo(1);
        assertThat(result.message()).contains("failed 2 times", "state that Elastic does not know of");
    }

    @Test
    void aNewcomerThatTakesAnotherBranchMakesTheJobStartAgain() throws Exception {
        Fault loss = lossAfter(6);
        String answer = answer(run(job(3, task -> {
            long[] count = {0};
            boolean[] isGood = {false};
            task.elastic.keep(count);
            task.elastic.run(step -> !(isGood[0] = true));
            if (isGood[0]) {
                task.elastic.run(step -> {
                    count[0]++;
                    loss.after(step, task);
                    return step < 9 || task.group.size() < 3;
                });
            }
            return isGood[0];
        })));
        assertThat(answer).isEqualTo("true");
    }

    @Test
    void theOnlyWorkerStartsAgainWithoutTheDataThatItChanged() throws Exception {
        Mistake mistake = Mistake.SHARDS_CHANGED_IN_PLACE;
        String calm = calmAnswer(mistake, mistake::with);
        Fault loss = (step, task) -> {
            if (step == 6 && task.job.attempt() == 1) {
                throw new IOException("a passing fault");
            }
        };
        assertThat(answer(run(job(1, mistake.with(loss)).input(input)))).isEqualTo(calm);
    }

    @Test
    void aProgramThatSaysThatItDependsOnItsMembersIsNotChecked() throws Exception {
        Fault loss = lossAfter(2);
        try (TestJob job = TestJob.start(job(3, task -> {
            int[] latestSize = {0};
            task.elastic.declareNondeterministic();
            task.elastic.keep(latestSize);
            task.elastic.run(step -> {
                latestSize[0] = task.group.size();
                loss.after(step, task);
                return step < 4;
            });
            return "done";
        }))) {
            answer(job.await(LIMIT));
            assertThat(job.events(JobEvent.TaskFailed.class)).hasSize(1);
            assertThat(job.events(JobEvent.Warning.class)).isEmpty();
        }
    }

    @Test
    void aStepThatIsRepeatedForTheCheckReportsNothing() throws Exception {
        Fault loss = lossAfter(2);
        try (TestJob job = TestJob.start(job(3, task -> {
            long[] count = {0};
            task.elastic.keep(count);
            task.elastic.run(step -> {
                count[0]++;
                // Otherwise the loss may cut the vote on the last step short, and that step is rightly done again.
                task.group.barrier();
                loss.after(step, task);
                task.group.barrier();
                if (task.group.rank() == 0) {
                    task.reporter.out("step " + step);
                }
                task.group.barrier();
                return step < 4;
            });
            return count[0];
        }))) {
            assertThat(answer(job.await(LIMIT))).isEqualTo("5");
            List<String> lines = job.events(JobEvent.Output.class).stream()
                    .map(JobEvent.Output::line)
                    .toList();
            assertThat(lines).containsExactly("step 0", "step 1", "step 2", "step 3", "step 4");
        }
    }
}
