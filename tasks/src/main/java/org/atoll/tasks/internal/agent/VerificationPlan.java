package org.atoll.tasks.internal.agent;

import org.apache.reef.tang.annotations.Name;
import org.apache.reef.tang.annotations.NamedParameter;

/** A {@code Verification.Plan} as JSON, or nothing in a job that is not being verified. */
@NamedParameter(doc = "The task's part in verifying its job.", default_value = "")
public final class VerificationPlan implements Name<String> {
    private VerificationPlan() {}
}
