/** What a task can have injected. Public API: everything below {@code internal} may change in any release. */
package org.atoll.tasks;
