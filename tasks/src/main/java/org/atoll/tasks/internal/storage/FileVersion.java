package org.atoll.tasks.internal.storage;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Map;
import org.apache.hadoop.fs.FileStatus;

/** What a file system says of a file that changes when the file does. */
public final class FileVersion {
    private static final Path BOOT_ID = Path.of("/proc/sys/kernel/random/boot_id");
    private static final String ON_MACHINE = " on ";

    private FileVersion() {}

    /**
     * A local path may name a copy on each machine, or a shared file. Either has the same size and date there, to the
     * second, which is all that some file systems and archives keep.
     */
    public static boolean matches(String earlier, String now) {
        return machine(earlier).equals(machine(now))
                ? earlier.equals(now)
                : sizeAndDate(earlier).equals(sizeAndDate(now));
    }

    /** Tells whether a version was taken on another machine. */
    public static boolean isForeign(String version) throws IOException {
        return !machine(version).isEmpty() && !machine(version).equals(thisMachine());
    }

    /** Returns the version of a file that has just been listed. Its size is the one that the listing gave. */
    public static String of(Store.Entry listed) throws IOException {
        String version = of(listed.path());
        if (!version.startsWith(listed.bytes() + " ")) {
            throw new IOException(listed.path() + " is being changed");
        }
        return version;
    }

    /**
     * Returns a text to compare with an earlier one; empty if the file is gone. For a local file it includes the time
     * of the last change of status, which {@code cp -p} and {@code touch} cannot set back.
     */
    public static String of(String file) throws IOException {
        Store store = Store.of(file);
        try {
            if (store instanceof LocalStore) {
                Map<String, Object> status =
                        Files.readAttributes(Path.of(store.resolve(file)), "unix:size,lastModifiedTime,ctime");
                return status.get("size") + " " + status.get("lastModifiedTime") + " " + status.get("ctime")
                        + thisMachine();
            }
            org.apache.hadoop.fs.Path path = store.hadoopPath(file);
            FileStatus status = path.getFileSystem(HadoopSite.configuration()).getFileStatus(path);
            return status.getLen() + " " + status.getModificationTime();
        } catch (NoSuchFileException | FileNotFoundException e) {
            return "";
        }
    }

    /** Returns the size that a file had in a version. */
    public static long bytes(String version) {
        return Long.parseLong(version.substring(0, version.indexOf(' ')));
    }

    private static String machine(String version) {
        int start = version.indexOf(ON_MACHINE);
        return start < 0 ? "" : version.substring(start);
    }

    private static String thisMachine() throws IOException {
        return ON_MACHINE + (Files.exists(BOOT_ID) ? Files.readString(BOOT_ID).strip() : "");
    }

    private static String sizeAndDate(String version) {
        return version.replaceFirst("(\\.\\d+)?Z .*", "");
    }
}
