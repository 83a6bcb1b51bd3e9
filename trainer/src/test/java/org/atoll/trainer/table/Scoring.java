package org.atoll.trainer.table;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.DoubleStream;
import org.atoll.trainer.model.Evaluation;
import org.atoll.trainer.model.FittedModel;
import org.atoll.trainer.model.NamedFeatures;

/** A table's scores under a model, and their figures. */
record Scoring(List<Double> scores, Evaluation evaluation) {
    static Scoring of(FittedModel model, Path table, Dialect dialect) throws IOException {
        Evaluation evaluation = new Evaluation(model, Evaluation.Labels.OPTIONAL);
        DoubleStream.Builder scores = DoubleStream.builder();
        TableOptions options = new TableOptions(model.origin().label(), "", "", dialect)
                .withOffset(model.origin().offset());
        evaluation.addAll(
                new TableExamples(
                        Files.newInputStream(table),
                        table.toString(),
                        (NamedFeatures) model.features(),
                        options,
                        List.of()),
                (row, own) -> scores.add(own[0]));
        return new Scoring(scores.build().boxed().toList(), evaluation);
    }

    double[] values() {
        return scores.stream().mapToDouble(score -> score).toArray();
    }
}
