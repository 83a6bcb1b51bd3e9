/** PageRank, on a graph that no worker holds whole. */
package org.atoll.examples.pagerank;
