package org.atoll.trainer.model;

import java.util.Optional;
import org.atoll.tasks.BadInputException;

/**
 * The distribution of a regression's labels, whose variance grows as a power of their mean.
 *
 * @param loss its name among the values of {@code --loss}
 * @param power 0 for the squared error, whose score is the mean; otherwise 1 to 2, with a log link
 */
public record Family(String loss, double power) {
    /** No exposure has so large a logarithm, and sums of such means are still far from overflow. */
    private static final int MAX_LOG_OFFSET = 100;

    /** Tells whether a loss with a log link can have this power. With any other, the loss is not convex. */
    public static boolean isLogLinkPower(double power) {
        return power >= 1 && power <= 2;
    }

    public boolean hasLogLink() {
        return power != 0;
    }

    public double mean(double score) {
        return hasLogLink() ? StrictMath.exp(score) : score;
    }

    /** Undoes {@link #mean}. */
    double score(double mean) {
        return hasLogLink() ? StrictMath.log(mean) : mean;
    }

    /** Returns the unit deviance, which is 0 where the mean is the label. */
    public double deviance(double label, double score) {
        if (!hasLogLink()) {
            return (score - label) * (score - label);
        } else if (label == 0) {
            return 2 * StrictMath.exp((2 - power) * score) / (2 - power);
        }
        // The textbook's three terms cancel each other near a good fit, and near the powers 1 and 2.
        double excess = score - StrictMath.log(label);
        double difference = growth(2 - power, excess) - growth(1 - power, excess);
        return 2 * StrictMath.pow(label, 2 - power) * Math.max(0, difference);
    }

    private static double growth(double rate, double time) {
        return rate == 0 ? time : StrictMath.expm1(rate * time) / rate;
    }

    /** Says why a label is outside the range of the distribution, if it is. NaN stands for what is no number. */
    public Optional<String> objectionToLabel(double label) {
        if (Double.isNaN(label)) {
            return Optional.of("its label is not a number");
        } else if (!hasLogLink() || label > 0 || (label == 0 && power < 2)) {
            return Optional.empty();
        }
        return Optional.of(options() + " needs a label " + (power < 2 ? "of 0 or more" : "above 0")
                + ". Correct or remove the row, or train with "
                + (label == 0 ? "--loss tweedie and a --power below 2" : "--loss squaredError"));
    }

    /** Says why a finite offset cannot be meant, if it cannot. */
    public Optional<String> objectionToOffset(double offset) {
        return !hasLogLink() || Math.abs(offset) <= MAX_LOG_OFFSET
                ? Optional.empty()
                : Optional.of(options() + " adds the offset to the logarithm of the mean, and " + Numbers.text(offset)
                        + " is outside -" + MAX_LOG_OFFSET + " to " + MAX_LOG_OFFSET
                        + ". Give the logarithm of the exposure, and not the exposure itself");
    }

    /** Refuses a row that is to be tested on, for its label or its offset. */
    public void check(Examples row) {
        Optional<String> objection =
                objectionToLabel(Cells.number(row.label())).or(() -> objectionToOffset(row.offset()));
        if (objection.isPresent()) {
            throw new BadInputException(row.where() + ": " + objection.get() + ".");
        }
    }

    /** Returns the options that name it. */
    public String options() {
        return "--loss " + loss + (loss.equals(FittedModel.TWEEDIE) ? " --power " + Numbers.text(power) : "");
    }
}
