package org.atoll.tasks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.lang.ref.WeakReference;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.compress.BZip2Codec;
import org.apache.reef.tang.Injector;
import org.apache.reef.tang.Tang;
import org.apache.reef.tang.exceptions.InjectionException;
import org.atoll.parameters.Cores;
import org.atoll.tasks.internal.input.InputPlan;
import org.atoll.tasks.internal.shards.Assignment;
import org.atoll.tasks.internal.shards.ShardCache;
import org.atoll.tasks.internal.shards.ShardDirectory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ShardsTest {
    @TempDir
    Path folder;

    private final FixedAssignment assignment = new FixedAssignment();
    private final ShardCache cache = Tang.Factory.getTang().newInjector().getInstance(ShardCache.class);

    private final List<String> warnings = new CopyOnWriteArrayList<>();

    ShardsTest() throws InjectionException {}

    private static int staticColumn;
    private static int staticReads;
    private static final int[] STATIC_SCALE = {0};
    private static final ObjectMapper JSON = new ObjectMapper();

    private static final class FixedAssignment implements Assignment {
        List<Integer> current = List.of();
        final Map<Integer, Long> sizes = new ConcurrentHashMap<>();
        long capacity;

        @Override
        public List<Integer> current() {
            return current;
        }

        @Override
        public void loaded(int shard, long heapBytes) {
            sizes.put(shard, heapBytes);
        }

        @Override
        public void capacity(long heapBytes) {
            capacity = heapBytes;
        }
    }

    @Test
    void theShardsOfAFileAddUpToTheFile() throws Exception {
        Random random = new Random(1);
        for (int trial = 0; trial < 60; trial++) {
            // Lines of 64 bytes end exactly where shards do, and the longest span several.
            int longest = List.of(1, 50, 5000).get(trial % 3);
            StringBuilder text = new StringBuilder();
            while (text.length() < 8192) {
                text.append("x".repeat(trial == 0 ? 63 : random.nextInt(longest)))
                        .append('\n');
            }
            text.append(trial % 2 == 0 ? "" : "no line feed");
            Shards shards =
                    all(null, Files.writeString(folder.resolve("data"), text).toString());

            List<String> parts = List.copyOf(
                    shards.load(String.class, trial, ShardsTest::text).values());

            assertThat(parts).hasSizeGreaterThan(4);
            assertThat(String.join("", parts)).isEqualTo(text.toString());
            assertThat(parts).allMatch(part -> part.isEmpty() || part.endsWith("\n") || part.endsWith("feed"));
        }
    }

    @Test
    void thereAreSeveralShardsForEachWorkerAndEnoughToGrow() throws Exception {
        List<String> input =
                List.of(Files.write(folder.resolve("data"), new byte[1 << 20]).toString());

        assertThat(InputPlan.of(input, null, 1, loader()).shards()).hasSize(24);
        assertThat(InputPlan.of(input, null, 50, loader()).shards()).hasSize(200);
        assertThat(InputPlan.of(List.of(), null, 2, loader()).shards()).isEmpty();
    }

    @Test
    void foldersGlobsAndCompressedFilesAreRead() throws Exception {
        Path parts = Files.createDirectories(folder.resolve("a, b: c/deep")).getParent();
        Files.writeString(parts.resolve("deep/part"), "1\n");
        Files.writeString(parts.resolve("part-0"), "");
        Files.write(parts.resolve("part-1.gz"), compress(".gz", "2\n", "3\n"));
        Files.write(parts.resolve("part-2.bz2"), compress(".bz2", "4\n", "5\n"));
        Files.writeString(parts.resolve("_SUCCESS"), "no\n");
        Files.writeString(parts.resolve(".part-0.crc"), "no\n");
        Files.writeString(folder.resolve("x[1].txt"), "6\n");
        Files.writeString(folder.resolve("y, z.svm"), "7\n");
        Files.writeString(folder.resolve(".hidden.svm"), "no\n");

        Shards shards = all(null, parts.toString(), "file:" + folder + "/x[1].txt", folder + "/*.svm");

        assertThat(String.join("", shards.load(String.class, ShardsTest::text).values()))
                .isEqualTo("1\n2\n3\n4\n5\n6\n7\n");
    }

    @ParameterizedTest
    @ValueSource(strings = {".gz", ".bz2"})
    void aCompressedFileThatIsCutShortOrDamagedLosesNoLineInSilence(String suffix) throws Exception {
        String half = IntStream.range(0, 60).mapToObj(i -> i * 7919 + "\n").collect(Collectors.joining());
        int firstStream = compress(suffix, half).length;
        byte[] whole = compress(suffix, half, half);
        for (int at = 1; at < whole.length; at++) {
            byte[] damaged = whole.clone();
            damaged[at] ^= 0x10;
            // Cut between its two streams, it is a whole file.
            for (byte[] bytes : at == firstStream ? List.of(damaged) : List.of(damaged, Arrays.copyOf(whole, at))) {
                Path file = Files.write(folder.resolve("data" + suffix), bytes);
                try (InputStream in = DataFiles.open(file.toString())) {
                    assertThat(new String(in.readAllBytes(), StandardCharsets.UTF_8))
                            .as("%d bytes of %d, at %d", bytes.length, whole.length, at)
                            .isEqualTo(half + half);
                } catch (BadInputException e) {
                    assertThat(e).hasMessageContaining("Cannot decompress " + file);
                }
            }
        }
    }

    @ParameterizedTest
    @CsvSource({
        ",",
        "org.apache.hadoop.mapred.TextInputFormat,",
        "org.apache.hadoop.mapreduce.lib.input.TextInputFormat,"
    })
    void recordsAreReadWithEitherOfHadoopsApis(String format) throws Exception {
        List<String> lines =
                IntStream.range(0, 1000).mapToObj(i -> "line " + (1000 + i)).toList();
        Shards shards =
                all(format, Files.write(folder.resolve("a, [b].txt"), lines).toString());

        List<String> read = new ArrayList<>();
        for (Shard shard : shards.current()) {
            shard.<LongWritable, Text>read((offset, line) -> read.add(offset + " " + line));
        }

        assertThat(shards.current()).hasSizeGreaterThan(4);
        assertThat(read)
                .isEqualTo(IntStream.range(0, 1000)
                        .mapToObj(i -> 10 * i + " " + lines.get(i))
                        .toList());
    }

    @Test
    void badPathsAndFormatsAreRefusedByName() throws Exception {
        String file = Files.writeString(folder.resolve("data"), "1\n").toString();
        String empty = Files.createDirectory(folder.resolve("empty")).toString();
        Path broken = Files.createDirectory(folder.resolve("broken"));
        Files.createSymbolicLink(broken.resolve("part"), folder.resolve("gone"));

        assertRefused(null, folder + "/missing", "missing does not exist");
        assertRefused(null, folder + "/*.svm", "No file matches");
        assertRefused(null, folder + "/[", "Cannot read");
        assertRefused(null, empty, "holds no files");
        assertRefused(null, broken.toString(), "there is no " + broken + "/part");
        assertRefused(null, "/dev/null", "a pipe or a device");
        assertRefused(null, "nosuch:/data", "nosuch");
        assertRefused("demo.Missing", file, "no input format demo.Missing");
        assertRefused("java.lang.String", file, "not a Hadoop InputFormat");
    }

    @Test
    void aFileThatShrinksIsRefused() throws Exception {
        Path file = Files.writeString(folder.resolve("data"), "1\n".repeat(4000));
        Shards shards = all(null, file.toString());
        Files.writeString(file, "1\n".repeat(3000));

        assertThatThrownBy(() -> shards.load(String.class, ShardsTest::text))
                .hasMessageContaining(file + " has changed");
        assertThatThrownBy(() -> text(shards.current().get(7))).hasMessageContaining(file + " has become shorter");
    }

    @Test
    void aNewAttemptReadsOnlyNewShardsAfterDroppingTheOld() throws Exception {
        String file =
                Files.writeString(folder.resolve("data"), "1\n".repeat(4000)).toString();
        List<Integer> read = new CopyOnWriteArrayList<>();
        Shards.Loader<String> loader = shard -> {
            shard.reserve(100);
            read.add(shard.number());
            return "shard " + shard.number();
        };
        Shards first = all(null, file);
        assignment.current = List.of(0, 1, 2);
        first.load(String.class, loader);
        assignment.sizes.clear();

        Shards second = all(null, file);
        second.capacity(300);
        assignment.current = List.of(2, 3, 4);

        assertThat(second.load(String.class, loader).values()).containsExactly("shard 2", "shard 3", "shard 4");
        assertThat(read).containsExactlyInAnyOrder(0, 1, 2, 3, 4);
        assertThat(assignment.sizes).isEqualTo(Map.of(2, 100L, 3, 100L, 4, 100L));
        assertThat(assignment.capacity).isEqualTo(300);

        assignment.current = List.of(2, 3, 4, 5);
        assertThatThrownBy(() -> second.load(String.class, loader))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("--memory or --workers");
    }

    @Test
    void eachLoaderGetsItsOwnDataAndReadsItOnce() throws Exception {
        Shards shards = twoShards();
        int[] reads = {0};
        for (int step = 0; step < 5; step++) {
            assertThat(first(shards, shard -> "one")).isEqualTo("one");
            assertThat(first(shards, shard -> "two")).isEqualTo("two");
            for (int column = 0; column < 3; column++) {
                int c = column;
                assertThat(first(shards, shard -> count(reads, "column " + c))).isEqualTo("column " + c);
                assertThat(first(shards, new Prefix(List.of("p" + c), reads)::read))
                        .isEqualTo("[p" + c + "]");
            }
            assertThat(shards.load(Integer.class, shard -> count(reads, 7))).containsValue(7);
        }

        assertThat(reads[0]).isEqualTo(2 * 7);
    }

    @Test
    void aChangeInsideACapturedVariableMakesAnotherLoader() throws Exception {
        Shards shards = twoShards();
        double[] scale = {0};
        List<String> names = new ArrayList<>();
        Shards.Loader<String> loader = shard -> scale[0] < 2 ? "small " + names : "large " + names;

        assertThat(first(shards, loader)).isEqualTo("small []");
        scale[0] = 1;
        assertThat(first(shards, loader)).isEqualTo("small []");
        scale[0] = 2;
        assertThat(first(shards, loader)).isEqualTo("large []");
        names.add("x");
        assertThat(first(shards, loader)).isEqualTo("large [x]");
    }

    @Test
    void aFieldCountsIfTheLoaderReadsItAndTheDataOutlivesTheTaskObject() throws Exception {
        Shards shards = twoShards();
        int[] reads = {0};
        Program task = new Program(shards, reads);
        for (int step = 0; step < 20; step++) {
            for (task.column = 0; task.column < 2; task.column++) {
                assertThat(task.data()).isEqualTo("column " + task.column);
            }
            task.model[0]++;
        }
        assertThat(reads[0]).isEqualTo(2 * 2);
        assertThat(warnings).isEmpty();

        assertThat(new Program(twoShards(), reads).data()).isEqualTo("column 0");
        assertThat(reads[0]).isEqualTo(2 * 2);
    }

    @Test
    void aMonthCountsAlthoughTheFirstMonthsAreAllEmptyInThisShare() throws Exception {
        Shards shards =
                all(null, Files.writeString(folder.resolve("log"), "7\n7\n8\n").toString());
        Sweep task = new Sweep();
        List<Integer> counts = new ArrayList<>();
        for (task.month = 5; task.month <= 9; task.month++) {
            counts.add(sum(shards.load(Integer.class, task::countMonth)));
        }

        assertThat(counts).containsExactly(0, 0, 2, 1, 0);
    }

    @Test
    void aClipCountsAlthoughItsFirstValuesClipNothing() throws Exception {
        Shards shards =
                all(null, Files.writeString(folder.resolve("log"), "1\n6\n10\n").toString());
        Sweep task = new Sweep();
        List<Integer> sums = new ArrayList<>();
        for (int clip : new int[] {1000, 100, 8, 5}) {
            task.clip = clip;
            sums.add(sum(shards.load(Integer.class, task::sumClipped)));
        }

        assertThat(sums).containsExactly(17, 17, 15, 11);
    }

    @ParameterizedTest
    @ValueSource(strings = {"override", "default", "callback", "lambda", "new", "reflection", "jackson", "kept"})
    void aFieldCountsHoweverTheLoaderGetsToIt(String route) throws Exception {
        Shards shards = twoShards();
        for (int value = 0; value < 3; value++) {
            Setting setting = new Setting(value);
            Source source = setting;
            Object printed = new Printed(value);
            Supplier<Integer> supplier = () -> setting.value;
            Object loaded = switch (route) {
                case "override" -> first(shards, shard -> "" + source.get());
                case "default" -> first(shards, source::read);
                case "callback" -> first(shards, shard -> String.valueOf(printed));
                case "lambda" -> first(shards, shard -> "" + supplier.get());
                case "new" ->
                    first(
                            shards,
                            shard -> String.valueOf(new Object() {
                                @Override
                                public String toString() {
                                    return "" + setting.value;
                                }
                            }));
                case "reflection" -> first(shards, shard -> setting.reflect());
                case "jackson" ->
                    first(
                            shards,
                            shard -> JSON.valueToTree(setting).path("value").asText());
                default ->
                    shards.load(Holder.class, shard -> new Holder(setting)).get(0).setting.value;
            };

            assertThat(loaded).hasToString("" + value);
        }
    }

    @Test
    void staticFieldsCountButNoStaticCounterOrParser() throws Exception {
        Shards shards = twoShards();
        int[] reads = {0};
        for (int step = 0; step < 8; step++) {
            staticColumn = step / 4;
            STATIC_SCALE[0] = step / 2 % 2;
            staticReads += 10;
            String loaded = first(shards, shard -> {
                staticReads++;
                return count(reads, JSON.writeValueAsString(List.of(staticColumn, STATIC_SCALE[0])));
            });

            assertThat(loaded).isEqualTo(JSON.writeValueAsString(List.of(step / 4, step / 2 % 2)));
        }
        assertThat(reads[0]).isEqualTo(2 * 4);
    }

    @Test
    void theEndOfALongArrayCounts() throws Exception {
        Shards shards = twoShards();
        int[] table = new int[1_000_000];
        for (int value = 0; value < 3; value++) {
            table[table.length - 1] = value;

            assertThat(first(shards, shard -> "" + table[table.length - 1])).isEqualTo("" + value);
        }
    }

    @Test
    void theTasksChangeCountsInAnArrayThatTheLoaderChangesToo() throws Exception {
        Shards shards = twoShards();
        int[] readsAndColumn = {0, 0};
        for (int step = 0; step < 6; step++) {
            readsAndColumn[1] = step / 2;

            assertThat(first(shards, shard -> count(readsAndColumn, "" + readsAndColumn[1])))
                    .isEqualTo("" + step / 2);
        }
        assertThat(readsAndColumn[0]).isEqualTo(2 * 3);
    }

    @Test
    void aLoaderThatSetsAFieldRunsAgainForANewTask() throws Exception {
        for (int attempt = 0; attempt < 2; attempt++) {
            Sweep task = new Sweep();
            first(twoShards(), shard -> "" + (task.clip = 3));

            assertThat(task.clip).isEqualTo(3);
        }
    }

    @Test
    void aLoaderThatReadsAtEveryStepGetsOneWarning() throws Exception {
        Shards shards = twoShards();
        for (int step = 0; step < 20; step++) {
            Random random = new Random(7);
            shards.load(Double.class, shard -> random.nextDouble());
            shards.load(Double.class, step, shard -> random.nextDouble());
        }

        assertThat(warnings)
                .singleElement()
                .asString()
                .containsPattern("loader at ShardsTest.java:\\d+ ")
                .contains("a captured Random", "load(form, key, loader)");
    }

    @Test
    void aJobWithoutInputGetsOneWarning() throws Exception {
        Shards shards = all(null);
        for (int step = 0; step < 20; step++) {
            int captured = step;
            assertThat(shards.load(Integer.class, shard -> captured)).isEmpty();
        }

        assertThat(warnings).singleElement().asString().contains("no input", "--input");
    }

    @Test
    void aLoaderThatFillsANewObjectRunsAgain() throws Exception {
        for (int attempt = 0; attempt < 2; attempt++) {
            Map<Integer, String> dictionary = new ConcurrentHashMap<>();
            first(twoShards(), shard -> dictionary.computeIfAbsent(shard.number(), number -> "word"));

            assertThat(dictionary).hasSize(2);
        }
    }

    @Test
    void aFormThatAnAttemptHasChangedIsReadAgainForTheNext() throws Exception {
        for (int attempt = 0; attempt < 2; attempt++) {
            double[] rows = twoShards()
                    .load(double[].class, shard -> new double[] {1000})
                    .get(0);
            rows[0] /= 1000;

            assertThat(rows).containsExactly(1);
        }
    }

    @Test
    void aKeyStandsForWhatALoaderHasCaptured() throws Exception {
        Shards shards = twoShards();
        List<String> loaded = new ArrayList<>();
        for (int step = 0; step < 4; step++) {
            String text = "step " + step;
            loaded.add(shards.load(String.class, step / 2, shard -> text).get(0));
        }

        assertThat(loaded).containsExactly("step 0", "step 0", "step 2", "step 2");
    }

    @ParameterizedTest
    @CsvSource({"0, 32", "100, 3"})
    void aLoaderThatCapturesTheStepHoldsABoundedNumberOfDataSets(int declaredBytes, int held) throws Exception {
        Shards shards = twoShards();
        shards.capacity(600);
        List<WeakReference<int[]>> forms = new ArrayList<>();
        for (int step = 0; step < 100; step++) {
            int[] own = {step};
            forms.add(new WeakReference<>(shards.load(int[].class, shard -> {
                        shard.reserve(declaredBytes);
                        return own.clone();
                    })
                    .get(0)));
            assertThat(forms.get(step).get()).containsExactly(step);
        }
        System.gc();

        assertThat(forms).filteredOn(form -> form.get() != null).hasSizeBetween(1, held);
    }

    @ParameterizedTest
    @CsvSource({"data.txt,", "data.gz,", "data.txt, org.apache.hadoop.mapred.TextInputFormat"})
    void aLoadersParseErrorNamesTheFileAndTheLine(String name, String format) throws Exception {
        String text = "1\n".repeat(3210) + "oops\n" + "1\n".repeat(1000);
        Path file = Files.write(
                folder.resolve(name),
                name.endsWith(".gz") ? compress(".gz", text) : text.getBytes(StandardCharsets.UTF_8));

        assertThatThrownBy(() -> all(format, file.toString()).load(String.class, shard -> {
                    shard.read((offset, line) -> Double.valueOf(line.toString()));
                    return "";
                }))
                .isInstanceOf(BadInputException.class)
                .hasMessageContainingAll(file + ", line 3211: ", "NumberFormatException", "oops", "ShardsTest.java");
    }

    @Test
    void aLoaderThatOpensItsShardIsRefusedByFileAndOnlyAFaultOfIoIsLeftToAnotherAttempt() throws Exception {
        Shards shards = twoShards();
        String file = folder.resolve("data").toString();

        assertThatThrownBy(() -> shards.load(Double.class, shard -> Double.valueOf(text(shard))))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(file + ": the loader threw java.lang.NumberFormatException");
        assertThatThrownBy(() -> shards.load(String.class, shard -> {
                    throw new UncheckedIOException(new IOException("connection reset"));
                }))
                .isInstanceOf(IOException.class)
                .hasMessageContainingAll(file, "connection reset");
    }

    private record Prefix(List<String> words, int[] reads) {
        String read(Shard shard) {
            return count(reads, words.toString());
        }
    }

    private static final class Sweep {
        int month;
        int clip;

        int countMonth(Shard shard) throws IOException {
            return (int) numbers(shard).filter(number -> number == month).count();
        }

        int sumClipped(Shard shard) throws IOException {
            return numbers(shard).map(number -> Math.min(number, clip)).sum();
        }

        private static IntStream numbers(Shard shard) throws IOException {
            return text(shard).lines().mapToInt(Integer::parseInt);
        }
    }

    private interface Source {
        int get();

        default String read(Shard shard) {
            return "" + get();
        }
    }

    static final class Setting implements Source {
        public final int value;

        Setting(int value) {
            this.value = value;
        }

        @Override
        public int get() {
            return value;
        }

        String reflect() throws IOException {
            try {
                return "" + Setting.class.getField("value").get(this);
            } catch (ReflectiveOperationException e) {
                throw new IOException(e);
            }
        }
    }

    private record Holder(Setting setting) {}

    private static final class Printed {
        final int value;

        Printed(int value) {
            this.value = value;
        }

        @Override
        public String toString() {
            return "" + value;
        }
    }

    private static int sum(Map<Integer, Integer> forms) {
        return forms.values().stream().mapToInt(Integer::intValue).sum();
    }

    private static final class Program {
        final Shards shards;
        final int[] reads;
        final double[] model = {0};
        int column;

        Program(Shards shards, int[] reads) {
            this.shards = shards;
            this.reads = reads;
        }

        String data() throws Exception {
            return first(shards, shard -> count(reads, "column " + column));
        }
    }

    private static synchronized <T> T count(int[] reads, T form) {
        reads[0]++;
        return form;
    }

    private static String first(Shards shards, Shards.Loader<String> loader) throws Exception {
        return shards.load(String.class, loader).get(0);
    }

    private Shards twoShards() throws Exception {
        Shards shards = all(
                null,
                Files.writeString(folder.resolve("data"), "1\n".repeat(4000)).toString());
        assignment.current = List.of(0, 1);
        return shards;
    }

    private void assertRefused(String format, String path, String message) {
        assertThatThrownBy(() -> InputPlan.of(List.of(path), format, 2, loader()))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(message);
    }

    /** Starts an attempt that holds every shard of the input. */
    private Shards all(String format, String... paths) throws InjectionException {
        InputPlan plan = InputPlan.of(List.of(paths), format, 2, loader());
        assignment.current = IntStream.range(0, plan.shards().size()).boxed().toList();
        Injector injector = Tang.Factory.getTang().newInjector(plan.configuration());
        injector.bindVolatileInstance(Assignment.class, assignment);
        injector.bindVolatileInstance(ShardCache.class, cache);
        injector.bindVolatileInstance(ShardDirectory.class, ShardDirectory.of(plan.shards()));
        injector.bindVolatileInstance(
                Reporter.class, answering(Reporter.class, (proxy, warn, words) -> warnings.add((String) words[0])));
        injector.bindVolatileInstance(
                JobInfo.class,
                answering(
                        JobInfo.class,
                        (proxy, method, none) -> method.getName().equals("task")
                                ? JobInfo.slave(0)
                                : plan.shards().size()));
        injector.bindVolatileParameter(Cores.class, 2);
        return injector.getInstance(Shards.class);
    }

    private static <T> T answering(Class<T> type, InvocationHandler answer) {
        return type.cast(Proxy.newProxyInstance(loader(), new Class<?>[] {type}, answer));
    }

    private static ClassLoader loader() {
        return ShardsTest.class.getClassLoader();
    }

    private static String text(Shard shard) throws IOException {
        try (InputStream in = shard.open()) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        }
    }

    /** Compresses each text by itself and joins the streams, as parallel compressors and {@code cat} do. */
    private static byte[] compress(String suffix, String... texts) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        BZip2Codec bzip2 = new BZip2Codec();
        bzip2.setConf(new org.apache.hadoop.conf.Configuration(false));
        for (String text : texts) {
            try (OutputStream out =
                    suffix.equals(".gz") ? new GZIPOutputStream(bytes) : bzip2.createOutputStream(bytes)) {
                out.write(text.getBytes(StandardCharsets.UTF_8));
            }
        }
        return bytes.toByteArray();
    }
}
