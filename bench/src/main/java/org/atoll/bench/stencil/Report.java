package org.atoll.bench.stencil;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.atoll.operators.Group;
import org.atoll.operators.Op;

/**
 * What one run of the stencil prints. Each figure but the checksum is the largest among its tasks.
 *
 * @param nanos of all the timed steps
 * @param peakBytes a process's peak resident size
 * @param copyBytes the disk space of a process's file of copies
 */
record Report(long checksum, long nanos, long peakBytes, long copyBytes) {
    private static final int BLOCK_BYTES = 512;

    /** Every member calls this, with its own time and the checksum of its own strips. */
    static Report of(Group group, long nanos, long checksum) throws IOException {
        long[] sum = {checksum};
        long[] largest = {nanos, ownPeakBytes(), ownCopyBytes()};
        group.allReduce(sum, Op.SUM);
        group.allReduce(largest, Op.MAX);
        return new Report(sum[0], largest[0], largest[1], largest[2]);
    }

    static Report parse(String line) {
        long[] fields = Stream.of(line.strip().split(" ", -1))
                .mapToLong(Long::parseLong)
                .toArray();
        return new Report(fields[0], fields[1], fields[2], fields[3]);
    }

    byte[] toBytes() {
        return (checksum + " " + nanos + " " + peakBytes + " " + copyBytes).getBytes(StandardCharsets.UTF_8);
    }

    private static long ownPeakBytes() throws IOException {
        return Files.readAllLines(Path.of("/proc/self/status")).stream()
                .filter(line -> line.startsWith("VmHWM:"))
                .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")) << 10)
                .findAny()
                .orElseThrow();
    }

    /** The file has been deleted, so only its descriptor leads to it. */
    private static long ownCopyBytes() throws IOException {
        long bytes = 0;
        Path folder = Path.of("/proc/self/fd").toRealPath();
        try (DirectoryStream<Path> descriptors = Files.newDirectoryStream(folder)) {
            for (Path descriptor : descriptors) {
                bytes += isCopies(descriptor) ? allocatedBytes(descriptor) : 0;
            }
        }
        return bytes;
    }

    private static boolean isCopies(Path descriptor) throws IOException {
        try {
            return Files.readSymbolicLink(descriptor).toString().contains("/atoll-partitions-");
        } catch (NoSuchFileException closedMeanwhile) {
            return false;
        }
    }

    /** The file has holes, and Java tells only its length. */
    private static long allocatedBytes(Path file) throws IOException {
        Process stat = new ProcessBuilder("stat", "--dereference", "--format=%b", file.toString()).start();
        try (BufferedReader blocks = stat.inputReader(StandardCharsets.UTF_8)) {
            return Long.parseLong(blocks.readLine()) * BLOCK_BYTES;
        }
    }
}
