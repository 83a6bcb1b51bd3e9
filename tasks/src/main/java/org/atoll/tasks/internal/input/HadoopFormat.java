package org.atoll.tasks.internal.input;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.io.compress.CompressionCodecFactory;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.InputFormat;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.JobID;
import org.apache.hadoop.mapreduce.RecordReader;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.lib.input.CombineFileSplit;
import org.apache.hadoop.mapreduce.lib.input.CombineTextInputFormat;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.input.FileSplit;
import org.apache.hadoop.mapreduce.lib.input.KeyValueTextInputFormat;
import org.apache.hadoop.mapreduce.lib.input.NLineInputFormat;
import org.apache.hadoop.mapreduce.lib.input.TextInputFormat;
import org.apache.hadoop.mapreduce.task.JobContextImpl;
import org.apache.hadoop.mapreduce.task.TaskAttemptContextImpl;
import org.apache.hadoop.util.ReflectionUtils;
import org.atoll.tasks.BadInputException;
import org.atoll.tasks.internal.storage.Compression;
import org.atoll.tasks.internal.storage.FileVersion;
import org.atoll.tasks.internal.storage.HadoopSite;
import org.atoll.tasks.internal.storage.Store;
import org.atoll.tasks.internal.storage.Store.Entry;

/** An {@code InputFormat} of either of Hadoop's two APIs, {@code mapreduce} or the older {@code mapred}. */
final class HadoopFormat {
    /** A split's last record may end beyond it, so this much more is checked with it. */
    private static final long OVERLAP_BYTES = 1 << 16;

    /** Hadoop's formats for lines, which read a file as it is stored if they have no codec for it. */
    private static final List<Class<?>> TEXT_FORMATS = List.of(
            TextInputFormat.class,
            KeyValueTextInputFormat.class,
            NLineInputFormat.class,
            CombineTextInputFormat.class,
            org.apache.hadoop.mapred.TextInputFormat.class,
            org.apache.hadoop.mapred.KeyValueTextInputFormat.class,
            org.apache.hadoop.mapred.lib.NLineInputFormat.class,
            org.apache.hadoop.mapred.lib.CombineTextInputFormat.class);

    private final JobConf job;
    private final Object format;

    private HadoopFormat(JobConf job, Object format) {
        this.job = job;
        this.format = format;
    }

    static HadoopFormat named(String className, ClassLoader loader) throws IOException {
        JobConf job = new JobConf(HadoopSite.configuration());
        job.setClassLoader(loader);
        ReadingCodec.install(job);
        Class<?> type = job.getClassByNameOrNull(className);
        if (type == null) {
            throw new BadInputException(
                    "There is no input format " + className + ". Check its spelling, and that one of the jars has it.");
        }
        if (!InputFormat.class.isAssignableFrom(type)
                && !org.apache.hadoop.mapred.InputFormat.class.isAssignableFrom(type)) {
            throw new BadInputException(className + " is not a Hadoop InputFormat.");
        }
        return new HadoopFormat(job, ReflectionUtils.newInstance(type, job));
    }

    List<Split> cut(List<Entry> files, long shardBytes) throws IOException {
        Map<Path, FileRange> wholeFiles = new HashMap<>();
        CompressionCodecFactory codecs = new CompressionCodecFactory(job);
        for (Entry file : files) {
            Path path = Store.of(file.path()).hadoopPath(file.path());
            if (TEXT_FORMATS.contains(format.getClass())) {
                checkText(file.path(), codecs.getCodec(path) != null);
            }
            wholeFiles.put(path, new FileRange(file.path(), 0, file.bytes(), FileVersion.of(file)));
        }
        // The format takes its inputs for globs, and these are already the names of files.
        Path[] paths = files.stream()
                .map(file -> Store.of(file.path()).hadoopPath(file.path().replaceAll("[*?\\[\\]{}\\\\]", "\\\\$0")))
                .toArray(Path[]::new);
        org.apache.hadoop.mapred.FileInputFormat.setInputPaths(job, paths);
        job.setLong(FileInputFormat.SPLIT_MAXSIZE, shardBytes);
        List<Split> splits = new ArrayList<>();
        if (format instanceof org.apache.hadoop.mapred.InputFormat<?, ?> older) {
            long wanted = files.stream().mapToLong(Entry::bytes).sum() / shardBytes + 1;
            for (org.apache.hadoop.mapred.InputSplit split : older.getSplits(job, (int) wanted)) {
                splits.add(describe(split, split.getLength(), wholeFiles));
            }
            return inOrder(splits, files);
        }
        try {
            for (InputSplit split : ((InputFormat<?, ?>) format).getSplits(new JobContextImpl(job, new JobID()))) {
                splits.add(describe(split, split.getLength(), wholeFiles));
            }
            return inOrder(splits, files);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("interrupted");
        }
    }

    /**
     * Sorts splits by their file's place in the input, and then by their start, since a format may list them in any
     * order. If some split is not part of an input file, the format's order is the only one that there is.
     */
    private static List<Split> inOrder(List<Split> splits, List<Entry> files) throws IOException {
        record Start(String file, long offset) {}
        record Placed(int place, Split split) {}
        Map<String, List<Integer>> places = new HashMap<>();
        for (int place = 0; place < files.size(); place++) {
            String file = files.get(place).path();
            places.computeIfAbsent(Store.of(file).hadoopPath(file).toString(), absent -> new ArrayList<>())
                    .add(place);
        }
        Map<Start, Integer> seen = new HashMap<>();
        List<Placed> placed = new ArrayList<>();
        for (Split split : splits) {
            List<Integer> ofFile = places.get(split.file());
            if (ofFile == null) {
                return splits;
            }
            // A file that is given twice has each of its splits twice.
            int earlier = seen.merge(new Start(split.file(), split.start()), 1, Integer::sum) - 1;
            placed.add(new Placed(ofFile.get(earlier % ofFile.size()), split));
        }
        return placed.stream()
                .sorted(Comparator.comparingInt(Placed::place).thenComparingLong(each -> each.split.start()))
                .map(Placed::split)
                .toList();
    }

    @SuppressWarnings("unchecked") // Only the caller knows the format's key and value types.
    <K, V> void read(Split split, BiConsumer<K, V> records) throws IOException, InterruptedException {
        job.set(ReadingCodec.FILE, split.ranges().stream().map(FileRange::file).collect(Collectors.joining(" or ")));
        if (format instanceof InputFormat) {
            read((InputFormat<K, V>) format, (InputSplit) restore(split), records);
            return;
        }
        try (var reader = ((org.apache.hadoop.mapred.InputFormat<K, V>) format)
                .getRecordReader(
                        (org.apache.hadoop.mapred.InputSplit) restore(split),
                        job,
                        org.apache.hadoop.mapred.Reporter.NULL)) {
            K key = reader.createKey();
            V value = reader.createValue();
            while (reader.next(key, value)) {
                records.accept(key, value);
            }
        }
    }

    private <K, V> void read(InputFormat<K, V> current, InputSplit split, BiConsumer<K, V> records)
            throws IOException, InterruptedException {
        TaskAttemptContext context = new TaskAttemptContextImpl(job, new TaskAttemptID());
        try (RecordReader<K, V> reader = current.createRecordReader(split, context)) {
            reader.initialize(split, context);
            while (reader.nextKeyValue()) {
                records.accept(reader.getCurrentKey(), reader.getCurrentValue());
            }
        }
    }

    private void checkText(String file, boolean hasCodec) {
        Compression.checkText(file, BadInputException::new);
        if (!hasCodec && Compression.of(file).isPresent()) {
            throw new BadInputException(format.getClass().getName() + " has no codec for " + file
                    + ". Give the file Hadoop's suffix for its compression, or leave out --input-format.");
        }
    }

    private static Split describe(Object split, long storedBytes, Map<Path, FileRange> wholeFiles) throws IOException {
        if (!(split instanceof Writable writable)) {
            throw new BadInputException(
                    split.getClass().getName() + " is not Writable, so it cannot be sent to a task.");
        }
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(bytes);
        out.writeUTF(split.getClass().getName());
        writable.write(out);
        List<FileSplit> parts = parts(split);
        List<FileRange> ranges = new ArrayList<>();
        for (FileSplit part : parts) {
            FileRange whole = wholeFiles.get(part.getPath());
            if (whole != null && part.getStart() >= 0 && part.getStart() < whole.bytes()) {
                long length = Math.min(whole.bytes() - part.getStart(), Math.max(0, part.getLength()) + OVERLAP_BYTES);
                ranges.add(new FileRange(whole.file(), part.getStart(), length, whole.version()));
            }
        }
        return parts.size() == 1
                ? new Split(
                        parts.get(0).getPath().toString(),
                        parts.get(0).getStart(),
                        storedBytes,
                        bytes.toByteArray(),
                        ranges)
                : new Split("", 0, storedBytes, bytes.toByteArray(), ranges);
    }

    private static List<FileSplit> parts(Object split) {
        if (split instanceof FileSplit part) {
            return List.of(part);
        }
        if (split instanceof org.apache.hadoop.mapred.FileSplit part) {
            return List.of(new FileSplit(part.getPath(), part.getStart(), part.getLength(), null));
        }
        if (split instanceof CombineFileSplit all) {
            return IntStream.range(0, all.getNumPaths())
                    .mapToObj(i -> new FileSplit(all.getPath(i), all.getOffset(i), all.getLength(i), null))
                    .toList();
        }
        return List.of();
    }

    private Object restore(Split split) throws IOException {
        DataInputStream in = new DataInputStream(new ByteArrayInputStream(split.hadoopSplit()));
        try {
            Writable restored = (Writable) ReflectionUtils.newInstance(job.getClassByName(in.readUTF()), job);
            restored.readFields(in);
            return restored;
        } catch (ClassNotFoundException e) {
            throw new IOException("The job's jars lack the class of its input splits", e);
        }
    }
}
