package org.atoll.driver.internal.folder;

import java.io.IOException;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.atoll.core.internal.json.Json;
import org.atoll.core.internal.json.MalformedJsonException;
import org.atoll.core.internal.net.Address;
import org.atoll.core.internal.net.Secret;
import org.atoll.driver.internal.json.Databind;
import org.atoll.driver.internal.lease.Holder;
import org.atoll.driver.internal.lease.Lease;
import org.atoll.driver.internal.lease.Liveness;
import org.atoll.driver.internal.lease.Presence;
import org.atoll.driver.internal.spec.Invocation;
import org.atoll.driver.internal.spec.JobTitle;
import org.atoll.tasks.BadInputException;
import org.atoll.tasks.internal.storage.AtomicFile;
import org.atoll.tasks.internal.storage.Listing;
import org.atoll.tasks.internal.storage.WriteException;
import org.jspecify.annotations.Nullable;

/**
 * A job's files on the client's machine.
 *
 * <pre>
 * job.json      what the job is; its version is that of the whole folder
 * client.json   the process that started it
 * secret        the key to the job's ports
 * driver.json   where the latest driver listened
 * driver.pid    outcome.json: a local job's driver, and how it ended
 * kill.request  asks the client to end the job
 * events.jsonl  status.json  report.html  logs/
 * report.json   what the command has added to the report
 * task-results/ what each task returned
 * work/         the runtime's temporary files
 * earlier/ID/   the files of earlier jobs that used this folder
 * </pre>
 *
 * Each is for the owner only, since the folder itself may be one of the user's that others can read.
 *
 * <p>Each job is also known by its id, as {@code jobs/ID} in Atoll's home: the folder itself, or a link to it.
 */
public record JobFolder(Path path, Description description) {
    public static final int VERSION = 1;
    public static final String RESULTS = "task-results";

    private static final Logger LOG = Logger.getLogger(JobFolder.class.getName());
    private static final String DESCRIPTION = "job.json";
    private static final String CLIENT = "client.json";
    private static final String KILL_REQUEST = "kill.request";
    private static final String SECRET = "secret";
    private static final String DRIVER = "driver.json";
    private static final String DRIVER_PID = "driver.pid";
    private static final String OUTCOME = "outcome.json";
    private static final String EVENTS = "events.jsonl";
    private static final String STATUS = "status.json";
    private static final String REPORT = "report.html";
    private static final String SECTIONS = "report.json";
    private static final String LOGS = "logs";
    private static final String WORK = "work";
    /** The description comes last, so that a move which is cut short is taken up again. */
    private static final List<String> ENTRIES = List.of(
            SECRET,
            CLIENT,
            KILL_REQUEST,
            DRIVER,
            DRIVER_PID,
            OUTCOME,
            EVENTS,
            STATUS,
            REPORT,
            SECTIONS,
            LOGS,
            RESULTS,
            WORK,
            DESCRIPTION);

    /**
     * The contents of {@code job.json}.
     *
     * @param startTime in epoch milliseconds
     * @param invocation null in the folder of an earlier release
     * @param figures what the command made of the results, if it has
     */
    public record Description(
            int version,
            String id,
            String name,
            String runtime,
            long startTime,
            @Nullable Invocation invocation,
            @Nullable Map<String, Object> figures) {
        public JobTitle title() {
            return invocation == null ? new JobTitle(name, "", List.of()) : invocation.title(name);
        }
    }

    /** The contents of {@code driver.json}. */
    public record DriverAddress(Address clientPort, String page) {}

    /** The contents of {@code report.json}. Only the command and the page's script look inside a section. */
    private record Sections(List<Map<String, Object>> sections) {}

    /** Returns the folder of a job that names none. */
    public static Path defaultPath(String id) {
        return index().resolve(id);
    }

    /** Returns the folder that has each job's own, or a link to it. */
    public static Path index() {
        return AtollHome.current().jobs();
    }

    /**
     * Finds a job by its folder or its id.
     *
     * @throws BadInputException if there is none, or if a later release wrote it
     */
    public static JobFolder find(String job) throws IOException {
        try {
            for (Path path : List.of(Path.of(job), defaultPath(job))) {
                if (Files.isRegularFile(path.resolve(DESCRIPTION))) {
                    return open(path.toRealPath());
                }
            }
        } catch (InvalidPathException e) {
            throw new BadInputException("'" + job + "' is neither a job's id nor a folder", e);
        }
        throw new BadInputException("There is no job '" + job + "'; give a job's folder, or an id from 'atoll list'");
    }

    /** Opens the folder of a job that exists. */
    public static JobFolder open(Path path) throws IOException {
        Path file = path.resolve(DESCRIPTION);
        Description description;
        try {
            description = Json.parse(Files.readAllBytes(file), Description.class);
        } catch (MalformedJsonException e) {
            throw new BadInputException(file + " does not describe an Atoll job", e);
        }
        if (description.version() != VERSION) {
            throw new BadInputException(file + " is not in version " + VERSION + " of the job folder's format;"
                    + " use the release of Atoll that wrote it");
        }
        return new JobFolder(path, description);
    }

    /**
     * Makes a job's folder, with a new secret. The caller must hold the {@link FolderLock}.
     *
     * @param running tells whether the job that had the folder before still runs
     * @throws BadInputException if it does, or if files that are not Atoll's are in the way
     */
    public static JobFolder create(Path path, Description description, Predicate<JobFolder> running)
            throws IOException {
        if (Files.exists(path.resolve(DESCRIPTION))) {
            JobFolder earlier = open(path);
            if (running.test(earlier)) {
                throw inUse(path);
            }
            earlier.moveAside();
        }
        for (String entry : ENTRIES) {
            if (Files.exists(path.resolve(entry), LinkOption.NOFOLLOW_LINKS)) {
                throw new BadInputException(
                        path.resolve(entry) + " is in the way of the job's own; choose another --job-dir");
            }
        }
        JobFolder folder = new JobFolder(path, description);
        try {
            write(path.resolve(DESCRIPTION), Json.write(folder.description));
            writeSecret(folder.secretFile(), Secret.random());
            OwnerOnly.createFile(folder.events());
            OwnerOnly.createFolder(folder.logs());
            OwnerOnly.createFolder(folder.work());
        } catch (IOException e) {
            // Half a folder would look like a job that is about to start, and keep the next one out.
            for (String entry : ENTRIES) {
                Files.deleteIfExists(path.resolve(entry));
            }
            throw unwritable(path, e);
        }
        register(folder.id(), path);
        return folder;
    }

    /** Tells whether a folder holds no job, or one that has recorded its end. */
    static boolean isIdle(Path path) {
        return !Files.exists(path.resolve(DESCRIPTION)) || hasFinished(path);
    }

    /** Tells whether a folder holds a job that has recorded its end. */
    public static boolean hasFinished(Path path) {
        try {
            return EventLog.isFinished(open(path));
        } catch (IOException | BadInputException e) {
            LOG.log(Level.FINE, "Could not open the job in " + path, e);
            return false;
        }
    }

    /** Makes a file that nobody but its owner could ever have opened. */
    public static void writeSecret(Path file, Secret secret) throws IOException {
        Files.write(OwnerOnly.createFile(file), secret.bytes());
    }

    /** Replaces a file in one step by one for its owner only, so that a reader never sees half of it. */
    public static void write(Path file, String text) throws IOException {
        try {
            AtomicFile.replaceUnsynced(file, out -> out.write(text.getBytes(StandardCharsets.UTF_8)));
        } catch (WriteException e) {
            throw new IOException("cannot write " + file + ": " + Listing.reason(e.error()), e);
        }
    }

    public String id() {
        return description.id();
    }

    public Path secretFile() {
        return path.resolve(SECRET);
    }

    public Secret secret() throws IOException {
        return Secret.of(Files.readAllBytes(secretFile()));
    }

    public Path driverPid() {
        return path.resolve(DRIVER_PID);
    }

    public Path killRequest() {
        return path.resolve(KILL_REQUEST);
    }

    /** Records that the holder of this lock is the job's client, for as long as it holds it. */
    public void recordClient(FolderLock lock) throws IOException {
        write(path.resolve(CLIENT), Json.write(lock.holder()));
    }

    /** Tells what has become of the client that started the job. One that has left the job counts as gone. */
    public Presence client() throws IOException {
        if (!Files.exists(path.resolve(CLIENT))) {
            // That of an earlier release shows only by the status, which it keeps new.
            Presence writer = Liveness.ofRenewed(Files.exists(status()) ? status() : path.resolve(DESCRIPTION));
            return writer.state() == Presence.State.SILENT && Files.exists(outcome()) ? Presence.GONE : writer;
        }
        Holder client = Json.parse(Files.readAllBytes(path.resolve(CLIENT)), Holder.class);
        Presence lease = Lease.look(lease());
        return lease.holder() == null || client.equals(lease.holder()) ? lease : Presence.GONE;
    }

    /** Returns the file of the {@link FolderLock}'s lease. */
    public Path lease() {
        return path.resolve(FolderLock.LEASE);
    }

    public Path outcome() {
        return path.resolve(OUTCOME);
    }

    public Path events() {
        return path.resolve(EVENTS);
    }

    public Path status() {
        return path.resolve(STATUS);
    }

    public Path report() {
        return path.resolve(REPORT);
    }

    public Path logs() {
        return path.resolve(LOGS);
    }

    public Path driverLog() {
        return logs().resolve("driver.log");
    }

    /**
     * Returns the file beside an evaluator's log that holds its process's standard output. {@code System.out} goes to
     * the log, so this has what the JVM itself and native code print.
     */
    public static Path jvmOutput(Path log) {
        return log.resolveSibling(log.getFileName().toString().replaceFirst("\\.log$", "") + ".out");
    }

    /** Returns the copy in this folder of a log that a runtime names by a path or a URL. */
    public Path logOf(String location) {
        String name = location.substring(location.lastIndexOf('/') + 1);
        return logs().resolve(name.endsWith(".log") ? name : name + ".log");
    }

    /** Returns what Atoll itself keeps in the folder. */
    public List<Path> entries() {
        return ENTRIES.stream().map(path::resolve).toList();
    }

    /** Adds the final figures to the description. */
    public void recordFigures(Map<String, ?> figures) throws IOException {
        Map<String, @Nullable Object> fields = Json.fields(description);
        fields.put("figures", figures);
        StringWriter json = new StringWriter();
        Json.write(fields, json, (other, out) -> Databind.MAPPER.writeValue(out, other));
        write(path.resolve(DESCRIPTION), json.toString());
    }

    /** Keeps the sections that every later report of this job is to show. */
    public void recordSections(List<? extends Map<String, ?>> sections) throws IOException {
        write(path.resolve(SECTIONS), Json.write(Map.of("sections", sections)));
    }

    /** Returns the report's sections. A report is still worth having without them, so damage gives none. */
    public List<Map<String, Object>> sections() {
        Path file = path.resolve(SECTIONS);
        try {
            return Files.exists(file)
                    ? Json.parse(Files.readAllBytes(file), Sections.class).sections()
                    : List.of();
        } catch (IOException e) {
            LOG.log(Level.WARNING, "Could not read " + file, e);
            return List.of();
        }
    }

    public Path work() {
        return path.resolve(WORK);
    }

    /** Returns where the latest driver listened, if one has yet. */
    public Optional<DriverAddress> driverAddress() throws IOException {
        Path file = path.resolve(DRIVER);
        return Files.exists(file)
                ? Optional.of(Json.parse(Files.readAllBytes(file), DriverAddress.class))
                : Optional.empty();
    }

    public void recordDriver(DriverAddress address) throws IOException {
        write(path.resolve(DRIVER), Json.write(address));
    }

    private void moveAside() throws IOException {
        Path target = OwnerOnly.createFolder(path.resolve("earlier").resolve(id()));
        for (String entry : ENTRIES) {
            if (Files.exists(path.resolve(entry), LinkOption.NOFOLLOW_LINKS)) {
                Files.move(path.resolve(entry), target.resolve(entry));
            }
        }
        register(id(), target);
    }

    /** A job whose id cannot be recorded still runs, and is found by its folder. */
    private static void register(String id, Path path) {
        Path link = defaultPath(id);
        try {
            if (!Files.isDirectory(link, LinkOption.NOFOLLOW_LINKS)) {
                OwnerOnly.createFolder(index());
                Files.deleteIfExists(link);
                Files.createSymbolicLink(link, path);
            }
        } catch (IOException e) {
            LOG.log(Level.FINE, "Could not make " + link, e);
        }
    }

    static BadInputException unwritable(Path path, IOException cause) {
        return new BadInputException(
                "Cannot write the job's folder " + path + " (" + cause + "); choose another --job-dir", cause);
    }

    static BadInputException inUse(Path path) {
        return new BadInputException(
                "A job is running in " + path + "; end it with 'atoll kill " + path + "', or choose another --job-dir");
    }
}
