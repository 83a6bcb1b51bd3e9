package org.atoll.tasks.internal.agent;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.atoll.core.internal.json.Json;
import org.atoll.operators.GroupException;
import org.atoll.tasks.BadInputException;
import org.atoll.tasks.DataFiles;
import org.atoll.tasks.internal.storage.FileOutput;
import org.atoll.tasks.internal.storage.Listing;
import org.atoll.tasks.internal.storage.Retry;
import org.atoll.tasks.internal.storage.Store;
import org.atoll.tasks.internal.storage.Store.Entry;

/**
 * A folder of {@code PartFiles}, as one job sees it. Safe for many threads.
 *
 * <p>A <i>version</i> counts the steps that have written to the folder. Each run of such a step leaves hidden drafts,
 * and a manifest of them once all members have finished. A <i>lineage</i> is a job and those that resume it, and an
 * <i>epoch</i> is the place of one driver among theirs.
 *
 * <p>Hidden files are named after their epoch and view. So an evicted member writes over nothing that counts, and it
 * deletes no hidden file of a later view. It cannot rename an outdated draft either, as a commit deletes those first.
 */
final class PartFolder {
    private static final String SUCCESS = "_SUCCESS";
    private static final String MANIFEST = "manifest";
    private static final Pattern PART = Pattern.compile("part-\\d+");
    private static final int BUFFER_BYTES = 1 << 16;

    /** A part that has been written whole, under a hidden name. */
    record Draft(int number, String name, long bytes) {
        String partName() {
            return String.format(Locale.ROOT, "part-%05d", number);
        }

        /** Tells whether a folder's files, by their lengths, include this one under its final name. */
        boolean isAmong(Map<String, Long> sizes) {
            return sizes.getOrDefault(partName(), -1L) == bytes;
        }
    }

    /**
     * What one run of a step has written.
     *
     * @param isOneForEach whether the numbers are those of all shards or of all ranks, which may be fewer later
     */
    record Manifest(List<Draft> drafts, boolean isOneForEach) {}

    /** An empty file. Its name says everything, so nobody finds it half written. */
    private record Claim(String lineage, String driver, int epoch) {
        private static final Pattern NAME = Pattern.compile("\\.claim\\.(\\w+)\\.(\\w+)\\.(\\d{1,9})");

        static Optional<Claim> parse(String name) {
            return Optional.of(NAME.matcher(name))
                    .filter(match -> match.matches())
                    .map(match -> new Claim(match.group(1), match.group(2), Integer.parseInt(match.group(3))));
        }

        String name() {
            return ".claim." + lineage + "." + driver + "." + epoch;
        }
    }

    /** A draft or a manifest. */
    private record Hidden(String driver, int epoch, int view, long version, String what) {
        static final Comparator<Hidden> BY_AGE =
                Comparator.comparingInt(Hidden::epoch).thenComparingInt(Hidden::view);
        private static final Pattern NAME =
                Pattern.compile("\\.step\\.(\\w+)\\.(\\d{1,9})\\.(\\d{1,9})\\.(\\d{1,18})\\.([\\w-]+)");

        static Optional<Hidden> parse(String name) {
            return Optional.of(NAME.matcher(name))
                    .filter(match -> match.matches())
                    .map(match -> new Hidden(
                            match.group(1),
                            Integer.parseInt(match.group(2)),
                            Integer.parseInt(match.group(3)),
                            Long.parseLong(match.group(4)),
                            match.group(5)));
        }

        String name() {
            return ".step." + driver + "." + epoch + "." + view + "." + version + "." + what;
        }

        boolean isManifest() {
            return what.equals(MANIFEST);
        }
    }

    private final String path;
    private final Store store;
    private final Claim claim;

    private PartFolder(String path, Claim claim) {
        this.path = path;
        this.store = Store.of(path);
        this.claim = claim;
    }

    /** Takes a folder that is new, empty or of this lineage. Any number of a job's members may do so at once. */
    static PartFolder claim(String path, String lineage, String driver) throws IOException {
        Store store = Store.of(path);
        try {
            Retry.run(() -> store.createFolders(path));
        } catch (IOException e) {
            if (Retry.isInterrupt(e)) {
                throw e;
            }
            throw new BadInputException("Cannot use " + path + " as a folder: " + Listing.reason(e), e);
        }
        // A claim is made before any other file, so the second look finds that of whatever the first has found.
        boolean holdsFiles = DataFiles.holdsFiles(path);
        Set<String> names = sizes(path).keySet();
        List<Claim> claims = claims(names);
        if ((holdsFiles && claims.isEmpty()) || claims.stream().anyMatch(other -> !other.lineage.equals(lineage))) {
            throw new BadInputException(
                    claims.isEmpty() || names.contains(SUCCESS)
                            ? "The output " + path + " must be a folder that is new or empty, so that no part of an"
                                    + " earlier job is taken for one of this job's."
                            : "Another job is writing to " + path + ", or was killed while it did. Name another"
                                    + " folder, or delete this one if that job has ended.");
        }
        int next = claims.stream().mapToInt(Claim::epoch).max().orElse(0) + 1;
        Claim own = claims.stream()
                .filter(each -> each.driver.equals(driver))
                .findFirst()
                .orElse(new Claim(lineage, driver, next));
        PartFolder folder = new PartFolder(path, own);
        Retry.run(() -> store.createNew(folder.file(own.name()), new byte[0]));
        folder.requireOwn(sizes(path).keySet());
        return folder;
    }

    /** Tells whether a folder has the mark of a commit, and every part of that version at its length. */
    static boolean isWhole(String path, long version) throws IOException {
        if (Retry.get(() -> Store.of(path).find(path + "/" + SUCCESS)).isEmpty()) {
            return false;
        }
        Map<String, Long> sizes = sizes(path);
        Optional<Hidden> manifest = latestManifest(
                sizes.keySet().stream()
                        .flatMap(name -> Hidden.parse(name).stream())
                        .toList(),
                version);
        return manifest.isPresent()
                && read(path, manifest.get()).drafts().stream().allMatch(draft -> draft.isAmong(sizes));
    }

    /** Writes a draft. It is not tried again, since the content may also count what it writes. */
    Draft write(int view, int rank, long version, int number, DataFiles.Content content) throws IOException {
        String name = hidden(view, version, number + "-" + rank).name();
        FileOutput draft = new FileOutput(file(name), Retry.get(() -> store.create(file(name))));
        try (OutputStream out = new BufferedOutputStream(draft, BUFFER_BYTES)) {
            content.writeTo(out);
            if (!draft.isClosed()) {
                throw new GroupException("The function that wrote part " + number + " of " + path + " left its stream"
                        + " open, so a writer around it may still hold some of the part. Close that writer or the"
                        + " stream, as try-with-resources does, or call writeLines.");
            }
        }
        draft.requireNoError();
        Entry written = Retry.get(() -> store.find(file(name)))
                .orElseThrow(() -> new IOException("The draft of part " + number + " was deleted from " + path));
        return new Draft(number, name, written.bytes());
    }

    void delete(String name) throws IOException {
        Retry.run(() -> store.delete(file(name)));
    }

    /** Saves a step's manifest. It keeps the version before, since the step has yet to count, and deletes the older. */
    void record(int view, long version, Manifest manifest) throws IOException {
        List<Hidden> files = hiddenFiles(sizes(path).keySet(), view);
        Optional<Hidden> before = latestManifest(files, version - 1);
        if (before.isPresent()) {
            requireReplaces(manifest, read(path, before.get()));
        }
        Retry.run(() -> {
            try (OutputStream out =
                    store.create(file(hidden(view, version, MANIFEST).name()))) {
                out.write(Json.write(manifest).getBytes(StandardCharsets.UTF_8));
            }
        });
        deleteHidden(files, file -> file.version < version - 1);
    }

    /** Leaves a version's parts and no others. It may be cut short anywhere and repeated, so the manifest stays. */
    void commit(int view, long version) throws IOException {
        Set<String> names = sizes(path).keySet();
        List<Hidden> files = hiddenFiles(names, view);
        Hidden chosen = latestManifest(files, version).orElseThrow(() -> missing("the list of its parts"));
        List<Draft> drafts = read(path, chosen).drafts();
        Set<String> draftNames = drafts.stream().map(Draft::name).collect(Collectors.toSet());
        Set<String> partNames = drafts.stream().map(Draft::partName).collect(Collectors.toSet());
        if (names.contains(SUCCESS) && names.stream().anyMatch(draftNames::contains)) {
            delete(SUCCESS);
        }
        deleteHidden(files, file -> !file.equals(chosen) && !draftNames.contains(file.name()));
        for (String name : names) {
            if (PART.matcher(name).matches() && !partNames.contains(name)) {
                delete(name);
            }
        }
        for (Draft draft : drafts) {
            Retry.run(() -> {
                if (store.find(file(draft.name)).isPresent()) {
                    store.rename(file(draft.name), file(draft.partName()));
                }
            });
        }
        Map<String, Long> sizes = sizes(path);
        hiddenFiles(sizes.keySet(), view);
        for (Draft draft : drafts) {
            if (!draft.isAmong(sizes)) {
                throw missing(draft.partName());
            }
        }
        Retry.run(() -> store.createNew(file(SUCCESS), new byte[0]));
    }

    /** Atoll cannot know whether a part that a later step leaves out is still wanted. */
    private void requireReplaces(Manifest later, Manifest earlier) {
        Set<Integer> numbers = later.drafts.stream().map(Draft::number).collect(Collectors.toSet());
        for (Draft draft : earlier.drafts) {
            if (!numbers.contains(draft.number) && !(later.isOneForEach && earlier.isOneForEach)) {
                throw new GroupException("A step wrote to " + path + " and left out part " + draft.number
                        + ", which an earlier step wrote. A folder holds the parts of one step. Write them all again,"
                        + " or give each step a folder of its own.");
            }
        }
    }

    /** A manifest goes before its drafts. So while it is there, a draft that is gone has become its part. */
    private void deleteHidden(List<Hidden> files, Predicate<Hidden> isUnwanted) throws IOException {
        for (Hidden file : files.stream()
                .filter(isUnwanted)
                .sorted(Comparator.comparing(each -> !each.isManifest()))
                .toList()) {
            delete(file.name());
        }
    }

    /** Returns the lineage's drafts and manifests, or throws if another job or a later view has come since. */
    private List<Hidden> hiddenFiles(Set<String> names, int view) {
        requireOwn(names);
        Set<String> drivers = claims(names).stream().map(Claim::driver).collect(Collectors.toSet());
        List<Hidden> files = names.stream()
                .flatMap(name -> Hidden.parse(name).stream())
                .filter(file -> drivers.contains(file.driver))
                .toList();
        if (files.stream().anyMatch(file -> file.epoch == claim.epoch && file.view > view)) {
            throw new GroupException("The job has gone on without this task, which leaves " + path + " alone.");
        }
        return files;
    }

    private void requireOwn(Set<String> names) {
        List<Claim> claims = claims(names);
        if (!claims.contains(claim)
                || claims.stream()
                        .anyMatch(other -> !other.lineage.equals(claim.lineage)
                                || (!other.equals(claim) && other.epoch >= claim.epoch))) {
            throw new BadInputException(path + " was emptied, or taken by another job, while this one wrote to it."
                    + " Give each job a folder of its own, and leave it as it is while the job runs.");
        }
    }

    private BadInputException missing(String what) {
        return new BadInputException("The output " + path + " is not whole, because " + what + " is missing or has"
                + " changed. All workers must share the folder, and it must stay as it is until the job has succeeded."
                + " Run the job again with a new folder, and not from a checkpoint.");
    }

    private static Manifest read(String path, Hidden manifest) throws IOException {
        return Retry.get(() -> {
            try (InputStream in = Store.of(path).open(path + "/" + manifest.name(), 0)) {
                return Json.read(new String(in.readAllBytes(), StandardCharsets.UTF_8), Manifest.class);
            }
        });
    }

    /** A step runs again only in a later view, so the latest run is the one that counted. */
    private static Optional<Hidden> latestManifest(List<Hidden> files, long version) {
        return files.stream()
                .filter(file -> file.isManifest() && file.version == version)
                .max(Hidden.BY_AGE);
    }

    private static List<Claim> claims(Set<String> names) {
        return names.stream().flatMap(name -> Claim.parse(name).stream()).toList();
    }

    private static Map<String, Long> sizes(String path) throws IOException {
        return Retry.get(() -> Store.of(path).children(path, name -> true)).stream()
                .collect(Collectors.toMap(Entry::name, Entry::bytes, Math::max));
    }

    private Hidden hidden(int view, long version, String what) {
        return new Hidden(claim.driver, claim.epoch, view, version, what);
    }

    private String file(String name) {
        return path + "/" + name;
    }
}
