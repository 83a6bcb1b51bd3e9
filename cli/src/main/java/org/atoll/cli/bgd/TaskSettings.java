package org.atoll.cli.bgd;

import java.util.Collections;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.inject.Inject;
import org.apache.reef.tang.annotations.Parameter;
import org.atoll.parameters.Dimensions;
import org.atoll.tasks.Shard;
import org.atoll.trainer.passes.Loss;
import org.atoll.trainer.passes.Wire;
import org.atoll.trainer.table.TableOptions;
import org.atoll.trainer.training.Method;
import org.atoll.trainer.training.Plan;
import org.atoll.trainer.training.Settings;

/** The {@link Plan} as a task gets it from Tang. */
final class TaskSettings {
    private final Plan plan;
    private final int firstValidationInput;

    @Inject
    TaskSettings(
            @Parameter(BgdParameters.LossName.class) String loss,
            @Parameter(BgdParameters.Power.class) double power,
            @Parameter(BgdParameters.Lambda.class) String lambdas,
            @Parameter(BgdParameters.L1.class) String l1s,
            @Parameter(BgdParameters.Intercept.class) boolean intercept,
            @Parameter(BgdParameters.OptimizerName.class) String optimizer,
            @Parameter(BgdParameters.Iterations.class) int iterations,
            @Parameter(BgdParameters.Eps.class) double eps,
            @Parameter(Dimensions.class) int dimensions,
            @Parameter(BgdParameters.IndexBase.class) int indexBase,
            @Parameter(BgdParameters.TableSpec.class) String table,
            @Parameter(BgdParameters.Folds.class) int folds,
            @Parameter(BgdParameters.Holdout.class) double holdout,
            @Parameter(BgdParameters.FirstValidationInput.class) int firstValidationInput) {
        this.firstValidationInput = firstValidationInput;
        List<Double> given = lambdas.equals(BgdParameters.AUTO) ? List.of() : numbers(lambdas);
        Settings settings = new Settings(
                Loss.named(loss),
                given.isEmpty() ? 0 : Collections.max(given),
                intercept,
                Method.named(optimizer),
                iterations,
                eps,
                dimensions > 0 ? OptionalInt.of(dimensions) : OptionalInt.empty(),
                indexBase >= 0 ? OptionalInt.of(indexBase) : OptionalInt.empty(),
                Collections.max(numbers(l1s)),
                power);
        plan = new Plan(
                settings,
                table.isEmpty() ? null : Wire.fromText(table, TableOptions.class),
                given,
                numbers(l1s),
                folds,
                firstValidationInput > 0,
                holdout);
    }

    static String text(List<Double> numbers) {
        return numbers.stream().map(number -> Double.toString(number + 0.0)).collect(Collectors.joining(","));
    }

    Plan plan() {
        return plan;
    }

    boolean isForValidation(Shard shard) {
        return plan.validates() && shard.input() >= firstValidationInput;
    }

    private static List<Double> numbers(String text) {
        return Stream.of(text.split(",", -1)).map(Double::valueOf).toList();
    }
}
