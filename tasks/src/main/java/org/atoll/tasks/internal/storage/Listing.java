package org.atoll.tasks.internal.storage;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import org.atoll.tasks.internal.storage.Store.Entry;
import org.atoll.tasks.internal.storage.Store.Kind;

/** Turns the paths that a user gave into the files that they mean. */
public final class Listing {
    private static final Pattern WILDCARD = Pattern.compile("[*?\\[{]");

    private Listing() {}

    /**
     * Returns the files of each path in turn, those of a folder or a glob in the order of their names. Their
     * paths tell their {@link PartitionFolders}.
     *
     * @throws RuntimeException from {@code refusal} if a path means no file, or a file cannot be read without its
     *     table's log, or at all
     */
    public static List<Entry> of(List<String> paths, Refusal refusal) {
        List<Entry> files = new ArrayList<>();
        for (String path : paths) {
            if (path.isEmpty()) {
                throw refusal.of("An input's path is empty. Name a file, a folder or a glob.");
            }
            int before = files.size();
            try {
                Store store = Store.of(path);
                Optional<Entry> exact = store.find(path);
                // A path that exists is taken as it stands, so that data[1].svm needs no escapes.
                if (exact.isPresent()) {
                    add(store, List.of(exact.get()), exact.get(), files);
                } else {
                    add(store, matches(store, path, refusal), root(store, path), files);
                }
                TableLogs.refuse(store, files.subList(before, files.size()), refusal);
            } catch (IOException | IllegalArgumentException e) {
                throw refusal.of("Cannot read " + path + ": " + reason(e), e);
            }
            if (files.size() == before) {
                throw refusal.of("The input " + path + " holds no files. Names that start with . or _ are skipped.");
            }
        }
        return files;
    }

    /** Says in one line what went wrong; some of the JDK's exceptions give only a path. */
    public static String reason(Exception e) {
        if (e instanceof NoSuchFileException) {
            return "there is no " + e.getMessage();
        }
        if (e instanceof AccessDeniedException) {
            return "permission is denied for " + e.getMessage();
        }
        return Objects.toString(e.getMessage(), "").lines().findFirst().orElse(e.toString());
    }

    private static List<Entry> matches(Store store, String path, Refusal refusal) throws IOException {
        if (!isGlob(path)) {
            throw refusal.of("The input " + path + " does not exist. Check the path.");
        }
        List<Entry> matches = store.glob(path, Listing::visible);
        if (matches.isEmpty()) {
            throw refusal.of("No file matches " + path + ". Check the pattern.");
        }
        return matches;
    }

    /** A glob's root is the folder above its first wildcard. */
    private static Entry root(Store store, String glob) throws IOException {
        String fixed = WILDCARD.split(glob, 2)[0];
        String folder = fixed.substring(0, fixed.lastIndexOf('/') + 1);
        return store.find(folder).orElseThrow(() -> new NoSuchFileException(folder));
    }

    private static long depth(Entry entry) {
        return Arrays.stream(entry.path().split("/"))
                .filter(name -> !name.isEmpty())
                .count();
    }

    private static void add(Store store, List<Entry> entries, Entry root, List<Entry> files) throws IOException {
        for (Entry entry :
                entries.stream().sorted(Comparator.comparing(Entry::path)).toList()) {
            if (entry.kind() == Kind.FOLDER) {
                add(store, store.children(entry.path(), Listing::visible), root, files);
                continue;
            }
            if (entry.kind() == Kind.FILE) {
                store.open(entry.path(), 0).close();
            }
            Entry file = entry.kind() == Kind.FILE ? ProcessPaths.shared(entry) : entry;
            files.add(new Entry(
                    PartitionFolders.mark(file.path(), depth(entry) - depth(root)), file.kind(), file.bytes()));
        }
    }

    static boolean isGlob(String path) {
        return WILDCARD.matcher(path).find();
    }

    static boolean visible(String name) {
        return !name.startsWith(".") && !name.startsWith("_");
    }
}
