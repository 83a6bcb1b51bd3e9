/** What happens in a job, in the form that its folder records. */
package org.atoll.driver.internal.events;
