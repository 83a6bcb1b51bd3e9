package org.atoll.it.recovery.programs;

import java.io.IOException;
import java.nio.LongBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.Random;
import java.util.Timer;
import java.util.TimerTask;
import java.util.stream.DoubleStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import javax.inject.Inject;
import org.apache.reef.tang.annotations.Name;
import org.apache.reef.tang.annotations.NamedParameter;
import org.apache.reef.tang.annotations.Parameter;
import org.apache.reef.task.Task;
import org.atoll.operators.Elastic;
import org.atoll.operators.Group;
import org.atoll.operators.GroupException;
import org.atoll.operators.Op;
import org.atoll.operators.Sums;
import org.atoll.tasks.JobInfo;
import org.atoll.tasks.Reporter;
import org.atoll.tasks.Shard;
import org.atoll.tasks.Shards;

/**
 * Fits a curve on {@code Elastic}, with no {@code catch}, and checks in every step that each row and each earlier step
 * has counted once. A test steers it through files in a folder.
 */
public final class SelfChecking implements Task {
    /** A file with the number of the last step. Until it exists the steps go on, slowly. */
    public static final String LAST_STEP = "last-step";

    /** While this file exists, the next member to send or receive the state deletes it and dies. */
    public static final String DIE_IN_HAND_OVER = "die-in-hand-over";

    /** The same, for the next member to be in {@code once}. */
    public static final String DIE_IN_ONCE = "die-in-once";

    /** With a task's id after it: that task deletes it, and throws in the middle of a step. */
    public static final String THROW = "throw-";

    /** Gets a line with the result each time that {@code once} is done. */
    public static final String RESULT = "result";

    static final int ROWS = 2000;

    private static final int PAUSE_MILLIS = 20;

    /** Long enough for the other members to read it in place. */
    private static final int VECTOR_LENGTH = 5000;

    /** The folder of those files. */
    @NamedParameter
    public static final class Folder implements Name<String> {}

    /** The length of an array that makes the hand-over take a while. */
    @NamedParameter(default_value = "1")
    public static final class Padding implements Name<Integer> {}

    private final Elastic elastic;
    private final Group group;
    private final Shards shards;
    private final Reporter reporter;
    private final JobInfo job;
    private final Path folder;
    private final double[] model = new double[4];
    private final long[] padding;
    private final LongBuffer vector;
    private long stepsDone;

    @Inject
    SelfChecking(
            Elastic elastic,
            Group group,
            Shards shards,
            Reporter reporter,
            JobInfo job,
            @Parameter(Folder.class) String folder,
            @Parameter(Padding.class) int padding) {
        this.elastic = elastic;
        this.group = group;
        this.shards = shards;
        this.reporter = reporter;
        this.job = job;
        this.folder = Path.of(folder);
        this.padding = new long[padding];
        vector = group.allocateLongs(VECTOR_LENGTH);
    }

    public static Path writeInput(Path file) throws IOException {
        return Files.write(
                file, new Random(1).doubles(ROWS).mapToObj(Double::toString).toList());
    }

    @Override
    public byte[] call(byte[] memento) throws Exception {
        if (padding.length > 1) {
            watchForHandOver(Thread.currentThread());
        }
        elastic.keep(model);
        elastic.keep(padding);
        elastic.keep(out -> out.writeLong(stepsDone), in -> stepsDone = in.readLong());
        elastic.run(this::step);
        String result = Arrays.toString(model) + " after " + stepsDone + " steps\n";
        elastic.once(() -> {
            dieIf(DIE_IN_ONCE);
            Files.writeString(folder.resolve(RESULT), result, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
        });
        return result.getBytes(StandardCharsets.UTF_8);
    }

    private boolean step(long step) throws IOException, InterruptedException {
        check(stepsDone++ == step && padding[padding.length - 1]++ == step, "the state is not that of step " + step);
        if (group.rank() == 0) {
            reporter.iteration(step, model[0]);
        }
        Sums gradient = new Sums(model.length + 1);
        for (double[] rows : shards.load(double[].class, SelfChecking::read).values()) {
            for (double x : rows) {

                double error = model[0] + x * (model[1] + x * (model[2] + x * model[3])) - (step % 7) * x * x;
                double power = 1;
                for (int i = 0; i < model.length; i++, power *= x) {
                    gradient.add(i, error * power);
                }
                gradient.add(model.length, 1);
            }
        }
        group.allReduce(gradient);
        check(gradient.get(model.length) == ROWS, gradient.get(model.length) + " rows were counted");
        Arrays.setAll(model, i -> model[i] - 0.001 * gradient.get(i) / ROWS);
        checkVector(step);
        if (Files.deleteIfExists(folder.resolve(THROW + job.task()))) {
            throw new IllegalStateException("on purpose");
        }
        return step < lastStep(group, folder);
    }

    private void checkVector(long step) {
        group.allReduce(
                vector.put(0, LongStream.range(step, step + VECTOR_LENGTH).toArray()), Op.SUM);
        for (int i = 0; i < VECTOR_LENGTH; i++) {
            check(vector.get(i) == (step + i) * group.size(), "a vector's sum is wrong");
        }
    }

    static long lastStep(Group group, Path folder) throws IOException, InterruptedException {
        Path file = folder.resolve(LAST_STEP);
        long[] last = {Files.exists(file) ? Long.parseLong(Files.readString(file)) : Long.MAX_VALUE};
        group.allReduce(last, Op.MIN);
        Thread.sleep(last[0] == Long.MAX_VALUE ? PAUSE_MILLIS : 0);
        return last[0];
    }

    /** The program has no broadcast of its own. */
    private void watchForHandOver(Thread program) {
        Timer timer = new Timer(true);
        timer.schedule(
                new TimerTask() {
                    @Override
                    public void run() {
                        if (Files.exists(folder.resolve(DIE_IN_HAND_OVER))
                                && Stream.of(program.getStackTrace())
                                        .anyMatch(frame -> frame.getMethodName().equals("broadcast"))) {
                            dieIf(DIE_IN_HAND_OVER);
                        }
                    }
                },
                0,
                2);
    }

    private void dieIf(String file) {
        if (folder.resolve(file).toFile().delete()) {
            Runtime.getRuntime().halt(9);
        }
    }

    static void check(boolean holds, String otherwise) {
        if (!holds) {
            throw new GroupException(otherwise);
        }
    }

    static double[] read(Shard shard) throws IOException, InterruptedException {
        DoubleStream.Builder rows = DoubleStream.builder();
        shard.read((offset, line) -> rows.add(Double.parseDouble(line.toString())));
        return rows.build().toArray();
    }
}
