package org.atoll.tasks.internal.storage;

import java.io.IOException;
import java.net.InetAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.UUID;

/**
 * Names a process in a file that other hosts may read. A pid alone does not: on another host, in another container or
 * after a reboot it is some other process's, or nobody's. What a system does not tell is empty.
 *
 * @param machine tells apart hosts of one name, and outlasts a reboot
 * @param boot names one run of a kernel, which containers share
 * @param start when it started, as a text that setting the clock does not change
 */
public record HostProcess(String host, String machine, String boot, String pidNamespace, long pid, String start) {
    private static final Path PROC = Path.of("/proc");

    /** The place of the start time in a process's {@code stat}, counted from its state. */
    private static final int START_FIELD = 19;

    private static final HostProcess CURRENT = identify();

    public static HostProcess current() {
        return CURRENT;
    }

    /** Tells whether it had the same table of processes as this one, so that {@link #find} can tell if it runs. */
    public boolean isVisible() {
        return host.equals(CURRENT.host) && sharesKernel() && pidNamespace.equals(CURRENT.pidNamespace);
    }

    public boolean sharesKernel() {
        return boot.equals(CURRENT.boot) && (!boot.isEmpty() || host.equals(CURRENT.host));
    }

    /** Tells whether it ran on this host before that was last started. */
    public boolean isOfEarlierBoot() {
        return host.equals(CURRENT.host) && machine.equals(CURRENT.machine) && !sharesKernel();
    }

    /** Returns the process, if it is visible and still runs. */
    public Optional<ProcessHandle> find() {
        return isVisible()
                ? ProcessHandle.of(pid).filter(found -> startOf(found).equals(Optional.of(start)))
                : Optional.empty();
    }

    private static HostProcess identify() {
        ProcessHandle self = ProcessHandle.current();
        // The machine's id is not to be shown as it is.
        String machine = "atoll " + read(Path.of("/etc/machine-id")).orElse("");
        return new HostProcess(
                read(PROC.resolve("sys/kernel/hostname")).orElseGet(HostProcess::lookUpHost),
                UUID.nameUUIDFromBytes(machine.getBytes(StandardCharsets.UTF_8)).toString(),
                read(PROC.resolve("sys/kernel/random/boot_id")).orElse(""),
                pidNamespace(self),
                self.pid(),
                startOf(self).orElse(""));
    }

    /** A process whose {@code /proc} is another namespace's can look nobody up, so it shares its table with nobody. */
    private static String pidNamespace(ProcessHandle self) {
        try {
            return Files.readSymbolicLink(PROC.resolve("self")).toString().equals(Long.toString(self.pid()))
                    ? Files.readSymbolicLink(PROC.resolve("self/ns/pid")).toString()
                    : UUID.randomUUID().toString();
        } catch (IOException e) {
            return "";
        }
    }

    /** Is empty for a process that has died, though nobody may have reaped it. */
    private static Optional<String> startOf(ProcessHandle process) {
        if (!Files.exists(PROC.resolve("self/stat"))) {
            return process.info().startInstant().map(Object::toString);
        }
        return read(PROC.resolve(process.pid() + "/stat"))
                .map(stat -> stat.substring(stat.lastIndexOf(')') + 1).strip().split(" ", -1))
                .filter(fields -> fields.length > START_FIELD && !fields[0].equals("Z"))
                .map(fields -> fields[START_FIELD]);
    }

    private static Optional<String> read(Path file) {
        try {
            return Optional.of(new String(Files.readAllBytes(file), StandardCharsets.UTF_8).strip());
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    /** A look-up may be slow, or fail. */
    private static String lookUpHost() {
        try {
            return InetAddress.getLocalHost().getHostName();
        } catch (IOException e) {
            return "a host without a name";
        }
    }
}
