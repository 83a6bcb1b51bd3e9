package org.atoll.examples.pagerank;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.inject.Inject;
import org.apache.reef.task.Task;
import org.atoll.driver.Job;
import org.atoll.examples.DisturbedExample;
import org.atoll.operators.Elastic;
import org.atoll.operators.Group;
import org.atoll.tasks.JobInfo;
import org.atoll.tasks.Reporter;
import org.atoll.tasks.Shards;
import org.junit.jupiter.api.Test;

class PageRankTest extends DisturbedExample {
    private static final int PAGES = 301;

    /** The last fifty pages have no links of their own. */
    private final List<int[]> links;

    PageRankTest() {
        Random random = new Random(1);
        links = Stream.concat(
                        Stream.generate(() -> new int[] {random.nextInt(PAGES - 50), random.nextInt(PAGES)})
                                .limit(2000),
                        Stream.of(new int[] {0, PAGES - 1}))
                .toList();
    }

    record Watched(Elastic elastic, Group group, Shards shards, Reporter reporter, JobInfo job) implements Task {
        @Inject
        Watched {}

        @Override
        public byte[] call(byte[] memento) throws Exception {
            return new PageRank(elastic, group, shards, watched(reporter, group, job)).call(memento);
        }
    }

    @Override
    protected Job job() throws IOException {
        List<String> lines =
                links.stream().map(link -> link[0] + "\t" + link[1]).toList();
        return Job.of(Watched.class)
                .input(Files.write(folder.resolve("links"), lines).toString());
    }

    @Test
    void theAnswerIsThatOfAPlainPowerIteration() throws Exception {
        int[] degrees = new int[PAGES];
        links.forEach(link -> degrees[link[0]]++);
        double[] ranks = new double[PAGES];
        Arrays.fill(ranks, 1.0 / PAGES);
        for (int round = 0; round < 100; round++) {
            double[] old = ranks.clone();
            double stranded = IntStream.range(0, PAGES)
                    .mapToDouble(page -> degrees[page] == 0 ? old[page] : 0)
                    .sum();
            Arrays.fill(ranks, (0.15 + 0.85 * stranded) / PAGES);
            links.forEach(link -> ranks[link[1]] += 0.85 * old[link[0]] / degrees[link[0]]);
        }
        int best = IntStream.range(0, PAGES)
                .boxed()
                .max(Comparator.comparingDouble(page -> ranks[page]))
                .orElseThrow();

        String[] answer = calmAnswer().split(", ", -1);
        assertThat(answer[0]).isEqualTo("page " + best + " has the highest rank");
        assertThat(Double.parseDouble(answer[1])).isCloseTo(ranks[best], within(1e-14));
    }
}
