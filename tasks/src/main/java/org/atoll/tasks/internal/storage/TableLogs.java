package org.atoll.tasks.internal.storage;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.atoll.tasks.internal.storage.Store.Entry;
import org.atoll.tasks.internal.storage.Store.Kind;

/**
 * Finds the log of a Delta, Iceberg or Hudi table above its files. Only that log says which of their rows are current.
 */
final class TableLogs {
    private static final Pattern DATA_FILE = Pattern.compile("\\.(parquet|orc|avro)$");

    /** What is left of a path when it has no folder above it. */
    private static final Pattern TOP = Pattern.compile("([^/]+:/?)?");

    private TableLogs() {}

    /** Refuses files of such a table, whether they are all of it or not. */
    static void refuse(Store store, List<Entry> files, Refusal refusal) throws IOException {
        Set<String> listedFolders = new HashSet<>();
        Set<String> checked = new HashSet<>();
        for (Entry file : files) {
            if (!DATA_FILE.matcher(file.name()).find() || !listedFolders.add(parent(file.path()))) {
                continue;
            }
            // Through any link, since the table's root may be above the link's target.
            String folder = parent(store.resolve(file.path()));
            for (; !TOP.matcher(folder).matches() && checked.add(folder); folder = parent(folder)) {
                Optional<String> table = tableAt(store, folder);
                if (table.isPresent()) {
                    throw refusal.of(file.path() + " is part of " + table.get()
                            + ", whose files may hold rows that were overwritten or deleted. Atoll does not read its"
                            + " log. Export the table to plain Parquet or CSV in another folder.");
                }
            }
        }
    }

    private static Optional<String> tableAt(Store store, String folder) throws IOException {
        try {
            if (isFolder(store, folder + "/_delta_log")) {
                return Optional.of("the Delta table " + folder);
            } else if (isFolder(store, folder + "/.hoodie")) {
                return Optional.of("the Hudi table " + folder);
            } else if (folder.endsWith("/data") && isIcebergMetadata(store, parent(folder) + "/metadata")) {
                return Optional.of("the Iceberg table " + parent(folder));
            }
            return Optional.empty();
        } catch (AccessDeniedException e) {
            // An object store may grant a user one prefix alone, and a table's reader is granted its log.
            return Optional.empty();
        }
    }

    private static boolean isIcebergMetadata(Store store, String folder) throws IOException {
        return isFolder(store, folder)
                && !store.children(folder, name -> name.contains(".metadata.json"))
                        .isEmpty();
    }

    private static boolean isFolder(Store store, String path) throws IOException {
        return store.find(path).filter(entry -> entry.kind() == Kind.FOLDER).isPresent();
    }

    private static String parent(String path) {
        return path.substring(0, Math.max(0, path.lastIndexOf('/')));
    }
}
