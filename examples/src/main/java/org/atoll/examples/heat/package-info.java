/** A stencil with halos, on a grid that no worker holds whole. */
package org.atoll.examples.heat;
