package org.atoll.core.internal.elastic;

import java.io.DataInput;
import java.io.IOException;
import java.util.Optional;
import org.atoll.operators.Elastic;

/** Where a job's recovery points outlive it. Only rank 0 saves and restores. */
public interface CheckpointStore {
    /** For a job that has no place for checkpoints. */
    CheckpointStore NONE = new CheckpointStore() {
        @Override
        public boolean isEnabled() {
            return false;
        }

        @Override
        public boolean isDue(long bytes) {
            return false;
        }

        @Override
        public void save(Elastic.Writer content) {
            throw new IllegalStateException("No checkpoint is ever due");
        }

        @Override
        public Optional<RecoveryPoint> restore(Reader reader) {
            return Optional.empty();
        }

        @Override
        public RuntimeException refusal(String reason) {
            throw new IllegalStateException("No checkpoint has been restored");
        }
    };

    /** Reads what a {@link #save} was given to write. */
    interface Reader {
        RecoveryPoint read(DataInput in) throws IOException;
    }

    /** Returns the same on all members. */
    boolean isEnabled();

    /** Returns whether there is time to save so many bytes now. */
    boolean isDue(long bytes);

    void save(Elastic.Writer content) throws IOException;

    /** Returns the newest point that this program has saved. */
    Optional<RecoveryPoint> restore(Reader reader) throws IOException, InterruptedException;

    /** Hears that the job goes on from that step of the run at that line, which the restored point had ended. */
    default void goesBack(String line, long step) {}

    /** Returns what ends the job, because the point that was restored does not fit the program. */
    RuntimeException refusal(String reason);
}
