package org.atoll.trainer.passes;

import java.util.List;
import org.atoll.trainer.libsvm.Block;
import org.atoll.trainer.libsvm.Tile;

/**
 * The loss near a model.
 *
 * @param model for each feature, and then for the intercept, a weight for each score
 * @param productBound on the sizes of a score's products, added up. A worker may lack weights, so it is told this
 */
public record Expansion(Columns columns, RowLoss loss, double[] model, double productBound) {
    /** Rounding a sum of products up to this size does not show in a probability. */
    private static final double HARMLESS = 0x1p12;

    public static Expansion of(Columns columns, RowLoss loss, double[] model) {
        return new Expansion(columns, loss, model, columns.productBound(model, loss.outputs()));
    }

    /**
     * Scores are summed in twice a double's precision where they may cancel: with a regression's label, or within
     * themselves, as the weights of columns with an offset do.
     */
    Terms terms(Block block) {
        int outputs = loss.outputs();
        boolean classifies = loss instanceof RowLoss.Binomial || loss instanceof RowLoss.Multinomial;
        double[] low = new double[block.rows() * outputs];
        double[] high = classifies && productBound > 0 && productBound <= HARMLESS
                ? columns.scores(block, model, outputs, new Scratch())
                : preciseScores(block, low);
        if (loss instanceof RowLoss.Scalar scalar) {
            for (int row = 0; row < block.offsets().length; row++) {
                DoubleDouble.addProduct(1, block.offset(row), high, low, row);
            }
            return ScalarTerms.of(scalar, block, high, low);
        }
        return SoftmaxTerms.of((RowLoss.Multinomial) loss, block, high, low);
    }

    private double[] preciseScores(Block block, double[] low) {
        int outputs = loss.outputs();
        double[] high = new double[low.length];
        for (int i = 0; i < high.length; i += outputs) {
            System.arraycopy(model, columns.width() * outputs, high, i, outputs);
        }
        for (Tile tile : productBound == 0 ? List.<Tile>of() : block.tiles()) {
            if (outputs > 1) {
                addProducts(tile, outputs, high, low);
            } else {
                addProducts(tile, high, low);
            }
        }
        return high;
    }

    private void addProducts(Tile tile, double[] high, double[] low) {
        int base = columns.indexBase();
        for (int i = 0; i < tile.size(); i++) {
            DoubleDouble.addProduct(model[tile.index(i) - base], tile.value(i), high, low, tile.row(i));
        }
    }

    private void addProducts(Tile tile, int outputs, double[] high, double[] low) {
        for (int i = 0; i < tile.size(); i++) {
            int from = (tile.index(i) - columns.indexBase()) * outputs;
            int to = tile.row(i) * outputs;
            double value = tile.value(i);
            for (int k = 0; k < outputs; k++) {
                DoubleDouble.addProduct(model[from + k], value, high, low, to + k);
            }
        }
    }
}
