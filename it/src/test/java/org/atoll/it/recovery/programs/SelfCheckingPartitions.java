package org.atoll.it.recovery.programs;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.LongStream;
import javax.inject.Inject;
import org.apache.reef.tang.annotations.Parameter;
import org.apache.reef.task.Task;
import org.atoll.operators.Elastic;
import org.atoll.operators.Group;
import org.atoll.operators.Op;
import org.atoll.operators.Partitions;
import org.atoll.tasks.JobInfo;
import org.atoll.tasks.Reporter;
import org.atoll.tasks.Shard;
import org.atoll.tasks.Shards;

/**
 * Mixes a ring of partitions with their neighbours, with no {@code catch}. Every step checks that each partition and
 * message is of that step, and that each partition and row counts once. A test steers it as it does {@link
 * SelfChecking}, with the files for the last step, for an exception and for the result.
 */
public final class SelfCheckingPartitions implements Task {
    private static final int COUNT = 13;
    private static final int LENGTH = 10_000;

    // A partition of the ring, and so its message, begins with its number and the count of its steps.
    private static final int NUMBER = 0;
    private static final int STEPS = 1;
    private static final int HEADER = 2;
    private static final int MESSAGE_LENGTH = 100;

    private final Elastic elastic;
    private final Group group;
    private final Shards shards;
    private final Reporter reporter;
    private final JobInfo job;
    private final Path folder;

    /** Depends on every element of the ring in every step so far. */
    private long history;

    @Inject
    SelfCheckingPartitions(
            Elastic elastic,
            Group group,
            Shards shards,
            Reporter reporter,
            JobInfo job,
            @Parameter(SelfChecking.Folder.class) String folder) {
        this.elastic = elastic;
        this.group = group;
        this.shards = shards;
        this.reporter = reporter;
        this.job = job;
        this.folder = Path.of(folder);
    }

    @Override
    public byte[] call(byte[] memento) throws Exception {
        elastic.keep(out -> out.writeLong(history), in -> history = in.readLong());
        Partitions<long[]> ring = elastic.partitions(COUNT, SelfCheckingPartitions::initial);
        Partitions<long[]> visits = shards.partitions(elastic, SelfCheckingPartitions::oneForEachRow);
        elastic.run(step -> {
            ring.exchange(SelfCheckingPartitions::messages)
                    .forEach((number, messages) -> mix(step, number, ring.get(number), messages));
            if (Files.deleteIfExists(folder.resolve(SelfChecking.THROW + job.task()))) {
                throw new IllegalStateException("on purpose");
            }
            long[] totals = {ring.mine().size(), visitRows(step, visits), checksum(ring)};
            group.allReduce(totals, Op.SUM);
            SelfChecking.check(totals[0] == COUNT, totals[0] + " partitions were counted");
            SelfChecking.check(totals[1] == SelfChecking.ROWS, totals[1] + " rows were counted");
            history = 31 * history + totals[2];
            if (group.rank() == 0) {
                reporter.iteration(step, Long.hashCode(history));
            }
            return step < SelfChecking.lastStep(group, folder);
        });
        elastic.once(() -> Files.writeString(
                folder.resolve(SelfChecking.RESULT),
                history + "\n",
                StandardOpenOption.CREATE,
                StandardOpenOption.APPEND));
        return new byte[0];
    }

    /** The lengths differ, so that placement has weights to balance. */
    private static long[] initial(int number) {
        long[] values = new long[LENGTH + 500 * number];
        values[NUMBER] = number;
        return values;
    }

    private static Map<Integer, long[]> messages(int number, long[] values) {
        long[] message = Arrays.copyOf(values, MESSAGE_LENGTH);
        return Map.of(Math.floorMod(number - 1, COUNT), message, (number + 1) % COUNT, message);
    }

    private static void mix(long step, int number, long[] values, Map<Integer, long[]> messages) {
        checkHeader(values, number, step);
        SelfChecking.check(messages.size() == 2, "partition " + number + " has messages from " + messages.keySet());
        messages.forEach((sender, message) -> {
            checkHeader(message, sender, step);
            for (int i = HEADER; i < values.length; i++) {
                values[i] = Long.rotateLeft(values[i], 7) * 31 + message[i % MESSAGE_LENGTH] + i;
            }
        });
        values[STEPS]++;
    }

    private static void checkHeader(long[] values, int number, long step) {
        SelfChecking.check(
                values[NUMBER] == number && values[STEPS] == step,
                "partition " + values[NUMBER] + " of step " + values[STEPS] + " is not " + number + " of " + step);
    }

    /** Counts one more visit to each of this member's rows, and returns how many rows there are. */
    private long visitRows(long step, Partitions<long[]> visits) throws IOException, InterruptedException {
        SelfChecking.check(
                shards.load(long[].class, SelfCheckingPartitions::oneForEachRow)
                        .keySet()
                        .equals(visits.mine().keySet()),
                "the shards' state is not where the shards are");
        long rows = 0;
        for (long[] counts : visits.mine().values()) {
            SelfChecking.check(LongStream.of(counts).allMatch(count -> count == step), "a row is not of step " + step);
            Arrays.fill(counts, step + 1);
            rows += counts.length;
        }
        return rows;
    }

    private static long checksum(Partitions<long[]> ring) {
        return ring.mine().values().stream().mapToLong(Arrays::hashCode).sum();
    }

    private static long[] oneForEachRow(Shard shard) throws IOException, InterruptedException {
        return new long[SelfChecking.read(shard).length];
    }
}
