package org.atoll.trainer.libsvm;

import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A number of decimal places, by which values are kept as whole numbers in half the bytes. A division would slow every
 * pass, so the unit of the last place is the sum of two parts, which are multiplied instead.
 *
 * @param scale ten to the power of the places
 * @param high the unit's first bits, so few that their product with an {@code int} is exact
 * @param low the rest of the unit
 */
record Decimals(double scale, double high, double low) {
    private static final int MAX_PLACES = 12;
    private static final List<Decimals> ALL =
            IntStream.rangeClosed(0, MAX_PLACES).mapToObj(Decimals::of).toList();

    static final Decimals NONE = ALL.get(0);

    private static Decimals of(int places) {
        double scale = Math.pow(10, places);
        double high = Double.longBitsToDouble(Double.doubleToRawLongBits(1 / scale) & -1L << Integer.SIZE);
        return new Decimals(scale, high, (1 - high * scale) / scale);
    }

    /**
     * Finds the fewest places that give back every bit of the first values, and writes their digits.
     *
     * @return null if there are none
     */
    static @Nullable Decimals encode(double[] values, int size, int[] digits) {
        int misfit = 0;
        for (Decimals places : ALL) {
            if (places.value(places.digits(values[misfit])) == values[misfit]) {
                misfit = places.firstMisfit(values, size, digits);
                if (misfit == size) {
                    return places;
                }
            }
        }
        return null;
    }

    double value(int digits) {
        return digits * high + digits * low;
    }

    private int digits(double value) {
        return (int) Math.rint(value * scale);
    }

    private int firstMisfit(double[] values, int size, int[] digits) {
        for (int i = 0; i < size; i++) {
            digits[i] = digits(values[i]);
            if (value(digits[i]) != values[i]) {
                return i;
            }
        }
        return size;
    }
}
