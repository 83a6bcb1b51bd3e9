/** The format and the names of checkpoints, and a folder of them for a job that has no driver of Atoll's. */
package org.atoll.core.internal.checkpoint;
