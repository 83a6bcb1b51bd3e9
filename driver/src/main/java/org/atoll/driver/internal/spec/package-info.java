/** What a user has said about a job, before anything is checked. */
package org.atoll.driver.internal.spec;
