/** What the commands share, and other programs do not need. */
package org.atoll.driver.command.internal;
