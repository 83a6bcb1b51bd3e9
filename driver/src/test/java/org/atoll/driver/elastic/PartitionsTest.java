package org.atoll.driver.elastic;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.atoll.driver.elastic.ElasticProgram.LIMIT;
import static org.atoll.driver.elastic.ElasticProgram.answer;
import static org.atoll.driver.elastic.ElasticProgram.run;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.atoll.core.internal.group.StrictGroup;
import org.atoll.driver.Job;
import org.atoll.driver.JobEvent;
import org.atoll.driver.JobResult;
import org.atoll.driver.TestJob;
import org.atoll.operators.KeyedSums;
import org.atoll.operators.Op;
import org.atoll.operators.Partitions;
import org.atoll.operators.Sums;
import org.atoll.parameters.CheckpointDirectory;
import org.atoll.parameters.MaxAttempts;
import org.atoll.tasks.InjectedFailure;
import org.atoll.tasks.JobInfo;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Programs with partitions: their forms, their mistakes, and the check of their recovery. */
class PartitionsTest {
    private static final int STEPS = 200;
    private static final int COUNT = 7;

    @TempDir
    Path folder;

    private List<String> warnings = List.of();

    private record Cell(String name, double value) {}

    private interface Update {
        void apply(ElasticProgram task, Partitions<double[]> parts, long step);
    }

    /** Returns a job that sums its partitions at the end. Its second slave fails half-way, if it has one. */
    private static Job job(int workers, Supplier<Update> updates) {
        return ElasticProgram.job(workers, task -> {
            Update update = updates.get();
            double[] total = new double[1];
            task.elastic.keep(total);
            Partitions<double[]> parts = task.elastic.partitions(COUNT, number -> new double[] {number, 1});
            task.elastic.run(step -> {
                update.apply(task, parts, step);
                failHalfWay(task, step);
                return step + 1 < STEPS;
            });
            task.elastic.run(step -> {
                total[0] = sum(task, parts.mine().values().stream().map(part -> part[0]));
                return false;
            });
            return total[0];
        });
    }

    private static void failHalfWay(ElasticProgram task, long step) {
        if (step == STEPS / 2 && task.isFirstAttemptOf(JobInfo.slave(1))) {
            throw new InjectedFailure("on purpose");
        }
    }

    private static double sum(ElasticProgram task, Stream<Double> terms) {
        Sums sums = new Sums(1);
        terms.forEach(term -> sums.add(0, term));
        task.group.allReduce(sums);
        return sums.get(0);
    }

    private static void passRound(ElasticProgram task, Partitions<double[]> parts, long step) {
        parts.exchange((number, part) -> Map.of((number + 1) % COUNT, part))
                .forEach((number, sent) -> parts.get(number)[0] += Math.sin(sent.get(sent.firstKey())[0] + step));
    }

    private String answerOf(Job job) throws Exception {
        try (TestJob started = TestJob.start(job)) {
            String answer = answer(started.await(LIMIT));
            warnings = started.events(JobEvent.Warning.class).stream()
                    .map(JobEvent.Warning::message)
                    .toList();
            return answer;
        }
    }

    @Test
    void stateBesideThePartitionsFailsTheCheckAndTheAnswerIsStillRight() throws Exception {
        Supplier<Update> withMomentum = () -> {
            Map<Integer, Double> momentum = new HashMap<>();
            return (task, parts, step) ->
                    parts.mine().forEach((number, part) -> part[0] += momentum.merge(number, 0.1, Double::sum));
        };
        String calm = answerOf(job(1, withMomentum));

        assertThat(answerOf(job(3, withMomentum))).isEqualTo(calm);
        assertThat(warnings)
                .anyMatch(warning -> warning.matches("(?s).*partition \\d of the partitions made at Parti.*"));
    }

    @Test
    void theCheckAllowsForTheRoundingOfPlainSums() throws Exception {
        Update normalise = (task, parts, step) -> {
            double[] sum = {
                parts.mine().values().stream()
                        .mapToDouble(part -> Math.exp(part[1] + part[0] / 1e3))
                        .sum()
            };
            task.group.allReduce(sum, Op.SUM);
            parts.mine().forEach((number, part) -> part[0] += (number + 1) / sum[0]);
        };
        double calm = Double.parseDouble(answerOf(job(1, () -> normalise)));

        assertThat(Double.parseDouble(answerOf(job(3, () -> normalise)))).isCloseTo(calm, within(1e-9));
        assertThat(warnings).isEmpty();
    }

    @Test
    void anActionInAStepIsDoneOnceThoughALossGoesBackManySteps() throws Exception {
        Queue<Long> done = new ConcurrentLinkedQueue<>();
        answerOf(ElasticProgram.job(3, task -> {
            Partitions<double[]> parts = task.elastic.partitions(COUNT, number -> new double[100_000]);
            task.elastic.run(step -> {
                parts.mine().values().forEach(part -> part[0]++);
                task.elastic.once(() -> done.add(step));
                failHalfWay(task, step);
                return step + 1 < STEPS;
            });
            return 0;
        }));

        assertThat(done)
                .containsExactlyElementsOf(LongStream.range(0, STEPS).boxed().toList());
    }

    @Test
    void objectsAndAKeptMatrixComeThroughALoss() throws Exception {
        ElasticProgram.Body program = task -> {
            double[][] matrix = {{1, 2}, {3, 4}, {}};
            task.elastic.keep(matrix);
            Partitions<Cell> cells = task.elastic.partitions(
                    COUNT,
                    number -> new Cell("", number),
                    (cell, out) -> {
                        out.writeUTF(cell.name);
                        out.writeDouble(cell.value);
                    },
                    in -> new Cell(in.readUTF(), in.readDouble()));
            task.elastic.run(step -> {
                cells.mine().replaceAll((number, cell) -> new Cell(cell.name + "x", cell.value + matrix[0][1]));
                double[] first = matrix[0];
                matrix[0] = matrix[1];
                matrix[1] = first;
                first[1] = Math.sin(
                        sum(task, cells.mine().values().stream().map(cell -> cell.value + cell.name.length())));
                failHalfWay(task, step);
                return step + 1 < STEPS;
            });
            return Arrays.deepToString(matrix);
        };
        String calm = answerOf(ElasticProgram.job(1, program));

        assertThat(answerOf(ElasticProgram.job(3, program))).isEqualTo(calm);
        assertThat(warnings).isEmpty();
    }

    @Test
    void moreWorkersThanPartitionsAndAFinishedCheckpoint() throws Exception {
        String calm = answerOf(job(1, () -> PartitionsTest::passRound));
        String saved = folder.resolve("saved").toString();

        assertThat(answerOf(job(9, () -> PartitionsTest::passRound).set(CheckpointDirectory.class, saved)))
                .isEqualTo(calm);
        assertThat(answerOf(job(1, () -> PartitionsTest::passRound).set(CheckpointDirectory.class, saved)))
                .isEqualTo(calm);
    }

    @Test
    void stateTravelsWithItsShard() throws Exception {
        String input = ElasticProgram.input(folder);
        ElasticProgram.Body boosting = task -> {
            double[] mean = new double[1];
            task.elastic.keep(mean);
            Partitions<double[]> scores =
                    task.shards.partitions(task.elastic, shard -> new double[ElasticProgram.read(shard).length]);
            task.elastic.run(step -> {
                Sums sums = new Sums(1);
                task.shards.load(double[].class, ElasticProgram::read).forEach((number, rows) -> {
                    double[] own = scores.get(number);
                    Arrays.setAll(own, row -> own[row] + Math.sin(rows[row] + mean[0]));
                    Arrays.stream(own).forEach(score -> sums.add(0, score));
                });
                task.group.allReduce(sums);
                mean[0] = sums.get(0) / ElasticProgram.ROWS;
                failHalfWay(task, step);
                return step + 1 < STEPS;
            });
            return mean[0];
        };
        String calm = answerOf(ElasticProgram.job(1, boosting).input(input));
        String saved = folder.resolve("saved").toString();

        assertThat(answerOf(ElasticProgram.job(3, boosting).input(input).set(CheckpointDirectory.class, saved)))
                .isEqualTo(calm);
        assertThat(warnings).isEmpty();
        JobResult otherCut = run(ElasticProgram.job(7, boosting).input(input).set(CheckpointDirectory.class, saved));
        assertThat(otherCut.exitStatus()).isEqualTo(2);
        assertThat(otherCut.message()).contains("of the shards");
    }

    @Test
    void aSumByKeyHasTheSameBitsThroughALoss() throws Exception {
        Supplier<Update> byKey = () -> (task, parts, step) -> {
            KeyedSums<Integer> sums = KeyedSums.ofInts();
            parts.mine().forEach((number, part) -> sums.add(number % 3, Math.exp(20 * Math.sin(part[0]))));
            double total = sum(task, task.group.sumByKey(sums).values().stream().map(Math::cos));
            parts.mine().values().forEach(part -> part[0] += total);
        };
        String calm = answerOf(job(1, byKey));

        assertThat(answerOf(job(3, byKey))).isEqualTo(calm);
        assertThat(warnings).isEmpty();
    }

    /** Of the 32 copies, the dead member had 8. Balance takes up to 2 among the survivors, and 4 for the newcomer. */
    @Test
    void aRecoveryMovesOnlyWhatWasLostAndWhatBalanceNeeds() throws Exception {
        int partitionBytes = 1 << 20;
        LongAdder moved = new LongAdder();
        answerOf(ElasticProgram.job(4, task -> {
            // The run ends when the replacement is in, which depends on the members.
            task.elastic.declareNondeterministic();
            // Unchanged partitions are not copied again after a batch, so all that moves later is for the recovery.
            task.elastic.partitions(16, number -> new byte[partitionBytes]);
            task.elastic.run(step -> false);
            long before = task.job.attempt() == 1 ? bytesReceived(task) : 0;
            task.elastic.run(step -> {
                failHalfWay(task, step);
                int[] attempt = {task.job.attempt()};
                task.group.allReduce(attempt, Op.MAX);
                Thread.sleep(1);
                return attempt[0] == 1;
            });
            moved.add(bytesReceived(task) - before);
            return 0;
        }));

        assertThat(warnings).isEmpty();
        assertThat(moved.sum() / partitionBytes).isBetween(8L, 14L);
    }

    private static long bytesReceived(ElasticProgram task) {
        return ((StrictGroup) task.group).progress().bytesReceived();
    }

    @Test
    void verifyPassesACorrectProgramAndFindsAMistake() throws Exception {
        for (boolean isRight : List.of(true, false)) {
            JobResult result = TestJob.verify(
                    ElasticProgram.job(3, task -> {
                        Partitions<double[]> parts = task.elastic.partitions(COUNT, number -> new double[] {number});
                        int[] unkept = {0};
                        task.elastic.run(step -> {
                            passRound(task, parts, isRight ? step : unkept[0]++);
                            return step < 5;
                        });
                        return null;
                    }),
                    LIMIT);
            assertThat(result.exitStatus()).as(result.message()).isEqualTo(isRight ? 0 : 1);
        }
    }

    private interface Misuse {
        void on(ElasticProgram task, Partitions<double[]> parts) throws Exception;
    }

    static List<Arguments> misuses() {
        return List.of(
                misuse("only inside a step", (task, parts) -> parts.mine()),
                misuse("not in the action of once", (task, parts) -> task.elastic.once(parts::mine)),
                misuse(
                        "has lost a partition",
                        (task, parts) -> task.elastic.run(step -> {
                            parts.mine().clear();
                            return false;
                        })),
                misuse(
                        "but the partitions are 0 to 6",
                        (task, parts) ->
                                task.elastic.run(step -> parts.exchange((number, part) -> Map.of(number + 1, part))
                                        .isEmpty())),
                misuse(
                        "must be a primitive array",
                        (task, parts) ->
                                task.elastic.run(step -> parts.exchange((number, part) -> Map.of(number, "text"))
                                        .isEmpty())),
                misuse("There is no partition -1", (task, parts) -> task.elastic.run(step -> parts.owner(-1) < 0)),
                misuse("a writer and a reader", (task, parts) -> {
                    task.elastic.partitions(2, number -> "text");
                    task.elastic.run(step -> false);
                }),
                misuse("was changed outside a step", (task, parts) -> {
                    double[][] escaped = new double[1][];
                    task.elastic.run(step -> {
                        escaped[0] = parts.get(0);
                        return false;
                    });
                    escaped[0][0]++;
                    task.elastic.run(step -> false);
                }),
                misuse("the same array as another partition", (task, parts) -> {
                    double[] zeros = new double[2];
                    task.elastic.partitions(2, number -> zeros);
                    task.elastic.run(step -> false);
                }),
                misuse("the same array as another row", (task, parts) -> {
                    double[] row = new double[2];
                    task.elastic.keep(new double[][] {row, row});
                    task.elastic.run(step -> false);
                }));
    }

    private static Arguments misuse(String message, Misuse misuse) {
        return Arguments.of(message, misuse);
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("misuses")
    void aMisuseIsAnError(String message, Misuse misuse) throws Exception {
        JobResult result = run(ElasticProgram.job(1, task -> {
                    misuse.on(task, task.elastic.partitions(COUNT, number -> new double[1]));
                    return null;
                })
                .set(MaxAttempts.class, 1));

        assertThat(result.exitStatus()).isOne();
        assertThat(result.message()).contains(message);
    }
}
