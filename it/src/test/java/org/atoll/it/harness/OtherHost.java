package org.atoll.it.harness;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;

/** Makes a command believe that it runs on another machine, which shares only the file system with this one. */
public final class OtherHost {
    private OtherHost() {}

    /** Returns the words that give the command after them another kernel's id. They need root. */
    public static List<String> kernel(Path folder) throws IOException {
        Path id = Files.writeString(Files.createTempFile(folder, "boot-id", ""), UUID.randomUUID() + "\n");
        return List.of(
                "unshare",
                "--mount",
                "sh",
                "-c",
                "mount --bind \"$0\" /proc/sys/kernel/random/boot_id && exec \"$@\"",
                id.toString());
    }

    /**
     * Leaves a job's client with its lock on a file that nobody else can open, which is all that a lock is where hosts
     * do not share them.
     */
    public static void hideLock(Path jobFolder) throws IOException {
        Files.delete(jobFolder.resolve(".lock"));
    }
}
