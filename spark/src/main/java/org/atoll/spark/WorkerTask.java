package org.atoll.spark;

import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.TaskKilledException;
import org.apache.spark.api.java.function.Function;
import org.apache.spark.shuffle.FetchFailedException;
import org.apache.spark.storage.BlockManagerId;
import org.atoll.core.internal.elastic.SavedState;
import org.atoll.core.internal.errors.Causes;
import org.atoll.core.internal.join.JoinSettings;
import org.atoll.core.internal.join.ScheduledMember;
import org.atoll.core.internal.join.ScheduledMember.Cause;
import org.atoll.core.internal.shards.ShardPlacement;
import org.atoll.operators.GroupException;
import org.jspecify.annotations.Nullable;

/**
 * The Spark task of one rank. It returns a {@link TaskEnd} in its {@link JavaForm}.
 *
 * @param variables the settings of a joined member, but for its rank
 * @param earlier what the last launch has left
 */
record WorkerTask<T>(
        Work<T> work,
        Map<String, String> variables,
        String secret,
        @Nullable SavedState earlier) implements Function<Integer, byte[]> {
    @Override
    public byte[] call(Integer rank) throws Exception {
        TaskContext task = TaskContext.get();
        ScheduledMember member = new ScheduledMember(
                work.checkpoints() == null
                        ? null
                        : new ScheduledMember.Checkpoints(work.checkpoints(), work.identity()),
                earlier,
                () -> {
                    if (task.isInterrupted()) {
                        throw new TaskKilledException();
                    }
                });
        Map<String, String> own = new HashMap<>(variables);
        own.put(JoinSettings.RANK, rank.toString());
        BlockManagerId executor = SparkEnv.get().blockManager().blockManagerId();
        try {
            member.join(new JoinSettings(own, secret), ShardPlacement.process(executor.host(), executor.executorId()));
        } catch (GroupException e) {
            return JavaForm.write(new TaskEnd.Over(String.valueOf(e.getMessage()), null));
        }
        TaskEnd end = run(member, task);
        try {
            return JavaForm.write(end);
        } catch (Exception e) {
            // An exception may refer to what cannot be serialised.
            return JavaForm.write(new TaskEnd.Threw(asText(end instanceof TaskEnd.Threw threw ? threw.thrown() : e)));
        }
    }

    private TaskEnd run(ScheduledMember member, TaskContext task) throws Exception {
        byte[] result;
        try {
            Object value = work.program().call(new Worker<>(member, work.partitions()));
            member.checkShare();
            result = member.group().rank() == 0 ? JavaForm.write(value) : null;
        } catch (Throwable thrown) {
            SavedState state = member.state().orElse(null);
            String reason = Objects.requireNonNullElse(thrown.getMessage(), thrown.toString());
            return switch (member.threw(thrown, suspect(thrown, task))) {
                case PROGRAM -> new TaskEnd.Threw(thrown);
                case LAUNCH -> new TaskEnd.Again(reason, state);
                case JOB_ENDED -> new TaskEnd.Over(reason, state);
                case MEMBER -> throw thrown;
            };
        }
        try {
            member.returned(result);
            return new TaskEnd.Over("", null);
        } catch (GroupException e) {
            return new TaskEnd.Over(String.valueOf(e.getMessage()), null);
        }
    }

    /** Spark needs free slots to make a lost shuffle file again, and the workers may have them all. */
    private static Cause suspect(Throwable thrown, TaskContext task) {
        if (task.isInterrupted()) {
            return Cause.MEMBER;
        }
        return Causes.include(thrown, FetchFailedException.class) ? Cause.LAUNCH : Cause.PROGRAM;
    }

    private static Throwable asText(Throwable thrown) {
        Throwable text = new GroupException(thrown.toString());
        text.setStackTrace(thrown.getStackTrace());
        return text;
    }
}
