/** Options that {@code bgd} and {@code predict} share. */
package org.atoll.cli.options;
