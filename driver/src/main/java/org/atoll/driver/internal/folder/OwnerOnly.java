package org.atoll.driver.internal.folder;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Collections;
import java.util.Set;

/** Makes files and folders that nobody but their owner could ever have opened, whatever the umask. */
public final class OwnerOnly {
    private static final Set<PosixFilePermission> FILE = PosixFilePermissions.fromString("rw-------");
    private static final Set<PosixFilePermission> FOLDER = PosixFilePermissions.fromString("rwx------");

    private OwnerOnly() {}

    static Path createFile(Path file) throws IOException {
        return Files.createFile(file, PosixFilePermissions.asFileAttribute(FILE));
    }

    /** Leaves a folder that exists as it is. Missing parents may be for other files, and get the usual mode. */
    static Path createFolder(Path folder) throws IOException {
        if (!Files.isDirectory(folder)) {
            Path parent = folder.toAbsolutePath().getParent();
            if (parent != null && !Files.isDirectory(parent)) {
                Files.createDirectories(parent);
            }
            try {
                Files.createDirectory(folder, PosixFilePermissions.asFileAttribute(FOLDER));
            } catch (FileAlreadyExistsException e) {
                // Another command may have made it just now.
                if (!Files.isDirectory(folder)) {
                    throw e;
                }
            }
        }
        return folder;
    }

    /** Takes from the group and from others whatever they may do. */
    static void restrict(Path folder) throws IOException {
        Set<PosixFilePermission> permissions = Files.getPosixFilePermissions(folder);
        if (permissions.retainAll(FOLDER)) {
            Files.setPosixFilePermissions(folder, permissions);
        }
    }

    /** Tells whether the modes of a file and of the folders above it may let another user read it. */
    public static boolean othersMayRead(Path file) throws IOException {
        Path real = file.toRealPath();
        boolean open = hasAny(real, PosixFilePermission.GROUP_READ, PosixFilePermission.OTHERS_READ);
        for (Path folder = real.getParent(); open && folder != null; folder = folder.getParent()) {
            open = hasAny(folder, PosixFilePermission.GROUP_EXECUTE, PosixFilePermission.OTHERS_EXECUTE);
        }
        return open;
    }

    private static boolean hasAny(Path path, PosixFilePermission... wanted) throws IOException {
        return !Collections.disjoint(Files.getPosixFilePermissions(path), Set.of(wanted));
    }
}
