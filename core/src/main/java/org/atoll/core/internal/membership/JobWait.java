package org.atoll.core.internal.membership;

/** What the job as a whole is waiting for, and whether it has waited too long. */
final class JobWait {
    private final Timeouts timeouts;
    private final ConditionTimer forTasks;
    private final ConditionTimer forEvaluators;

    private String subject = "";
    private String clusterReason = "";

    JobWait(DriverClock clock, Timeouts timeouts) {
        this.timeouts = timeouts;
        forTasks = new ConditionTimer(clock);
        forEvaluators = new ConditionTimer(clock);
    }

    /** Sets what holds up the job; empty if nothing does. */
    void set(String what) {
        subject = what;
    }

    /** Sets why the cluster grants no evaluator; empty if it has not said. */
    void setClusterReason(String reason) {
        clusterReason = reason;
    }

    /** A cluster that limits the rate of starts may take longer over all evaluators than the limit for any one. */
    void evaluatorGranted() {
        forEvaluators.millis(false);
    }

    /** Tells whether a job that has formed has waited past its limit for tasks that have their evaluators. */
    boolean isOverdueForTasks(boolean formed, boolean lacksEvaluators) {
        return forTasks.millis(formed && !subject.isEmpty()) > timeouts.operationMillis() && !lacksEvaluators;
    }

    boolean isOverdueForEvaluators(boolean lacksEvaluators) {
        return forEvaluators.millis(lacksEvaluators && !subject.isEmpty()) > timeouts.allocationMillis();
    }

    /** Returns the wait in words; empty if there is none. */
    String describe() {
        return subject.isEmpty() ? "" : subject + remark();
    }

    /** Returns the cluster's reason in brackets, to go after a phrase. */
    String remark() {
        return clusterReason.isEmpty() ? "" : " (" + clusterReason + ")";
    }
}
