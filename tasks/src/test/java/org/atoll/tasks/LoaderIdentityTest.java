package org.atoll.tasks;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Which calls of {@code load} share their data, and which read the shards again. */
class LoaderIdentityTest extends ShardsFixture {
    private static int staticColumn;
    private static int staticReads;
    private static final int[] STATIC_SCALE = {0};
    private static final ObjectMapper JSON = new ObjectMapper();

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
                .containsPattern("loader at LoaderIdentityTest.java:\\d+ ")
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
}
