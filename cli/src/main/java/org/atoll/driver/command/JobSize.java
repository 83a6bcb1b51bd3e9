package org.atoll.driver.command;

import com.sun.management.OperatingSystemMXBean;
import java.io.IOException;
import java.io.InputStream;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import org.atoll.tasks.BadInputException;
import org.atoll.tasks.internal.storage.Compression;
import org.atoll.tasks.internal.storage.Listing;
import org.atoll.tasks.internal.storage.Store;
import org.atoll.tasks.internal.storage.Store.Entry;

/**
 * The size of a local job. Neither the rows' bytes in memory nor the model's are known before the input has been read.
 * So the memory is a limit, as high as the machine allows, and each heap starts at what it is likely to need.
 *
 * @param workerHeapMb the heap that a worker starts with
 * @param masterHeapMb the heap that a master starts with
 */
record JobSize(int workers, int cores, int memoryMb, int workerHeapMb, int masterHeapMb) {
    /** Starting a JVM takes about as long as reading this much text. */
    private static final long TEXT_MB_PER_WORKER = 64;

    /** A worker's threads stop for each collection, and one of them adds up the sums of all. */
    private static final int MAX_CORES = 16;

    /** The limit that a worker gets however many there are, and that a further worker must have room for. */
    private static final int USUAL_MEMORY_MB = 1024;

    private static final int MIN_MEMORY_MB = 128;

    /** The heap is then just below 32 GB. A larger one has wider references, and cannot use the class archive. */
    private static final int COMPACT_MEMORY_MB = 34_000;

    /** What the rows of a megabyte of short pairs take, with the collector's room. */
    private static final int MEMORY_PER_TEXT = 4;

    private static final int BASE_HEAP_MB = 192;

    /** What a core needs to sort its rows, and then for its sums. */
    private static final int HEAP_MB_PER_CORE = 32;

    /** The processors and the memory that this process may use. */
    record Machine(int processors, long memoryMb) {
        private static final int CLIENT_AND_DRIVER_MB = 256;

        /** The JVM gives a container's limits for both, where there are any. */
        static Machine current() {
            OperatingSystemMXBean system = (OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
            return new Machine(Runtime.getRuntime().availableProcessors(), system.getTotalMemorySize() >> 20);
        }

        /** Leaves a tenth to the system. */
        long evaluatorsMb() {
            return memoryMb * 9 / 10 - CLIENT_AND_DRIVER_MB;
        }
    }

    /**
     * The stored size of an input.
     *
     * @param packedMb of the files that are compressed or Parquet
     * @param readers the most workers that can share it
     */
    record Input(long plainMb, long packedMb, int readers) {
        private static final int USUAL_PACKING = 5;

        /** A cell of two characters takes 12 bytes, and the collector needs room beside it. */
        private static final int MAX_MEMORY_PER_PLAIN = 10;

        private static final int MAX_MEMORY_PER_PACKED = 500;

        private static final byte[] PARQUET = {'P', 'A', 'R', '1'};

        static Input of(Workload workload) throws IOException {
            List<Entry> files = Listing.of(workload.inputs(), BadInputException::new);
            List<Entry> uncompressed = files.stream()
                    .filter(file -> Compression.of(file.path()).isEmpty())
                    .toList();
            long plain = isParquet(uncompressed) ? 0 : bytes(uncompressed);
            return new Input(
                    divideUp(plain, 1 << 20),
                    divideUp(bytes(files) - plain, 1 << 20),
                    uncompressed.isEmpty() ? Math.max(1, files.size()) : Integer.MAX_VALUE);
        }

        /** Such files need have no suffix, so the start of the largest speaks for all. A pipe is never opened. */
        private static boolean isParquet(List<Entry> files) throws IOException {
            Optional<Entry> largest = files.stream()
                    .filter(file -> file.kind() == Store.Kind.FILE)
                    .max(Comparator.comparingLong(Entry::bytes));
            if (largest.isEmpty()) {
                return false;
            }
            String path = largest.get().path();
            try (InputStream in = Store.of(path).open(path, 0)) {
                return Arrays.equals(in.readNBytes(PARQUET.length), PARQUET);
            }
        }

        private static long bytes(List<Entry> files) {
            return files.stream().mapToLong(Entry::bytes).sum();
        }

        long textMb() {
            return plainMb + USUAL_PACKING * packedMb;
        }

        long maxMemoryMb() {
            return MAX_MEMORY_PER_PLAIN * plainMb + MAX_MEMORY_PER_PACKED * packedMb;
        }
    }

    /**
     * What the user has chosen. A value that no job can have is kept too, for the job to refuse.
     *
     * @param leastWorkers how many the other options presume
     */
    record Given(OptionalInt workers, OptionalInt cores, OptionalInt memoryMb, int leastWorkers) {}

    static JobSize of(Workload.Kind kind, Machine machine, Input input, Given given) {
        return kind == Workload.Kind.TRAINING ? training(machine, input, given) : scoring(machine, input, given);
    }

    /** Threads share one model and one compiler, so a few workers with many cores are faster and smaller. */
    private static JobSize training(Machine machine, Input input, Given given) {
        long textMb = input.textMb();
        long threads = within(1, textMb, machine.processors());
        long forCores = given.cores().isPresent()
                ? threads / Math.max(1, given.cores().getAsInt())
                : divideUp(threads, MAX_CORES);
        long forMemory = given.memoryMb().isPresent()
                ? divideUp(
                        MEMORY_PER_TEXT * textMb, Math.max(1, given.memoryMb().getAsInt()))
                : 1;
        long wanted = Math.max(Math.min(forCores, divideUp(textMb, TEXT_MB_PER_WORKER)), forMemory);
        int workers = workers(wanted, 1, machine, input, given);
        long sharing = Math.max(1, workers);
        long mostCores =
                Math.min(machine.processors() / sharing, given.workers().isPresent() ? threads : MAX_CORES);
        int cores = given.cores().orElse(within(1, divideUp(threads, sharing), mostCores));

        long holders = Math.min(sharing, input.readers());
        long mostMb = input.maxMemoryMb() / holders;
        // The master holds no rows. Where they may need more than an equal share, it is left an eighth.
        long limitMb = Math.max(
                machine.evaluatorsMb() / (sharing + 1), Math.min(mostMb, machine.evaluatorsMb() * 7 / 8 / holders));
        long shareMb = textMb / holders;
        long workMb = Math.min(shareMb, (long) HEAP_MB_PER_CORE * cores);
        return new JobSize(
                workers,
                cores,
                memoryMb(Math.min(limitMb, Math.max(mostMb, COMPACT_MEMORY_MB)), machine, given),
                within(BASE_HEAP_MB, BASE_HEAP_MB + shareMb / 2 + workMb, Integer.MAX_VALUE),
                within(BASE_HEAP_MB, BASE_HEAP_MB + textMb / 4, BASE_HEAP_MB * 5 / 4));
    }

    private static JobSize scoring(Machine machine, Input input, Given given) {
        int cores = given.cores().orElse(1);
        long wanted = Math.min(divideUp(input.textMb(), TEXT_MB_PER_WORKER), machine.processors() / Math.max(1, cores));
        int workers = workers(wanted, 0, machine, input, given);
        long limitMb = Math.min(machine.evaluatorsMb() / Math.max(1, workers), COMPACT_MEMORY_MB);
        return new JobSize(workers, cores, memoryMb(limitMb, machine, given), BASE_HEAP_MB, BASE_HEAP_MB);
    }

    private static int workers(long wanted, int masters, Machine machine, Input input, Given given) {
        long room = machine.evaluatorsMb() / Math.max(1, given.memoryMb().orElse(USUAL_MEMORY_MB)) - masters;
        return given.workers()
                .orElse(within(Math.max(1, given.leastWorkers()), wanted, Math.min(room, input.readers())));
    }

    private static int memoryMb(long limitMb, Machine machine, Given given) {
        int least = within(MIN_MEMORY_MB, machine.evaluatorsMb() / 2, USUAL_MEMORY_MB);
        return given.memoryMb().orElse(within(least, limitMb, Integer.MAX_VALUE));
    }

    /** The lower bound wins over the upper. */
    private static int within(int least, long value, long most) {
        return (int) Math.max(least, Math.min(value, most));
    }

    private static long divideUp(long dividend, long divisor) {
        return (dividend + divisor - 1) / divisor;
    }

    /** Returns the options that would give this size. */
    String options() {
        return "--workers " + workers + " --cores " + cores + " --memory " + memoryMb;
    }
}
