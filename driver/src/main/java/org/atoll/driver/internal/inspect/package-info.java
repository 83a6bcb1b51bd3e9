/** Looking at, and steering, a job that another process started: on any runtime, and after its end. */
package org.atoll.driver.internal.inspect;
