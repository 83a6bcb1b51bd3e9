package org.atoll.driver.internal.runtime.yarn;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.security.AccessControlException;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.atoll.core.internal.json.Json;
import org.atoll.driver.internal.folder.JobFolder;
import org.atoll.tasks.BadInputException;
import org.atoll.tasks.DataFiles;
import org.atoll.tasks.internal.storage.FileOutput;
import org.atoll.tasks.internal.storage.Listing;
import org.atoll.tasks.internal.storage.WriteException;

/**
 * A job's files on the cluster: {@code .atoll/APPLICATION_ID} in the user's home, for the user alone.
 *
 * <pre>
 * job/cluster        the name of the cluster that runs the job
 * job/archives/      the jars, the driver's configuration, and the user's archives
 * job/driver-N.json  where the driver's Nth attempt listens
 * job/input/         copies of the client's input
 * job/reef/          what REEF sends to evaluators
 * results/           what is to go back to the client; only a client deletes it
 * </pre>
 */
record StagingFolder(FileSystem files, Path path) {
    private static final Pattern APPLICATION = Pattern.compile("application_\\d{1,18}_\\d{1,9}");

    static StagingFolder of(Configuration settings, ApplicationId id) throws IOException {
        FileSystem files = FileSystem.get(settings);
        return new StagingFolder(files, new Path(files.getHomeDirectory(), ".atoll/" + id));
    }

    static StagingFolder at(Configuration settings, String path) throws IOException {
        return new StagingFolder(new Path(path).getFileSystem(settings), new Path(path));
    }

    void create(String cluster) throws IOException {
        try {
            FileSystem.mkdirs(files, path, new FsPermission("700"));
            try (OutputStream out = files.create(clusterFile())) {
                out.write(cluster.getBytes(StandardCharsets.UTF_8));
            }
        } catch (AccessControlException e) {
            Path home = files.getHomeDirectory();
            throw new BadInputException(
                    "The job's files are staged in " + home + ", and you cannot write there (" + Listing.reason(e)
                            + "). Ask the cluster's administrator for that folder, or set dfs.user.home.dir.prefix in"
                            + " your hdfs-site.xml to one in which you can make it.",
                    e);
        } catch (IOException e) {
            throw new IOException("cannot make its staging folder " + path + ": " + Listing.reason(e), e);
        }
    }

    /** Opens a new file in this folder. */
    OutputStream write(Path file) throws IOException {
        return new FileOutput(file.toString(), WriteException.naming(file.toString(), () -> files.create(file)));
    }

    /** Returns the folders of this user's other jobs. */
    Map<ApplicationId, StagingFolder> siblings() throws IOException {
        Map<ApplicationId, StagingFolder> siblings = new HashMap<>();
        if (files.exists(path.getParent())) {
            for (FileStatus sibling : files.listStatus(path.getParent())) {
                String name = sibling.getPath().getName();
                if (APPLICATION.matcher(name).matches()) {
                    siblings.put(ApplicationId.fromString(name), new StagingFolder(files, sibling.getPath()));
                }
            }
        }
        return siblings;
    }

    /** Returns when the job's files last changed; nothing if only its results are left. */
    Optional<Instant> stagedAt() throws IOException {
        try {
            return Stream.of(files.listStatus(job()))
                    .map(file -> Instant.ofEpochMilli(file.getModificationTime()))
                    .max(Comparator.naturalOrder());
        } catch (FileNotFoundException e) {
            return Optional.empty();
        }
    }

    /** Tells whether the job is known to have been submitted to this cluster. */
    boolean isOf(String cluster) throws IOException {
        try (InputStream in = files.open(clusterFile())) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8).equals(cluster);
        } catch (FileNotFoundException e) {
            return false;
        }
    }

    Path archive(String name) {
        return new Path(job(), "archives/" + name);
    }

    Path input() {
        return new Path(job(), "input");
    }

    Path results() {
        return new Path(path, "results");
    }

    Path reef() {
        return new Path(job(), "reef");
    }

    /** Returns where an attempt of the driver listens, once it does. */
    Optional<JobFolder.DriverAddress> driver(int attempt) throws IOException {
        try (InputStream in = files.open(driverFile(attempt))) {
            return Optional.of(Json.parse(in.readAllBytes(), JobFolder.DriverAddress.class));
        } catch (FileNotFoundException e) {
            return Optional.empty();
        }
    }

    void recordDriver(int attempt, JobFolder.DriverAddress address) throws IOException {
        DataFiles.replace(driverFile(attempt).toString(), out -> out.write(Json.bytes(address)));
    }

    /** Deletes all that no client still has to fetch. */
    void deleteAllButResults() throws IOException {
        files.delete(holdsResults() ? job() : path, true);
    }

    void delete() throws IOException {
        files.delete(path, true);
    }

    private boolean holdsResults() throws IOException {
        try {
            return files.listFiles(results(), true).hasNext();
        } catch (FileNotFoundException e) {
            return false;
        }
    }

    private Path job() {
        return new Path(path, "job");
    }

    private Path clusterFile() {
        return new Path(job(), "cluster");
    }

    private Path driverFile(int attempt) {
        return new Path(job(), "driver-" + attempt + ".json");
    }
}
