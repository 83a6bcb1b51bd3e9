package org.atoll.core.internal.join;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import org.atoll.core.internal.checkpoint.CheckpointFile;
import org.atoll.core.internal.checkpoint.CheckpointName;
import org.atoll.core.internal.checkpoint.Folder;
import org.atoll.core.internal.checkpoint.SaveBudget;
import org.atoll.core.internal.elastic.CheckpointStore;
import org.atoll.core.internal.elastic.RecoveryPoint;
import org.atoll.operators.Elastic;
import org.atoll.operators.GroupException;

/**
 * Keeps a joined job's two newest recovery points in a folder. Those of another identity are left alone. An evicted
 * member that still saves does no harm, since any of a job's points is one that it can go on from.
 */
final class FolderCheckpoints implements CheckpointStore {
    private final Folder folder;
    private final Map<String, String> identity;
    private final String series;
    private final Consumer<String> notes;
    private final Consumer<String> warnings;
    private final SaveBudget budget = new SaveBudget();
    private boolean failing;

    /** The identity is what the job states, and the shapes of its kept items. */
    FolderCheckpoints(
            Folder folder,
            Map<String, String> stated,
            List<String> shapes,
            Consumer<String> notes,
            Consumer<String> warnings) {
        this.folder = folder;
        this.notes = notes;
        this.warnings = warnings;
        identity = new HashMap<>(stated);
        identity.put("the kept state", shapes.size() + " items #" + Integer.toHexString(shapes.hashCode()));
        series = CheckpointName.seriesOf(identity);
    }

    @Override
    public boolean isEnabled() {
        return true;
    }

    @Override
    public boolean isDue(long bytes) {
        return budget.allows(bytes);
    }

    @Override
    public void save(Elastic.Writer content) {
        long beganNanos = System.nanoTime();
        try {
            write(content);
            failing = false;
        } catch (IOException e) {
            if (!failing) {
                warnings.accept("A checkpoint was not saved in " + folder + " (" + e + "). The job goes on.");
            }
            failing = true;
        }
        budget.spent(System.nanoTime() - beganNanos);
    }

    @Override
    public Optional<RecoveryPoint> restore(Reader reader) throws InterruptedException {
        try {
            for (CheckpointName name : newestFirst()) {
                if (isIntact(name.toString())) {
                    try (InputStream in = folder.open(name.toString())) {
                        RecoveryPoint point = CheckpointFile.read(
                                in, folder + "/" + name, identity, reader::read, GroupException::new);
                        notes.accept("Resuming from the checkpoint of step " + point.step() + " in " + folder);
                        return Optional.of(point);
                    }
                }
                warnings.accept("The checkpoint " + folder + "/" + name + " is damaged, and is skipped.");
            }
            return Optional.empty();
        } catch (IOException e) {
            throw new GroupException("Cannot read the checkpoints in " + folder + ": " + e, e);
        }
    }

    @Override
    public RuntimeException refusal(String reason) {
        return new GroupException("The checkpoint in " + folder + " cannot be resumed: " + reason
                + " To start from the beginning, name another folder.");
    }

    private void write(Elastic.Writer content) throws IOException {
        List<CheckpointName> older = newestFirst();
        CheckpointName name =
                new CheckpointName(older.isEmpty() ? 1 : older.get(0).number() + 1, series, "Elastic", 1);
        String draft =
                "." + name + "." + Long.toHexString(ThreadLocalRandom.current().nextLong()) + ".tmp";
        try (OutputStream out = folder.create(draft)) {
            CheckpointFile.write(out, identity, content::write);
        } catch (IOException e) {
            folder.delete(draft);
            throw e;
        }
        budget.wrote(folder.length(draft));
        folder.rename(draft, name.toString());
        for (String file : folder.list()) {
            Optional<CheckpointName> other = CheckpointName.parse(file).or(() -> CheckpointName.parseDraft(file));
            if (other.filter(old -> old.series().equals(series) && old.number() < name.number() - 1)
                    .isPresent()) {
                folder.delete(file);
            }
        }
    }

    private List<CheckpointName> newestFirst() throws IOException {
        return folder.list().stream()
                .flatMap(file -> CheckpointName.parse(file).stream())
                .filter(name -> name.series().equals(series))
                .sorted(Comparator.comparingLong(CheckpointName::number).reversed())
                .toList();
    }

    private boolean isIntact(String name) throws IOException {
        try (InputStream in = folder.open(name)) {
            return CheckpointFile.isIntact(in, folder.length(name));
        }
    }
}
