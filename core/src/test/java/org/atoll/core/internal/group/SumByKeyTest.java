package org.atoll.core.internal.group;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.atoll.core.internal.transport.Peers;
import org.atoll.operators.KeyedSums;
import org.atoll.operators.RandomTerms;
import org.atoll.operators.Sums;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(60)
class SumByKeyTest {
    private Peers peers;

    @BeforeEach
    void start() throws IOException {
        peers = new Peers(7, "auto", Duration.ofSeconds(60));
    }

    @AfterEach
    void stop() {
        peers.close();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3, 7})
    void eachKeyEndsOnOneMemberWithTheBitsOfItsSums(int size) throws Exception {
        Random random = new Random(size);
        List<List<Double>> terms = new ArrayList<>();
        for (RandomTerms kind : RandomTerms.values()) {
            Stream.generate(() -> kind.next(random)).limit(400).forEach(terms::add);
        }
        terms.add(Collections.nCopies(40_000, 31.9));
        terms.add(List.of(1.0, Double.NEGATIVE_INFINITY));
        terms.add(List.of(Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY));
        List<KeyedSums<Long>> parts =
                Stream.generate(KeyedSums::ofLongs).limit(size).toList();
        Map<Long, Double> expected = new HashMap<>();
        for (int i = 0; i < terms.size(); i++) {
            long key = (long) i * size;
            Sums whole = new Sums(1);
            for (double term : terms.get(i)) {
                whole.add(0, term);
                parts.get(random.nextInt(size)).add(key, term);
            }
            expected.put(key, whole.get(0));
        }

        Map<Long, Double> all = new ConcurrentHashMap<>();
        try (Team team = new Team(peers, size)) {
            team.run(group -> {
                Map<Long, Double> mine = group.sumByKey(parts.get(group.rank()));
                assertThat(mine.size()).isLessThan(terms.size() / size * 5 / 4);
                mine.forEach((key, total) -> assertThat(all.put(key, total)).isNull());
                assertThat(group.sumByKey(parts.get(group.rank()))).isEqualTo(mine);
            });
        }
        assertThat(all).isEqualTo(expected);
    }

    @Test
    void anyStringIsAKeyAndAMemberMayHaveNoTerms() throws Exception {
        List<String> words = List.of("", "a", "?", String.valueOf((char) 0xd800), "é".repeat(70_000));
        Map<String, Double> all = new ConcurrentHashMap<>();
        try (Team team = new Team(peers, 3)) {
            team.run(group -> {
                KeyedSums<String> counts = KeyedSums.ofStrings();
                words.stream().filter(word -> group.rank() > 0).forEach(word -> counts.add(word, group.rank()));
                all.putAll(group.sumByKey(counts));
            });
        }
        assertThat(all.keySet()).containsExactlyInAnyOrderElementsOf(words);
        assertThat(all.values()).containsOnly(3.0);
    }

    @Test
    void aStepIsRecordedAsExactAndShowsTermsThatAreMissing() throws Exception {
        try (Team team = new Team(peers, 3)) {
            team.run(group -> {
                StrictGroup member = team.group(group.rank());
                Reductions onOne = record(member, group.rank() == 0 ? 0 : 90, 1);
                Reductions onAll = record(member, group.rank(), 3);
                Reductions partial = record(member, group.rank() + 1, 3);

                assertThat(onAll.rounding()).isEqualTo(Reductions.Rounding.NONE);
                assertThat(onAll.sums().get(0).values())
                        .isEqualTo(onOne.sums().get(0).values())
                        .isNotEqualTo(partial.sums().get(0).values());
            });
        }
    }

    private static Reductions record(StrictGroup group, int firstRow, int stride) {
        KeyedSums<Integer> sums = KeyedSums.ofInts();
        for (int row = firstRow; row < 90; row += stride) {
            sums.add(row % 7 - 3, 1.0 / (row + 1));
        }
        group.recorder().start();
        group.sumByKey(sums);
        return group.recorder().stop();
    }

    @Test
    void membersWhoseKeysDifferInTypeAreAllRefused() throws Exception {
        try (Team team = new Team(peers, 3)) {
            team.run(group -> {
                KeyedSums<?> sums = group.rank() == 1 ? KeyedSums.ofInts() : KeyedSums.ofLongs();
                assertThatThrownBy(() -> group.sumByKey(sums)).hasMessageContaining("differ in the type of their keys");
            });
        }
    }
}
