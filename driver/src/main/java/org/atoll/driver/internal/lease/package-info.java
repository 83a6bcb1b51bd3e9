/** Locks on files, and signs of life, that hold between hosts which share nothing but a file system. */
package org.atoll.driver.internal.lease;
