package org.atoll.tasks.internal.storage;

import java.io.IOException;
import java.util.HexFormat;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Predicate;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.atoll.tasks.internal.storage.Store.Entry;
import org.atoll.tasks.internal.storage.Store.Kind;

/**
 * The hidden files that an {@link AtomicFile} writes, and that a killed writer leaves. A writer whose draft is deleted
 * fails, and replaces nothing. A draft that cannot be deleted costs only space, so that is logged.
 */
public final class Drafts {
    private static final Logger LOG = Logger.getLogger(Drafts.class.getName());

    /** Where a rename takes steps, the old file is named after the draft in between. */
    private static final Pattern NAME = Pattern.compile("(?s)\\.(.+)\\.[0-9a-f]{16}\\.tmp(\\.old)?");

    private Drafts() {}

    /** Returns a new path beside a file. It is unique because an evicted attempt may still be writing. */
    static String pathFor(String file) {
        int name = file.lastIndexOf('/') + 1;
        String unique = HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong());
        return file.substring(0, name) + "." + file.substring(name) + "." + unique + ".tmp";
    }

    public static boolean isDraft(String name) {
        return NAME.matcher(name).matches();
    }

    /** Deletes the drafts of one file. */
    public static void deleteOf(String file) {
        try {
            Store store = Store.of(file);
            String target = store.resolve(file);
            int start = target.lastIndexOf('/') + 1;
            for (Entry draft : store.children(target.substring(0, start), name -> {
                Matcher parts = NAME.matcher(name);
                return parts.matches() && parts.group(1).equals(target.substring(start));
            })) {
                store.delete(draft.path());
            }
        } catch (IOException e) {
            LOG.log(Level.WARNING, "Could not delete the drafts of " + file, e);
        }
    }

    /** Deletes the drafts among those entries of a folder whose names pass a test, and at any depth below them. */
    public static void deleteBelow(String folder, Predicate<String> names) {
        try {
            for (Entry entry : Store.of(folder).children(folder, names)) {
                if (entry.kind() == Kind.FOLDER) {
                    deleteBelow(entry.path(), name -> true);
                } else if (isDraft(entry.name())) {
                    Store.of(folder).delete(entry.path());
                }
            }
        } catch (IOException e) {
            LOG.log(Level.WARNING, "Could not delete the drafts in " + folder, e);
        }
    }
}
