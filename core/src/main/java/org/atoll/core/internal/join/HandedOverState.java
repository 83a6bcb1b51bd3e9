package org.atoll.core.internal.join;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.util.Optional;
import org.atoll.core.internal.elastic.CheckpointStore;
import org.atoll.core.internal.elastic.RecoveryPoint;
import org.atoll.core.internal.elastic.SavedState;
import org.atoll.operators.Elastic;
import org.atoll.operators.GroupException;

/** Resumes from what the job's last launch left, which is newer than anything in the store that it saves to. */
record HandedOverState(SavedState state, CheckpointStore store) implements CheckpointStore {
    @Override
    public boolean isEnabled() {
        return true;
    }

    @Override
    public boolean isDue(long bytes) {
        return store.isDue(bytes);
    }

    @Override
    public void save(Elastic.Writer content) throws IOException {
        if (store.isEnabled()) {
            store.save(content);
        }
    }

    @Override
    public Optional<RecoveryPoint> restore(Reader reader) throws IOException {
        return Optional.of(reader.read(new DataInputStream(new ByteArrayInputStream(state.content()))));
    }

    @Override
    public RuntimeException refusal(String reason) {
        return new GroupException("The job cannot go on from where it was: " + reason);
    }
}
