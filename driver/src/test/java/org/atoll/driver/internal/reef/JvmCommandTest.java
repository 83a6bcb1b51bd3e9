package org.atoll.driver.internal.reef;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.atoll.driver.internal.runtime.local.JobProcesses;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JvmCommandTest {
    private static final String DRIVER_HEAP = "-Xmx768m";

    private static List<String> evaluatorOfDriverWith(String option) {
        return new JvmCommand("java", "", List.of(), List.of()).evaluator(1024, "", List.of(option, DRIVER_HEAP));
    }

    @ParameterizedTest
    @ValueSource(strings = {"-XX:+UseG1GC", "-XX:+UseParallelGC", "+UseZGC", "-XX:-UseSerialGC", "-XX:+AggressiveHeap"})
    void theUsersCollectorIsTheOnlyOneAndHasSafepointsInLoops(String option) {
        assertThat(evaluatorOfDriverWith(option))
                .noneMatch(word -> word.endsWith("GC"))
                .contains("-XX:+UseCountedLoopSafepoints");
    }

    @Test
    void anOptionThatOnlyLooksLikeACollectorChangesNothing() {
        assertThat(evaluatorOfDriverWith("-XX:+UseMaximumCompactionOnSystemGC"))
                .contains("-XX:+UseSerialGC", "-Xms768m");
    }

    @ParameterizedTest
    @ValueSource(strings = {"-Xmx256m", "-XX:MaxHeapSize=256m"})
    void theInitialHeapNeverExceedsTheUsersMaximum(String option) {
        assertThat(evaluatorOfDriverWith(option))
                .filteredOn(word -> word.startsWith("-Xms"))
                .containsExactly("-Xms0");
    }

    @Test
    void aTasksOwnOptionsReachItAloneAndWin() {
        JvmCommand command = new JvmCommand(
                "java",
                "",
                List.of("-Da=1"),
                Map.of("one", List.of("-Da=3", "-XX:+UseG1GC", "-Xmx64m"), JvmCommand.EVERY_TASK, List.of("-Da=2")),
                List.of());

        assertThat(command.forTask("one", List.of()).evaluator(1024, "", List.of(DRIVER_HEAP)))
                .containsSubsequence("-Da=1", "-Da=2", "-Da=3")
                .doesNotContain("-XX:+UseSerialGC", "-Xms768m");
        assertThat(command.forTask("other", List.of()).evaluator(1024, "", List.of(DRIVER_HEAP)))
                .contains("-Da=2", "-XX:+UseSerialGC")
                .doesNotContain("-Da=3");
        assertThat(command.driver(1024, "")).contains("-Da=1").doesNotContain("-Da=2", "-Da=3");
    }

    @Test
    void aHeapStartsAtWhatItsTaskIsExpectedToNeedAndThatChoosesTheCollector() {
        Map<String, List<String>> expected = Map.of(
                JvmCommand.EVERY_TASK,
                List.of(JvmCommand.expectedHeap(6000)),
                "master",
                List.of(JvmCommand.expectedHeap(192)));
        JvmCommand command = new JvmCommand("java", "", List.of(), expected, List.of());

        assertThat(command.forTask("master", List.of()).evaluator(16_384, "", List.of(DRIVER_HEAP)))
                .contains("-Xmx15168m", "-Xms192m", "-XX:+UseSerialGC", "-XX:NewSize=48m")
                .doesNotContain("-XX:+UseTransparentHugePages");
        assertThat(command.forTask("slave", List.of()).evaluator(16_384, "", List.of(DRIVER_HEAP)))
                .contains("-Xmx15168m", "-Xms6000m")
                .doesNotContain("-XX:+UseSerialGC");
        assertThat(command.forTask("slave", List.of()).evaluator(1024, "", List.of(DRIVER_HEAP)))
                .contains("-Xmx768m", "-Xms768m");
    }

    @Test
    void theMarksAreInThePartOfTheCommandThatJavaReads() {
        List<String> command = new JvmCommand("java", "", List.of(JobProcesses.mark("one")), List.of())
                .forTask("slave", List.of("-Datoll.evaluator=two"))
                .evaluator(4096, "", List.of(DRIVER_HEAP));

        assertThat(String.join(" ", command).substring(0, 4096))
                .contains(" -Datoll.job=one ", " -Datoll.task=slave ", " -Datoll.evaluator=two ");
    }

    @Test
    void aHeapLimitHoldsForEvaluatorsAlone() {
        JvmCommand command = new JvmCommand("java", "", List.of(JvmCommand.evaluatorHeapLimit(96)), List.of());

        assertThat(command.evaluator(4096, "", List.of(DRIVER_HEAP))).contains("-Xmx96m", "-Xms96m");
        assertThat(command.driver(1024, "")).contains(DRIVER_HEAP);
    }
}
