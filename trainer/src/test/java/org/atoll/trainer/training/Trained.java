package org.atoll.trainer.training;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Optional;
import org.atoll.trainer.model.Features;
import org.atoll.trainer.model.FittedModel;
import org.atoll.trainer.model.ModelWriter;

/** A fit of a problem whose features are the rows' own indices. */
public record Trained(Problem problem, Fit fit) {
    /** Trains to the end. */
    static Trained finish(Problem problem, Fit fit) throws IOException, InterruptedException {
        while (fit.ending().isEmpty()) {
            fit.step();
        }
        return new Trained(problem, fit);
    }

    Optional<Training.Ending> ending() {
        return fit.ending();
    }

    Optional<String> warning() {
        return fit.warning();
    }

    int iteration() {
        return fit.iteration();
    }

    double objective() {
        return fit.objective();
    }

    FittedModel model() {
        Features.Range indices = new Features.Range(problem.columns().indexBase(), problem.features());
        return new ModelMapping(problem, null, null, indices).model(fit.vector(), problem.settings());
    }

    /** Returns the model as its file has it. */
    public String text() throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ModelWriter.write(model(), out);
        return out.toString(StandardCharsets.US_ASCII);
    }
}
