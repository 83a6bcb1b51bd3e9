/**
 * How a job is seen and steered from outside. The driver runs a {@link org.atoll.driver.internal.status.JobService};
 * other processes reach it through a {@link org.atoll.driver.internal.status.DriverClient}.
 */
package org.atoll.driver.internal.status;
