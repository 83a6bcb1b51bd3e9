/** A job's life on any runtime: the client that checks, submits and follows it, and its driver's REEF handlers. */
package org.atoll.driver.internal.launch;
