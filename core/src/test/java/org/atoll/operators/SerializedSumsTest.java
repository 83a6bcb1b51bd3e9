package org.atoll.operators;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.atoll.core.internal.sums.BinnedAccumulator;
import org.junit.jupiter.api.Test;

class SerializedSumsTest {
    @Test
    void copiesMergeToTheSameBitsAndTheSameBytes() {
        Random random = new Random(1);
        List<List<Double>> terms = new ArrayList<>();
        for (RandomTerms kind : RandomTerms.values()) {
            Stream.generate(() -> kind.next(random)).limit(500).forEach(terms::add);
        }
        terms.add(List.of());
        terms.add(Collections.nCopies(20_000, 31.9));
        terms.add(Collections.nCopies(20_000, -31.9));
        terms.add(List.of(1.0, Double.NEGATIVE_INFINITY, Double.MAX_VALUE));
        terms.add(List.of(Double.NaN, 2.0));
        Sums whole = new Sums(terms.size());
        Sums[] parts = {new Sums(terms.size()), new Sums(terms.size())};
        for (int i = 0; i < terms.size(); i++) {
            for (double term : terms.get(i)) {
                whole.add(i, term);
                int part = random.nextInt(2);
                parts[part].add(i, term);
            }
        }

        Sums merged = copy(parts[0]);
        merged.addAll(copy(parts[1]));

        assertThat(merged.toArray()).isEqualTo(whole.toArray());
        assertThat(Arrays.mismatch(SerialForm.write(merged), SerialForm.write(whole)))
                .isEqualTo(-1);
    }

    @Test
    void aCopyHasTheBoundAndTheTermsOfOtherThreads() throws InterruptedException {
        Sums sums = Sums.bounded(2, 4, 10);
        sums.add(1, 1.5);
        Thread other = new Thread(() -> sums.add(1, -4));
        other.start();
        other.join(60_000);

        Sums copy = copy(sums);
        copy.addAll(sums);

        assertThat(copy.toArray()).containsExactly(0, -5);
        assertThatThrownBy(() -> copy.add(0, 5)).hasMessageContaining("past the bound");
    }

    @Test
    void everyDamagedByteOfTheSumsIsNoticed() {
        Sums sums = new Sums(3);
        sums.add(1, Math.PI);
        byte[] bytes = SerialForm.write(sums);
        for (int at = startOfShape(bytes, 3); at < bytes.length; at++) {
            byte[] damaged = bytes.clone();
            damaged[at] ^= 0x10;
            assertThatThrownBy(() -> SerialForm.<Sums>read(damaged).length()).isInstanceOf(GroupException.class);
        }
    }

    @Test
    void aLengthThatTheStreamDoesNotHoldIsRefusedWithoutItsMemory() {
        byte[] bytes = SerialForm.write(new Sums(3));
        ByteBuffer.wrap(bytes).putInt(startOfShape(bytes, 3), BinnedAccumulator.MAX_LENGTH);

        assertThatThrownBy(() -> SerialForm.<Sums>read(bytes).length()).hasMessageContaining("Sums are damaged");
    }

    private static int startOfShape(byte[] bytes, int length) {
        ByteBuffer buffer = ByteBuffer.wrap(bytes);
        int at = 0;
        while (buffer.getInt(at) != length || !Double.isInfinite(buffer.getDouble(at + Integer.BYTES))) {
            at++;
        }
        return at;
    }

    private static Sums copy(Sums sums) {
        return SerialForm.read(SerialForm.write(sums));
    }
}
