/** The {@code atoll} program and its built-in commands. */
package org.atoll.cli;
