package org.atoll.examples.bgd;

import java.util.OptionalInt;
import javax.inject.Inject;
import org.apache.reef.tang.annotations.Parameter;
import org.atoll.examples.passes.Loss;
import org.atoll.examples.training.Method;
import org.atoll.examples.training.Settings;
import org.atoll.parameters.Dimensions;

/** The {@link Settings} as a task gets them from Tang. */
final class TaskSettings {
    private final Settings settings;

    @Inject
    TaskSettings(
            @Parameter(BgdParameters.LossName.class) String loss,
            @Parameter(BgdParameters.Lambda.class) double lambda,
            @Parameter(BgdParameters.Intercept.class) boolean intercept,
            @Parameter(BgdParameters.OptimizerName.class) String optimizer,
            @Parameter(BgdParameters.Iterations.class) int iterations,
            @Parameter(BgdParameters.Eps.class) double eps,
            @Parameter(Dimensions.class) int dimensions,
            @Parameter(BgdParameters.IndexBase.class) int indexBase) {
        settings = new Settings(
                Loss.named(loss),
                lambda,
                intercept,
                Method.named(optimizer),
                iterations,
                eps,
                dimensions > 0 ? OptionalInt.of(dimensions) : OptionalInt.empty(),
                indexBase >= 0 ? OptionalInt.of(indexBase) : OptionalInt.empty());
    }

    Settings get() {
        return settings;
    }
}
