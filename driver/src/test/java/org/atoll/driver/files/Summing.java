package org.atoll.driver.files;

import java.io.DataInput;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import javax.inject.Inject;
import org.apache.reef.tang.annotations.Name;
import org.apache.reef.tang.annotations.NamedParameter;
import org.apache.reef.tang.annotations.Parameter;
import org.apache.reef.task.Task;
import org.atoll.operators.Elastic;
import org.atoll.operators.Group;
import org.atoll.operators.Sums;
import org.atoll.tasks.Checkpoints;
import org.atoll.tasks.Shard;
import org.atoll.tasks.Shards;

/**
 * Programs that add the input's numbers to a total in each step. A release has saved checkpoints of them, so their
 * names, their parameter and their states must stay as they are.
 */
final class Summing {
    /** Is no setting, so that a checkpoint resumes when it is raised. */
    static volatile int steps = 5;

    /** The lowest step that any task has run. */
    static final AtomicLong FIRST_STEP = new AtomicLong();

    @NamedParameter(doc = "Multiplies each number.", short_name = "factor")
    static final class Factor implements Name<Integer> {}

    private Summing() {}

    private static long sumOf(Shards shards, long step) throws IOException, InterruptedException {
        FIRST_STEP.accumulateAndGet(step, Math::min);
        long[] sum = {0};
        for (Shard shard : shards.current()) {
            shard.read((offset, line) -> sum[0] += Long.parseLong(line.toString()));
        }
        return sum[0];
    }

    private static byte[] text(long total) {
        return Long.toString(total).getBytes(StandardCharsets.UTF_8);
    }

    /** For any number of workers. */
    static final class OnElastic implements Task {
        private final Elastic elastic;
        private final Group group;
        private final Shards shards;
        private final int factor;

        @Inject
        OnElastic(Elastic elastic, Group group, Shards shards, @Parameter(Factor.class) int factor) {
            this.elastic = elastic;
            this.group = group;
            this.shards = shards;
            this.factor = factor;
        }

        @Override
        public byte[] call(byte[] memento) throws Exception {
            long[] total = {0};
            elastic.keep(total);
            elastic.run(step -> {
                Sums sums = new Sums(1);
                sums.add(0, (double) sumOf(shards, step));
                group.allReduce(sums);
                total[0] += factor * (long) sums.get(0);
                return step + 1 < steps;
            });
            return text(total[0]);
        }
    }

    /** For one worker, which saves its own checkpoints and does not name the input in their identity. */
    static final class Alone implements Task {
        private final Checkpoints checkpoints;
        private final Shards shards;
        private final int factor;

        @Inject
        Alone(Checkpoints checkpoints, Shards shards, @Parameter(Factor.class) int factor) {
            this.checkpoints = checkpoints;
            this.shards = shards;
            this.factor = factor;
        }

        @Override
        public byte[] call(byte[] memento) throws Exception {
            Map<String, String> identity = Map.of("factor", Integer.toString(factor));
            State state = checkpoints.restore(identity, State::read).orElse(new State(0, 0));
            while (state.step < steps) {
                State next = new State(state.step + 1, state.total + factor * sumOf(shards, state.step));
                checkpoints.save(identity, out -> {
                    out.writeLong(next.step);
                    out.writeLong(next.total);
                });
                state = next;
            }
            return text(state.total);
        }
    }

    private record State(long step, long total) {
        static State read(DataInput in) throws IOException {
            return new State(in.readLong(), in.readLong());
        }
    }
}
