package org.atoll.driver.internal.runtime;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.atoll.core.internal.net.Quietly;
import org.atoll.driver.internal.folder.AtollHome;
import org.atoll.driver.internal.folder.FolderLock;
import org.atoll.driver.internal.folder.JobFolder;
import org.atoll.driver.internal.reef.ProcessLog;
import org.atoll.driver.internal.spec.Invocation;
import org.jspecify.annotations.Nullable;

/**
 * The folder of a job that is being started. Once it is made, this holds its lock and copies this process's log there.
 */
public final class NewFolder implements Closeable {
    private final @Nullable Path jobDir;
    private final String name;
    private final Invocation invocation;
    private final Predicate<JobFolder> stillRuns;
    private @Nullable Closeable lock;
    private @Nullable Closeable clientLog;
    private @Nullable JobFolder folder;

    /** Without a {@code jobDir}, it is the default for the job's id. {@code stillRuns} judges an earlier job there. */
    public NewFolder(@Nullable Path jobDir, String name, Invocation invocation, Predicate<JobFolder> stillRuns) {
        this.stillRuns = stillRuns;
        this.invocation = invocation;
        this.jobDir = jobDir;
        this.name = name;
    }

    /** Makes the folder. A failure before this leaves no trace; one after it is recorded there. */
    public JobFolder create(String id, String runtime) throws IOException {
        Path path = Objects.requireNonNullElseGet(jobDir, () -> JobFolder.defaultPath(id))
                .toAbsolutePath();
        AtollHome.current().prepare();
        FolderLock taken = FolderLock.takeFor(id, path);
        lock = taken;
        JobFolder created = JobFolder.create(
                path.toRealPath(),
                new JobFolder.Description(
                        JobFolder.VERSION, id, name, runtime, System.currentTimeMillis(), invocation, null),
                stillRuns);
        clientLog = ProcessLog.copyTo(created.logs().resolve("client.log"));
        folder = created;
        created.recordClient(taken);
        return created;
    }

    /** Returns the folder, if it has been made. */
    public Optional<JobFolder> get() {
        return Optional.ofNullable(folder);
    }

    @Override
    public void close() {
        Stream.of(clientLog, lock).filter(Objects::nonNull).forEach(Quietly::close);
    }
}
