/** Launching jobs and defining their groups. Public API: everything below {@code internal} may change. */
package org.atoll.driver;
