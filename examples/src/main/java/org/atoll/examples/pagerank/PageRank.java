package org.atoll.examples.pagerank;

import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.inject.Inject;
import org.apache.reef.task.Task;
import org.atoll.operators.Elastic;
import org.atoll.operators.Group;
import org.atoll.operators.Op;
import org.atoll.operators.Partitions;
import org.atoll.operators.Sums;
import org.atoll.tasks.BadInputException;
import org.atoll.tasks.Reporter;
import org.atoll.tasks.Shard;
import org.atoll.tasks.Shards;

/** Ranks pages that are numbered from 0. Each line of the input is a link, given as "from to", or a # comment. */
public final class PageRank implements Task {
    /** Page {@code p} is in partition {@code p % PARTS}, at the index {@code p / PARTS}. */
    private static final int PARTS = 16;

    private static final double DAMPING = 0.85;
    private static final int ROUNDS = 100;
    private static final Pattern LINK = Pattern.compile("\\s*(\\d{1,9})\\s+(\\d{1,9})\\s*");

    private record Link(int from, int to) implements Serializable {}

    private record Page(int number, double rank) implements Serializable {}

    private final Elastic elastic;
    private final Group group;
    private final Shards shards;
    private final Reporter reporter;
    private final int[] pageCount = new int[1];

    /** Two sets of one count are placed alike. A partition's links are those from its pages, as pairs in order. */
    private final Partitions<int[]> links;

    private final Partitions<double[]> ranks;

    @Inject
    PageRank(Elastic elastic, Group group, Shards shards, Reporter reporter) {
        this.elastic = elastic;
        this.group = group;
        this.shards = shards;
        this.reporter = reporter;
        links = elastic.partitions(PARTS, number -> new int[0]);
        ranks = elastic.partitions(PARTS, number -> new double[0]);
    }

    @Override
    public byte[] call(byte[] memento) throws Exception {
        elastic.keep(pageCount);
        elastic.run(step -> {
            distributeLinks();
            return false;
        });
        elastic.run(round -> {
            passRanksOn();
            reporter.iteration(round + 1);
            return round + 1 < ROUNDS;
        });
        elastic.run(step -> {
            Page best = bestPage();
            elastic.once(() -> reporter.out("page " + best.number() + " has the highest rank, " + best.rank()));
            return false;
        });
        return new byte[0];
    }

    /** Sends each link from the worker that has read it to the one that has its partition. */
    private void distributeLinks() throws IOException, InterruptedException {
        List<ArrayList<Link>> outgoing =
                Stream.generate(ArrayList<Link>::new).limit(group.size()).toList();
        for (Shard shard : shards.current()) {
            shard.read((offset, line) -> {
                if (!line.toString().isBlank() && !line.toString().startsWith("#")) {
                    Link link = parse(line.toString());
                    pageCount[0] = Math.max(pageCount[0], Math.max(link.from(), link.to()) + 1);
                    outgoing.get(links.owner(link.from() % PARTS)).add(link);
                }
            });
        }
        group.allReduce(pageCount, Op.MAX);
        // Sorted, so that their order does not depend on who has read them.
        List<Link> received = group.allToAllObjects(outgoing).stream()
                .flatMap(List::stream)
                .sorted(Comparator.comparingInt(Link::from).thenComparingInt(Link::to))
                .toList();
        links.mine()
                .replaceAll((part, none) -> received.stream()
                        .filter(link -> link.from() % PARTS == part)
                        .flatMapToInt(link -> IntStream.of(link.from(), link.to()))
                        .toArray());
        ranks.mine().replaceAll((part, none) -> filled(part, 1.0 / pageCount[0]));
    }

    private void passRanksOn() {
        Sums stranded = new Sums(1);
        var received = ranks.exchange((part, own) -> shares(links.get(part), own, stranded));
        group.allReduce(stranded);
        double everyPage = (1 - DAMPING + DAMPING * stranded.get(0)) / pageCount[0];
        received.forEach((part, bySender) -> {
            double[] next = filled(part, everyPage);
            for (double[] shares : bySender.values()) {
                Arrays.setAll(next, index -> next[index] + DAMPING * shares[index]);
            }
            ranks.mine().put(part, next);
        });
    }

    /** Divides each page's rank among its links. The rank of a page with no link is stranded, and goes to all pages. */
    private Map<Integer, double[]> shares(int[] pairs, double[] own, Sums stranded) {
        int[] degrees = new int[own.length];
        for (int pair = 0; pair < pairs.length; pair += 2) {
            degrees[pairs[pair] / PARTS]++;
        }
        IntStream.range(0, own.length)
                .filter(index -> degrees[index] == 0)
                .forEach(index -> stranded.add(0, own[index]));
        Map<Integer, double[]> messages = new HashMap<>();
        for (int pair = 0; pair < pairs.length; pair += 2) {
            int index = pairs[pair] / PARTS;
            int target = pairs[pair + 1];
            messages.computeIfAbsent(target % PARTS, part -> filled(part, 0))[target / PARTS] +=
                    own[index] / degrees[index];
        }
        return messages;
    }

    private Page bestPage() {
        Comparator<Page> byRank = Comparator.comparingDouble(Page::rank).thenComparingInt(page -> -page.number());
        Page[] bestHere = ranks.mine().keySet().stream().flatMap(this::pagesOf).max(byRank).stream()
                .toArray(Page[]::new);
        return group.allGatherObjects(bestHere).stream()
                .flatMap(Stream::of)
                .max(byRank)
                .orElseThrow(() -> new BadInputException("The input has no links."));
    }

    private Stream<Page> pagesOf(int part) {
        double[] own = ranks.get(part);
        return IntStream.range(0, own.length).mapToObj(index -> new Page(index * PARTS + part, own[index]));
    }

    /** Returns one value for each page of a partition. */
    private double[] filled(int part, double value) {
        double[] values = new double[(pageCount[0] - part + PARTS - 1) / PARTS];
        Arrays.fill(values, value);
        return values;
    }

    private static Link parse(String line) {
        Matcher numbers = LINK.matcher(line);
        if (!numbers.matches()) {
            throw new BadInputException("A link is two page numbers, and not '" + line + "'.");
        }
        return new Link(Integer.parseInt(numbers.group(1)), Integer.parseInt(numbers.group(2)));
    }
}
