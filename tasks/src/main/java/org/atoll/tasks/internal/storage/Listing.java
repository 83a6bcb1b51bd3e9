package org.atoll.tasks.internal.storage;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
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
     * Returns the files of each path in turn, those of a folder or a glob in the order of their names.
     *
     * @throws RuntimeException from {@code refusal} if a path means no file, or a file cannot be read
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
                add(store, matches(store, path, refusal), files);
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

    /** A path that exists is taken as it stands, so that {@code data[1].svm} needs no escapes. */
    private static List<Entry> matches(Store store, String path, Refusal refusal) throws IOException {
        Optional<Entry> exact = store.find(path);
        if (exact.isPresent()) {
            return List.of(exact.get());
        }
        if (!isGlob(path)) {
            throw refusal.of("The input " + path + " does not exist. Check the path.");
        }
        List<Entry> matches = store.glob(path, Listing::visible);
        if (matches.isEmpty()) {
            throw refusal.of("No file matches " + path + ". Check the pattern.");
        }
        return matches;
    }

    private static void add(Store store, List<Entry> entries, List<Entry> files) throws IOException {
        for (Entry entry :
                entries.stream().sorted(Comparator.comparing(Entry::path)).toList()) {
            if (entry.kind() == Kind.FOLDER) {
                add(store, store.children(entry.path(), Listing::visible), files);
                continue;
            }
            if (entry.kind() == Kind.FILE) {
                store.open(entry.path(), 0).close();
            }
            files.add(entry.kind() == Kind.FILE ? ProcessPaths.shared(entry) : entry);
        }
    }

    static boolean isGlob(String path) {
        return WILDCARD.matcher(path).find();
    }

    static boolean visible(String name) {
        return !name.startsWith(".") && !name.startsWith("_");
    }
}
