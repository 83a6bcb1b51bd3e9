/**
 * Jobs on Hadoop YARN. The client stages and submits a job in {@code YarnRuntime}, and an application's own driver in
 * {@code YarnSubmitter}. The driver is the application master, on REEF's YARN runtime, in {@code YarnEvaluators}.
 * {@code YarnWorkarounds} binds what that runtime lacks.
 */
package org.atoll.driver.internal.runtime.yarn;
