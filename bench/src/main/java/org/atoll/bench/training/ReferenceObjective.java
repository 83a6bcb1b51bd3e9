package org.atoll.bench.training;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.atoll.trainer.libsvm.Block;
import org.atoll.trainer.libsvm.IndexRange;
import org.atoll.trainer.libsvm.RowLoader;
import org.atoll.trainer.libsvm.RowReader;
import org.atoll.trainer.libsvm.Rows;
import org.atoll.trainer.libsvm.Tile;
import org.atoll.trainer.model.FittedModel;
import org.atoll.trainer.model.ModelReader;

/**
 * Holds a data set and works out any model's objective with plain loops, so that no implementation reports its own. The
 * penalty is λ = 1 / rows, which is LIBLINEAR's C = 1.
 */
final class ReferenceObjective {
    private final Rows data;
    private final long rows;
    private final double positiveLabel;

    ReferenceObjective(Path file) throws IOException {
        IndexRange indices = IndexRange.ANY.withoutZero("the peers need indices from 1");
        RowReader text = new RowReader(Files.newInputStream(file), file.toString(), indices);
        data = new RowLoader(Long.MAX_VALUE).read(text, file.toString(), bytes -> {});
        rows = data.blocks().stream().mapToLong(Block::rows).sum();
        positiveLabel = data.blocks().stream()
                .flatMapToDouble(block -> Arrays.stream(block.labels()))
                .max()
                .orElseThrow();
    }

    long rows() {
        return rows;
    }

    long nonZeros() {
        return data.blocks().stream().mapToLong(Block::nonZeros).sum();
    }

    int features() {
        return data.highestIndex();
    }

    double lambda() {
        return 1.0 / (double) rows;
    }

    double positiveLabel() {
        return positiveLabel;
    }

    /** Evaluates a file in LIBLINEAR's format, whose positive label may be either. */
    double objective(Path modelFile) {
        FittedModel model = ModelReader.read(modelFile.toString());
        int sign = Double.parseDouble(model.classes().get(1)) == positiveLabel ? 1 : -1;
        return objective(
                Arrays.stream(model.weights()).map(weight -> sign * weight).toArray());
    }

    double objective(double[] weights) {
        double loss = 0;
        for (Block block : data.blocks()) {
            double[] scores = new double[block.rows()];
            for (Tile tile : block.tiles()) {
                for (int i = 0; i < tile.size(); i++) {
                    scores[tile.row(i)] += weights[tile.index(i) - 1] * tile.value(i);
                }
            }
            for (int row = 0; row < block.rows(); row++) {
                loss += Math.log1p(Math.exp(block.labels()[row] == positiveLabel ? -scores[row] : scores[row]));
            }
        }
        return loss / (double) rows
                + lambda()
                        / 2
                        * Arrays.stream(weights).map(weight -> weight * weight).sum();
    }
}
