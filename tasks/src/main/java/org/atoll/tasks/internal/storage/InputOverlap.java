package org.atoll.tasks.internal.storage;

import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.atoll.tasks.internal.storage.Store.Entry;
import org.atoll.tasks.internal.storage.Store.Kind;

/** Finds out whether a {@link Listing} of an input would include a file, once that file had been written. */
public final class InputOverlap {
    /** As the last name of a path, stands for files of any names at any depth. */
    public static final String ANY_FILES = "*";

    private static final Logger LOG = Logger.getLogger(InputOverlap.class.getName());
    private static final Pattern SCHEME_AND_HOST = Pattern.compile("^[^/]*:(//[^/]*)?");

    private final Store store;

    /** The real path of the longest part of the file's path that exists. */
    private final String existing;

    /** The names after that part. */
    private final List<String> missing = new ArrayList<>();

    private final Set<String> visited = new HashSet<>();

    private InputOverlap(String file) throws IOException {
        store = Store.of(file);
        String path = realPath(file);
        while (store.find(path).isEmpty()) {
            int slash = path.lastIndexOf('/', path.length() - 2);
            if (slash < 0) {
                throw new IOException("No part of " + file + " exists");
            }
            missing.add(0, path.substring(slash + 1).replace("/", ""));
            path = path.substring(0, slash + 1);
        }
        existing = realPath(path);
    }

    /** Throws from {@code refusal} if one of some files, folders and globs includes the file, or would. */
    public static void check(String file, List<String> inputs, Refusal refusal) {
        for (String input : inputs) {
            try {
                if (!input.isEmpty() && Store.of(input).equals(Store.of(file))) {
                    InputOverlap overlap = new InputOverlap(file);
                    if (overlap.isIn(input)) {
                        throw refusal.of(overlap.objection(file, input));
                    }
                }
            } catch (IOException | PatternSyntaxException e) {
                LOG.log(Level.FINE, "Whoever lists " + input + " or writes " + file + " reports this", e);
            }
        }
    }

    private String objection(String file, String input) {
        return missing.isEmpty()
                ? "Will not overwrite " + file + ", which is an input. Name a path that " + input + " does not include."
                : "Will not write " + file + ", since the next command would read it as a part of the input " + input
                        + ". Name a path outside that input, or start the name that you gave with _.";
    }

    private boolean isIn(String input) throws IOException {
        Optional<Entry> exact = store.find(input);
        if (exact.isPresent()) {
            return isBelow(List.of(exact.get()));
        }
        if (!Listing.isGlob(input)) {
            return false;
        }
        for (String pattern : store.alternatives(input)) {
            if (isBelow(store.glob(pattern, Listing::visible)) || wouldMatch(store.resolve(pattern))) {
                return true;
            }
        }
        return false;
    }

    /** Follows links, as a listing does. */
    private boolean isBelow(List<Entry> entries) throws IOException {
        for (Entry entry : entries) {
            String path = realPath(entry.path());
            if (path.equals(existing) && entry.kind() != Kind.STREAM) {
                return missing.stream().allMatch(Listing::visible);
            }
            if (entry.kind() == Kind.FOLDER
                    && visited.add(path)
                    && isBelow(store.children(entry.path(), Listing::visible))) {
                return true;
            }
        }
        return false;
    }

    /** Tries each way to cut a glob into a head that matches the existing folder and a tail for the missing names. */
    private boolean wouldMatch(String pattern) throws IOException {
        int root = pattern.length()
                - SCHEME_AND_HOST.matcher(pattern).replaceFirst("").length();
        for (int slash = pattern.indexOf('/', root); slash >= 0; slash = pattern.indexOf('/', slash + 1)) {
            if (matchesMissing(List.of(pattern.substring(slash + 1).split("/+", 0)))) {
                for (Entry folder : store.glob(pattern.substring(0, slash + 1), Listing::visible)) {
                    if (realPath(folder.path()).equals(existing)) {
                        return true;
                    }
                }
            }
        }
        return false;
    }

    private boolean matchesMissing(List<String> parts) throws IOException {
        for (int i = 0; i < missing.size(); i++) {
            String name = missing.get(i);
            if (name.equals(ANY_FILES) && i == missing.size() - 1) {
                return true;
            }
            boolean listed = i < parts.size()
                    ? name.equals(parts.get(i)) || (Listing.visible(name) && store.matches(parts.get(i), name))
                    : Listing.visible(name);
            if (!listed) {
                return false;
            }
        }
        return parts.size() <= missing.size();
    }

    private String realPath(String path) throws IOException {
        String resolved = store.resolve(path);
        return store instanceof LocalStore ? new File(resolved).getCanonicalPath() : resolved;
    }
}
