package org.atoll.trainer.training;

import java.io.DataInput;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.atoll.trainer.passes.Aggregate;
import org.atoll.trainer.passes.Data;
import org.atoll.trainer.passes.GradientQuery;
import org.atoll.trainer.passes.MomentsQuery;
import org.atoll.trainer.passes.SoftmaxQuery;
import org.jspecify.annotations.Nullable;

/** Chooses how a problem is trained. */
final class Fits {
    private Fits() {}

    /** Starts from a model, or from zeros. */
    static Fit start(Problem problem, Data data, double @Nullable [] initial) throws IOException, InterruptedException {
        return problem.settings().hasNewtonSteps()
                ? Training.start(problem, data, initial)
                : QuasiNewtonTraining.start(problem, data, initial);
    }

    static Fit read(DataInput in, Problem problem, Data data) throws IOException, InterruptedException {
        return problem.settings().hasNewtonSteps()
                ? Training.read(in, problem, data, Vectors::read)
                : QuasiNewtonTraining.read(in, problem, data);
    }

    /** Returns the same data, but what every fit to it asks at its start is asked only once. */
    static Data remembering(Data data) {
        Map<Class<?>, Aggregate> answers = new HashMap<>();
        return query -> {
            boolean constant = query instanceof MomentsQuery
                    || (query instanceof GradientQuery one && one.scoreBound() == 0)
                    || (query instanceof SoftmaxQuery several && several.scoreBound() == 0);
            Aggregate answer = constant ? answers.get(query.getClass()) : null;
            if (answer == null) {
                answer = data.ask(query);
                if (constant) {
                    answers.put(query.getClass(), answer);
                }
            }
            return answer;
        };
    }
}
