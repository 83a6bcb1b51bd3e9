/** The parts of files that a program reads for itself. */
package org.atoll.tasks.files;
